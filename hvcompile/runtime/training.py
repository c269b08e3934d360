"""A training build, which exports what the extractor sees: a cover model's cells, or a front's moments."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from hvcompile.face.checks import Budget, as_count, as_options, as_points, as_reference
from hvcompile.face.engine import MAX_OBJECTIVES, Options
from hvcompile.face.results import Estimate, Floats
from hvcompile.model import load_model
from hvcompile.runtime import build
from hvcompile.runtime.engine import CEngine
from hvcompile.runtime.kernels import ModelLike
from hvcompile.runtime.workspace import Block


class Cells(NamedTuple):
    """One row per stopped cell: a box from `lower` to `upper`, of which `low` to `low + gap` is covered.

    For the `uncovered` formula, `low` is instead the cell's weight in the sum, and `gap` its volume.
    """

    features: Floats
    low: Floats
    gap: Floats
    lower: Floats
    upper: Floats
    estimate: Estimate[float]


def _row(row: int | None, rows: Floats) -> int:
    return -1 if row is None else as_count(row, "row", 0, len(rows) - 1)


class TrainingKernel:
    """Exports the features of the model's main formula, or of the one named. Needs a C compiler."""

    def __init__(self, model: ModelLike, objectives: int, formula: str | None = None) -> None:
        self.model, self.formula = load_model(model), formula
        self.objectives = as_count(objectives, "objectives", 1, MAX_OBJECTIVES)
        self.feature_names = self.model.formula(formula).feature_names
        self._engine = CEngine(build.c_library(self.model, self.objectives, training=formula or True))

    def export_cells(
        self,
        points: ArrayLike,
        ref: ArrayLike,
        row: int | None = None,
        tolerance: float = 0.0,
        budget: Budget = "auto",
    ) -> Cells:
        """Estimates the hypervolume, or the contribution of `row`, and describes the last pass's cells."""
        engine, k, count = self._engine, self.objectives, len(self.feature_names)
        rows, corner = as_points(points, k), as_reference(ref, k)
        options = as_options(k, False, tolerance, budget, 1)
        inputs = *engine.problem(rows, corner), _row(row, rows)
        found, out = engine.ffi.new("size_t *"), engine.ffi.new(engine.estimate_type)
        export = engine.library.function("export_cells")
        capacity = 1 << 15
        while True:
            cells = np.empty((capacity, count + 2 + 2 * k))
            outputs = engine.view(engine.doubles, cells), capacity, found, out
            if status := engine.run(export, len(rows), k, options, inputs, outputs):
                engine.fail(status, rows, corner, options)
            if found[0] <= capacity:
                break
            capacity = found[0]
        features, low, gap, lower, upper = np.split(
            cells[: found[0]].copy(), [count, count + 1, count + 2, count + 2 + k], axis=1
        )
        estimate = Estimate(out.value, out.lower, out.upper, out.exact != 0)
        return Cells(features, low[:, 0], gap[:, 0], lower, upper, estimate)

    def export_features(self, points: ArrayLike, row: int | None = None) -> Floats:
        """A moments model's features of the points, or of all but `row` on the same scale."""
        engine, k = self._engine, self.objectives
        rows, features = as_points(points, k), np.empty(len(self.feature_names))
        space = Block(engine.workspace_size(len(rows), k, engine.ffi.NULL))
        inputs = *engine.problem(rows, None)[:3], _row(row, rows), space.pointer, space.size
        if status := engine.library.function("export_features")(*inputs, engine.optional(features)):
            engine.fail(status, rows, None, Options())
        return features

    def __reduce__(self) -> tuple[object, ...]:
        return TrainingKernel, (self.model, self.objectives, self.formula)
