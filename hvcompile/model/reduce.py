"""Removes what does nothing from a formula, without changing where it is defined.

Each rewrite of a tree keeps its value for every input, NaN and the infinities included. So x - x, 0 * x and
max(x, min(x, y)) stay: each is NaN for some input at which its shorter form is not.
"""

import math
from collections.abc import Iterable, Iterator

from hvcompile.model.operators import OPERATORS
from hvcompile.model.tree import Call, Tree, evaluate


def reduce(tree: Tree) -> Tree:
    """The tree with its arithmetic on constants done, and without operations that change nothing."""
    if not isinstance(tree, Call):
        return tree
    tree = Call(tree.operator, tuple(map(reduce, tree.args)))
    # The last digit of a libm function depends on the machine, and a file has no way to write an infinity.
    constant = all(isinstance(arg, float) for arg in tree.args) and OPERATORS[tree.operator].exact
    if constant and math.isfinite(value := float(evaluate(tree, {}))):
        return value
    match tree:
        case (
            Call("neg", (Call("neg", (x,)),)) | Call("mul", (1.0, x)) | Call("mul" | "div" | "pow", (x, 1.0))
        ):
            return x
        case Call("mul", (-1.0, x)) | Call("mul" | "div", (x, -1.0)):
            return reduce(Call("neg", (x,)))
        case Call("abs", (Call("neg" | "abs", (x,)),)):
            return reduce(Call("abs", (x,)))
        case Call("min" | "max"):
            return _without_repeats(tree)
    return tree


def collect(bias: float, terms: Iterable[tuple[float, Tree]]) -> tuple[float, list[tuple[float, Tree]]]:
    """The same sum, with constant terms in the bias and like terms joined. Only its rounding changes.

    Terms of opposite sign stay apart, because f - f is not 0 where f is infinite.
    """
    groups: dict[tuple[bool, bool, str], tuple[Tree, list[float]]] = {}
    for weight, tree in terms:
        while isinstance(tree, Call) and tree.operator == "neg":
            weight, tree = -weight, tree.args[0]
        if isinstance(tree, float) and math.isfinite(bias + weight * tree):
            bias += weight * tree
        else:
            groups.setdefault((weight > 0, weight < 0, _key(tree)), (tree, []))[1].append(weight)
    collected = []
    for tree, weights in groups.values():
        try:
            collected.append((math.fsum(weights), tree))
        except OverflowError:
            collected += [(weight, tree) for weight in weights]
    return bias, collected


def _key(tree: Tree) -> str:
    """The same for trees that differ only in the order of operands that commute."""
    if not isinstance(tree, Call):
        return repr(tree)
    keys = list(map(_key, tree.args))
    return f"{tree.operator}({','.join(sorted(keys) if OPERATORS[tree.operator].commutes else keys)})"


def _without_repeats(nest: Call) -> Tree:
    """A nest of min, or of max, with each operand once and only the constant that can win."""

    def operands(tree: Tree) -> Iterator[Tree]:
        if isinstance(tree, Call) and tree.operator == nest.operator:
            for arg in tree.args:
                yield from operands(arg)
        else:
            yield tree

    constants = [operand for operand in operands(nest) if isinstance(operand, float)]
    winner = (min if nest.operator == "min" else max)(constants, default=None)
    seen: set[str] = set()

    def keep(tree: Tree) -> list[Tree]:
        if isinstance(tree, Call) and tree.operator == nest.operator:
            kept = [each for arg in tree.args for each in keep(arg)]
            return [Call(tree.operator, tuple(kept))] if len(kept) == 2 else kept
        if (key := _key(tree)) in seen or (isinstance(tree, float) and tree != winner):
            return []
        seen.add(key)
        return [tree]

    return keep(nest)[0]
