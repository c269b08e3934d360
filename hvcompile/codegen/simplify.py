"""Simplification that cannot change where a formula is defined.

sympy's own arithmetic turns x/x into 1 and reorders sums, and inside a logarithm or a quotient that makes a
different model from the one that was trained. So every operator inside a term is opaque to sympy, and the
rewrites here keep each value but for the last digits of a power. They make code faster; those that make a
formula shorter are in model/reduce.py.
"""

import math
from typing import Any

import sympy

from hvcompile.model import OPERATORS, Call, Tree, evaluate
from hvcompile.model.tree import walk

_OPAQUE = {name: sympy.Function(f"op_{name}") for name in OPERATORS}
_LARGEST_UNROLLED_POWER = 16
_NUMBER = "#"  # marks a symbol that is a double, since sympy's numbers have no -0 and fold inf and NaN away


def to_sympy(tree: Tree) -> Any:
    if isinstance(tree, Call):
        return _OPAQUE[tree.operator](*map(to_sympy, tree.args))
    return sympy.Symbol(tree if isinstance(tree, str) else _NUMBER + repr(tree))


def from_sympy(expression: Any) -> Tree:
    if not expression.is_Symbol:
        return Call(expression.name.removeprefix("op_"), tuple(map(from_sympy, expression.args)))
    return float(expression.name[1:]) if expression.name.startswith(_NUMBER) else expression.name


def simplify(tree: Tree) -> Any:
    """The tree as an opaque sympy expression, with its constants folded and its cheap powers unrolled."""
    if not isinstance(tree, Call):
        return to_sympy(tree)
    args = [simplify(arg) for arg in tree.args]
    exponent = _number(args[-1]) if tree.operator == "pow" and _number(args[0]) is None else None
    # Unrolling a power of a power would multiply the depth of the tree, and its rounding.
    if exponent is not None and (exponent == 0.5 or not _has_power(tree.args[0])):
        return _power(args[0], exponent)
    return _apply(tree.operator, *args)


def _number(expression: Any) -> float | None:
    return float(expression.name[1:]) if expression.is_Symbol and expression.name[0] == _NUMBER else None


def _apply(name: str, *args: Any) -> Any:
    if other := OPERATORS[name].reciprocal_of:
        return _apply("div", to_sympy(1.0), _apply(other, *args))
    numbers = [number for arg in args if (number := _number(arg)) is not None]
    if len(numbers) == len(args):
        return to_sympy(_fold(name, numbers))
    if name in ("add", "mul"):
        # One order for the two operands lets cse see a*b in b*a. Numbers lead a product and end a sum.
        args = tuple(sorted(args, key=lambda arg: ((_number(arg) is None) == (name == "mul"), _Order(arg))))
    first, last = args[0], _number(args[-1])
    if name == "div" and last is not None and abs(math.frexp(last)[0]) == 0.5 and 1e-300 < abs(last) < 1e300:
        return _apply("mul", to_sympy(1 / last), first)
    return _OPAQUE[name](*args)


class _Order:
    """Sorts expressions by their structure, the same way under every hash seed."""

    def __init__(self, expression: Any) -> None:
        self.expression = expression

    def __lt__(self, other: "_Order") -> bool:
        a, b = self.expression, other.expression
        while a != b and a.name == b.name:
            a, b = next((x, y) for x, y in zip(a.args, b.args, strict=True) if x != y)
        return a.name < b.name


def _has_power(tree: Tree) -> bool:
    return any(isinstance(node, Call) and node.operator == "pow" for node in walk(tree))


def _power(base: Any, exponent: float) -> Any:
    if exponent == 0.5:
        return _apply("sqrt", base)
    if exponent == -1:
        return _apply("div", to_sympy(1.0), base)
    if exponent == 1:
        return base
    if not (exponent.is_integer() and 2 <= exponent <= _LARGEST_UNROLLED_POWER):
        return _OPAQUE["pow"](base, to_sympy(exponent))
    half = _power(base, exponent // 2)
    square = _apply("mul", half, half)
    return _apply("mul", square, base) if exponent % 2 else square


def _fold(name: str, numbers: list[float]) -> float:
    value = float(evaluate(Call(name, tuple(numbers)), {}))
    if not OPERATORS[name].exact and value != 0 and all(map(math.isfinite, [value, *numbers])):
        # NumPy's last digit depends on the processor, and the output must be the same bytes everywhere.
        function = getattr(sympy, OPERATORS[name].sympy or name)
        return float(function(*(sympy.Float(number, 40) for number in numbers)))
    return value
