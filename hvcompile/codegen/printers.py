"""Prints a lowered program as C99 or as NumPy. Doubles round-trip, and brackets keep the order of rounding."""

import math
from collections.abc import Mapping

from hvcompile.codegen.lower import RESULT, Program
from hvcompile.model import OPERATORS, Call, Operator, Tree
from hvcompile.model.operators import ATOM, POWER, SIGN
from hvcompile.model.tree import infix


class Printer:
    """What the languages share. `names` gives the spelling of variables that are not plain locals."""

    infinity: str
    nan: str

    def __init__(self, names: Mapping[str, str] | None = None) -> None:
        self.names = names or {}

    def spelling(self, operator: Operator) -> str:
        raise NotImplementedError

    def assign(self, name: str, sign: str, value: str, changes: bool) -> str:
        """`name sign= value`; `changes` says whether a later step assigns the name again."""
        raise NotImplementedError

    def expression(self, tree: Tree) -> str:
        return self.part(tree)[0]

    def statements(self, program: Program) -> list[str]:
        last = {name: index for index, (name, _) in enumerate(program.steps)}
        lines = []
        for index, (name, tree) in enumerate(program.steps):
            sign = ""
            if isinstance(tree, Call) and tree.args[0] == name:
                sign, tree = self.spelling(OPERATORS[tree.operator]), tree.args[1]
            lines.append(self.assign(name, sign, self.expression(tree), index < last[name]))
        return lines

    def part(self, tree: Tree) -> tuple[str, int]:
        if isinstance(tree, str):
            return self.names.get(tree, tree), ATOM
        if not isinstance(tree, Call):
            return self.number(tree)
        operator = OPERATORS[tree.operator]
        parts = [self.part(arg) for arg in tree.args]
        if operator.precedence >= POWER:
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
