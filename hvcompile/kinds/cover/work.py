"""The work of an exact search under given `pivot` and `axis_order` formulas, counted without a clock."""

import math
from collections.abc import Iterator
from functools import lru_cache, reduce
from typing import NamedTuple

import numpy as np

from hvcompile.face.engine import MARGIN, Options
from hvcompile.face.results import Floats
from hvcompile.kinds.cover import AXIS_ORDER, PIVOT
from hvcompile.kinds.cover.constants import MOST_OPERANDS
from hvcompile.kinds.cover.split_features import COSTS, OF_ALL_POINTS
from hvcompile.model import OPERATORS, Call, Formula, Model, Tree, parse
from hvcompile.model.tree import variables, walk
from hvcompile.runtime import build
from hvcompile.runtime.engine import CEngine

WORK_PER_ADDITION = 0.15  # on one coordinate, in a vector's lane
_OPERATOR_NUMBERS = {name: number for number, name in enumerate(OPERATORS)}


class Counts(NamedTuple):
    volume: float
    work: float  # in the units of a budget, which leave out the formulas
    splits: float  # cells that the formulas split
    split_points: float  # points in those cells


class Candidate:
    """A model's formula `name` replaced by another, which a training build interprets."""

    def __init__(self, model: Model, name: str, formula: Formula | None = None) -> None:
        self.model, self.name = model, name
        formula = formula or model.formula(name)
        tokens = list(_postfix(_as_tree(formula)))
        names = formula.feature_names
        self._constants = [token for token in tokens if isinstance(token, float)]
        self._steps = [_step(token, names) for token in tokens]
        depths = np.cumsum([1 - len(token.args) if isinstance(token, Call) else 1 for token in tokens])
        if depths.max() > MOST_OPERANDS:
            raise ValueError(f"the {name} formula is nested too deeply to train")
        pair = {role.name: model.formula(role.name) for role in (PIVOT, AXIS_ORDER)} | {name: formula}
        self._per_point, self._per_split = _additions(pair[PIVOT.name], pair[AXIS_ORDER.name])

    def count(self, front: Floats, rows: int, cap: float = math.inf, measure: bool = False) -> Counts:
        """For the contributions of the first `rows` points of a front in [0, 1], or until the cap is passed.

        Their `volume` is found only if asked for by `measure`.
        """
        n, k = front.shape
        engine, ref, options = _engine(self.model, self.name, k), np.full(k, 1 + MARGIN), Options(budget=cap)
        steps, constants = (
            engine.ffi.new("int32_t[]", self._steps),
            engine.ffi.new("double[]", self._constants),
        )
        sums = engine.ffi.new(engine.library.pointer_type("candidate"), [steps, len(steps), constants])
        sums.counts_only = not measure
        inputs = *engine.problem(front, ref), rows
        if status := engine.run(engine.library.function("export_work"), n, k, options, inputs, (sums,)):
            engine.fail(status, front, ref, options)
        return Counts(sums.volume, sums.work, sums.splits, sums.split_points)

    def total(self, front: Floats, rows: int, cap: float = math.inf) -> float:
        """The counted work, plus that of the formulas and their features."""
        counts = self.count(front, rows, cap)
        additions = self._per_point * counts.split_points + self._per_split * counts.splits
        return counts.work + WORK_PER_ADDITION * front.shape[1] * additions


@lru_cache(maxsize=64)
def _engine(model: Model, name: str, objectives: int) -> CEngine:
    return CEngine(build.c_library(model.with_formula(name, "0"), objectives, training=name))


def weighted_trees(formula: Formula) -> list[Tree]:
    """The terms. The bias is left out, since it changes no order."""
    pairs = zip(formula.terms, formula.trees, strict=True)
    return [tree if term.weight == 1 else Call("mul", (term.weight, tree)) for term, tree in pairs]


def _as_tree(formula: Formula) -> Tree:
    return reduce(lambda a, b: Call("add", (a, b)), weighted_trees(formula) or [0.0])


def _postfix(tree: Tree) -> Iterator[Tree]:
    for operand in tree.args if isinstance(tree, Call) else ():
        yield from _postfix(operand)
    yield tree


def _step(token: Tree, features: tuple[str, ...]) -> int:
    """As templates/c/cover/export_work.h numbers them."""
    if isinstance(token, Call):
        return len(features) + 1 + _OPERATOR_NUMBERS[token.operator]
    return features.index(token) if isinstance(token, str) else len(features)


def _cost(call: Call) -> int:
    """Of the call alone, as it is compiled: a small whole power becomes products."""
    exponent = call.args[-1]
    if call.operator == "pow" and isinstance(exponent, float) and exponent in range(1, 17):
        return int(exponent).bit_length() + int(exponent).bit_count() - 2
    return OPERATORS[call.operator].cost


def _additions(pivot: Formula, axis_order: Formula) -> tuple[int, int]:
    """What the formulas cost on one axis, for each point of a cell that is split, and once for the cell."""

    def price(formula: Formula) -> tuple[int, set[str]]:
        known = formula.feature_set
        features = [parse(known.features[name].expr, known.accumulators) for name in formula.used_features]
        calls = {
            node for tree in [_as_tree(formula), *features] for node in walk(tree) if isinstance(node, Call)
        }
        return sum(map(_cost, calls)), set().union(*map(variables, features))

    (for_pivot, pivot_needs), (for_order, order_needs) = price(pivot), price(axis_order)
    each = pivot_needs | (order_needs & OF_ALL_POINTS)
    return (
        for_pivot + sum(COSTS.get(name, 0) for name in each),
        for_order + sum(COSTS.get(name, 0) for name in order_needs - each),
    )
