"""Expression trees: a float, a feature's name, or an operator's name with its arguments."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from hvcompile.model.operators import ATOM, OPERATORS, POWER, SIGN, SUM


class Call(NamedTuple):
    operator: str
    args: tuple["Tree", ...]


Tree: TypeAlias = float | str | Call


def walk(tree: Tree) -> Iterator[Tree]:
    """Every node, parents first."""
    stack = [tree]
    while stack:
        node = stack.pop()
        yield node
        if isinstance(node, Call):
            stack.extend(reversed(node.args))


def variables(tree: Tree) -> set[str]:
    return {node for node in walk(tree) if isinstance(node, str)}


def cost(tree: Tree) -> int:
    """Rough time of one evaluation, counted in additions."""
    return sum(OPERATORS[node.operator].cost for node in walk(tree) if isinstance(node, Call))


def evaluate(tree: Tree, values: Mapping[str, Any]) -> Any:
    """The tree's value in doubles, exactly as written. Compiled code is checked against this."""

    def visit(node: Tree) -> Any:
        if isinstance(node, Call):
            return OPERATORS[node.operator].function(*map(visit, node.args))
        return values[node] if isinstance(node, str) else np.float64(node)

    with np.errstate(all="ignore"):
        return visit(tree)


def unparse(tree: Tree, factor: bool = False) -> str:
    """Text that parses back to the same tree, but that a minus sign joins the number after it.

    With `factor`, it is bracketed as it would need to be after a multiplication sign.
    """
    return bracket(_unparse(tree), POWER if factor else SUM)


def _unparse(tree: Tree) -> tuple[str, int]:
    if isinstance(tree, str):
        return tree, ATOM
    if not isinstance(tree, Call):
        text = repr(float(tree))
        return text.removesuffix(".0"), SIGN if text.startswith("-") else ATOM
    operator = OPERATORS[tree.operator]
    parts = [_unparse(arg) for arg in tree.args]
    if operator.symbol is None:
        return f"{operator.name}({', '.join(text for text, _ in parts)})", ATOM
    if operator.precedence == POWER:
        return f"{bracket(parts[0], ATOM)}**{bracket(parts[1], POWER)}", POWER
    return infix(operator.symbol, operator.precedence, parts)


def infix(symbol: str, precedence: int, parts: list[tuple[str, int]]) -> tuple[str, int]:
    """Join one or two (text, precedence) operands, keeping the order in which they are rounded."""
    last = bracket(parts[-1], precedence + 1)
    if len(parts) == 1:
        return symbol + last, precedence
    return f"{bracket(parts[0], precedence)} {symbol} {last}", precedence


def bracket(part: tuple[str, int], needed: int) -> str:
    text, precedence = part
    return text if precedence >= needed else f"({text})"
