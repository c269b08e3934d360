"""The one form that both printers read: assignments in order, with common subexpressions named."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import sympy

from hvcompile.codegen.simplify import from_sympy, simplify, to_sympy
from hvcompile.kinds import FeatureSet
from hvcompile.model import Call, Formula, Tree, parse
from hvcompile.model.reduce import collect, reduce
from hvcompile.model.tree import variables, walk

RESULT = "y"


@dataclass(frozen=True)
class Program:
    """Reads `inputs`, assigns each of `steps` in turn, and yields the value of each tree in `outputs`.

    A step may assign a name again, but only to add to it or subtract from it.
    """

    inputs: tuple[str, ...]
    steps: tuple[tuple[str, Tree], ...]
    outputs: dict[str, Tree]

    @property
    def operators(self) -> set[str]:
        trees = [tree for _, tree in self.steps] + list(self.outputs.values())
        return {node.operator for tree in trees for node in walk(tree) if isinstance(node, Call)}


def lower_formula(formula: Formula) -> Program:
    """From the features that the formula uses to its value."""
    weights = (term.weight for term in formula.terms)
    simplified = (from_sympy(simplify(reduce(tree))) for tree in formula.trees)
    bias, terms = collect(formula.bias, zip(weights, simplified, strict=True))
    steps, trees = _share([to_sympy(tree) for _, tree in terms])
    inputs = _inputs(formula.feature_names, [tree for _, tree in steps] + trees)
    steps.append((RESULT, bias))
    for (weight, _), tree in zip(terms, trees, strict=True):
        product = tree if abs(weight) == 1 else Call("mul", (abs(weight), tree))
        steps.append((RESULT, Call("sub" if weight < 0 else "add", (RESULT, product))))
    return Program(inputs, tuple(steps), {RESULT: RESULT})


def lower_features(features: FeatureSet, names: Sequence[str]) -> Program:
    """From the accumulators to the features in `names`."""
    parsed = [parse(features.features[name].expr, features.accumulators) for name in names]
    steps, trees = _share([simplify(reduce(tree)) for tree in parsed])
    inputs = _inputs(features.accumulators, [tree for _, tree in steps] + trees)
    return Program(inputs, tuple(steps), dict(zip(names, trees, strict=True)))


def shorten(program: Program, most: int) -> Program:
    """The same program with parts named, so that no step holds more than `most` operators."""
    steps: list[tuple[str, Tree]] = []
    names = (f"u{number}" for number in itertools.count())

    def visit(tree: Tree) -> Tree:
        if not isinstance(tree, Call):
            return tree
        args = [visit(arg) for arg in tree.args]
        while sum(map(_operators, args)) >= most:
            longest = max(range(len(args)), key=lambda index: _operators(args[index]))
            steps.append((next(names), args[longest]))
            args[longest] = steps[-1][0]
        return Call(tree.operator, tuple(args))

    for name, tree in program.steps:
        steps.append((name, visit(tree)))
    outputs = {name: visit(tree) for name, tree in program.outputs.items()}
    return Program(program.inputs, tuple(steps), outputs)


def _operators(tree: Tree) -> int:
    return sum(isinstance(node, Call) for node in walk(tree))


def _share(expressions: list[Any]) -> tuple[list[tuple[str, Tree]], list[Tree]]:
    shared, reduced = sympy.cse(expressions, symbols=sympy.numbered_symbols("t"), order="none")
    return [(name.name, from_sympy(value)) for name, value in shared], [from_sympy(item) for item in reduced]


def _inputs(candidates: Iterable[str], trees: list[Tree]) -> tuple[str, ...]:
    read = set().union(*map(variables, trees))
    return tuple(name for name in candidates if name in read)
