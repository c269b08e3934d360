"""Prints a lowered program as C99 or NumPy. Doubles round-trip, and brackets keep the order of rounding."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from hvcompile.codegen.lower import RESULT, Program, shorten
from hvcompile.model import OPERATORS, Call, Operator, Tree
from hvcompile.model.operators import ATOM, POWER, SIGN
from hvcompile.model.tree import infix


class Printed(NamedTuple):
    inputs: tuple[str, ...]
    statements: list[str]
    outputs: dict[str, str]


class Printer:
    """What the languages share. `names` gives the spelling of variables that are not plain locals."""

    infinity: str
    nan: str
    only_calls = False  # whether even + and * are spelt as functions

    def __init__(self, names: Mapping[str, str] | None = None) -> None:
        self.names = names or {}

    def spelling(self, operator: Operator) -> str:
        raise NotImplementedError

    def assign(self, name: str, sign: str, value: str, changes: bool) -> str:
        """`name sign= value`; `changes` says whether a later step assigns the name again."""
        raise NotImplementedError

    def expression(self, tree: Tree) -> str:
        return self.part(tree)[0]

    def program(self, program: Program) -> Printed:
        last = {name: index for index, (name, _) in enumerate(program.steps)}
        lines = []
        for index, (name, tree) in enumerate(program.steps):
            sign = ""
            if isinstance(tree, Call) and tree.args[0] == name:
                sign, tree = self.spelling(OPERATORS[tree.operator]), tree.args[1]
            lines.append(self.assign(name, sign, self.expression(tree), index < last[name]))
        outputs = {name: self.expression(tree) for name, tree in program.outputs.items()}
        return Printed(program.inputs, lines, outputs)

    def part(self, tree: Tree) -> tuple[str, int]:
        if isinstance(tree, str):
            return self.names.get(tree, tree), ATOM
        if not isinstance(tree, Call):
            return self.number(tree)
        operator = OPERATORS[tree.operator]
        parts = [self.part(arg) for arg in tree.args]
        if operator.precedence >= POWER or self.only_calls:
            return f"{self.spelling(operator)}({', '.join(text for text, _ in parts)})", ATOM
        return infix(self.spelling(operator), operator.precedence, parts)

    def number(self, value: float) -> tuple[str, int]:
        if math.isnan(value):
            return self.nan, SIGN
        text = self.infinity if math.isinf(value) else repr(abs(value))
        return ("-" + text, SIGN) if math.copysign(1, value) < 0 else (text, ATOM)


class CPrinter(Printer):
    infinity = "HUGE_VAL"
    nan = "(double)NAN"
    type = "double"

    def __init__(self, prefix: str, names: Mapping[str, str] | None = None) -> None:
        super().__init__(names)
        self.prefix = prefix

    def spelling(self, operator: Operator) -> str:
        return operator.c.replace("hv_", f"{self.prefix}_")

    def assign(self, name: str, sign: str, value: str, changes: bool) -> str:
        declaration = "" if sign else f"{self.type} " if changes else f"const {self.type} "
        return f"{declaration}{name} {sign}= {value};"


class VectorPrinter(CPrinter):
    """C on the vectors of templates/c/simd.c, with the functions of templates/c/formula/."""

    only_calls = True

    def __init__(self, prefix: str, names: Mapping[str, str] | None = None) -> None:
        super().__init__(prefix, names)
        self.type = f"{prefix}_vec"

    def spelling(self, operator: Operator) -> str:
        # The vectors' own min and max drop a NaN.
        return f"{self.prefix}_v{'op_' * (operator.name in ('min', 'max'))}{operator.name}"

    def program(self, program: Program) -> Printed:
        return super().program(shorten(program, 3))  # calls within calls are soon too long to read

    def number(self, value: float) -> tuple[str, int]:
        return f"{self.prefix}_vsplat({super().number(value)[0]})", ATOM

    def assign(self, name: str, sign: str, value: str, changes: bool) -> str:
        return f"{name} = {sign}({name}, {value});" if sign else super().assign(name, sign, value, changes)


class NumPyPrinter(Printer):
    infinity = "np.inf"
    nan = "np.nan"

    def spelling(self, operator: Operator) -> str:
        return operator.numpy

    def assign(self, name: str, sign: str, value: str, changes: bool) -> str:
        # The sum starts as an array, so that it has the right shape even if the formula is a constant.
        return (
            f"{name} = np.full(shape, {value})" if name == RESULT and not sign else f"{name} {sign}= {value}"
        )
