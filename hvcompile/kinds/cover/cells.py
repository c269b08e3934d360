"""Rows for a cover model: a sample of the cells at which a kernel stops, each with its true cover."""

from collections.abc import Iterator

import numpy as np

from hvcompile.kinds.cover.features import PROBE
from hvcompile.model import Model
from hvcompile.runtime.training import Cells, TrainingKernel
from hvcompile.search.dataset import Array

MIDPOINT = Model("midpoint", "cover", 0.5)

# Budgets are drawn evenly on a log scale: the result's own, and so per point for a contribution.
HYPERVOLUME_BUDGETS, CONTRIBUTION_BUDGETS = (1e4, 3e8), (1e3, 1e7)
HYPERVOLUMES, CONTRIBUTIONS = 2, 6  # results to a front
FEW_CELLS = 0.05, 200  # and so is the least number of cells to go for: often the root will do
LABEL_BUDGET = 2e6


def label_cells(
    kernel: TrainingKernel, points: Array, rng: np.random.Generator, count: int
) -> Iterator[dict[str, Array]]:
    """The columns of up to `count` cells of each of a few results on these points, which span [0, 1]."""
    n, k = points.shape
    for row in [None] * HYPERVOLUMES + rng.integers(n, size=CONTRIBUTIONS).tolist():
        ref = np.full(k, 1.0 + (0.1 if rng.random() < 0.5 else log_uniform(rng, 0.02, 1.0)))
        budget = log_uniform(rng, *(HYPERVOLUME_BUDGETS if row is None else CONTRIBUTION_BUDGETS))
        few = log_uniform(rng, *FEW_CELLS)
        cells = _stop_short(kernel, points, ref, row, budget if row is None else budget * n, few)
        if cells is None:
            continue
        chosen, share = sample_by_size(cells.gap, count, rng)
        others = points if row is None else np.delete(points, row, axis=0)
        labels = [true_cover(kernel, others, cells.lower[i], cells.upper[i]) for i in chosen]
        cover, exact = map(np.array, zip(*labels, strict=True))
        lower, upper = cells.estimate.lower, cells.estimate.upper
        # What is covered adds to a hypervolume, and takes from a contribution.
        start, end = (lower, upper) if row is None else (upper, lower)
        yield {
            "features": cells.features[chosen],
            "share": share,
            "chance": np.minimum(cells.gap[chosen] / cells.gap.sum() / share, 1.0),
            "probe": _probes(kernel, cells)[chosen],
            "cover": cover,
            "exact": exact,
            "low": cells.low[chosen],
            "gap": cells.gap[chosen],
            "start": np.full(len(chosen), start),
            "span": np.full(len(chosen), end - start),
        }


def _probes(kernel: TrainingKernel, cells: Cells) -> Array:
    return cells.features[:, kernel.feature_names.index(PROBE)]


def log_uniform(rng: np.random.Generator, low: float, high: float) -> float:
    return low * (high / low) ** rng.random()


def _stop_short(
    kernel: TrainingKernel, points: Array, ref: Array, row: int | None, budget: float, few: float
) -> Cells | None:
    """The cells at about this budget: less if it buys the exact result, more if it buys under `few` cells."""

    def attempt(budget: float) -> Cells | None:
        cells = kernel.export_cells(points, ref, row, budget=budget)
        return cells if cells.gap.sum() > 1e-9 * cells.estimate.upper else None

    while (cells := attempt(budget)) is None:
        if (budget := budget / 4) < 1:
            return None
    for step in range(1, 9):
        if len(cells.gap) >= few or (finer := attempt(budget * 2**step)) is None:
            break
        cells = finer
    return cells


def sample_by_size(sizes: Array, count: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """Up to `count` indices, and weights with which their mean estimates the mean weighted by `sizes`."""
    real = np.flatnonzero(sizes > 1e-9 * sizes.max())  # a smaller gap is lost in its label's rounding
    if len(real) <= count:
        return real, sizes[real] / sizes[real].sum()
    ends = np.cumsum(sizes[real])
    marks = (np.arange(count) + rng.random()) * (ends[-1] / count)
    chosen, hits = np.unique(np.searchsorted(ends[:-1], marks, side="right"), return_counts=True)
    return real[chosen], hits / count


def true_cover(kernel: TrainingKernel, points: Array, lower: Array, upper: Array) -> tuple[float, bool]:
    """The hypervolume of the points clipped to a cell, and whether that is exact.

    Where exact is too dear, the cell is split as far as the budget goes, and its many parts count by their
    probes. So the label is right on average, which is all that a fit needs.
    """
    inside = np.maximum(points[(points < upper).all(axis=1)], lower)
    parts = kernel.export_cells(inside, upper, budget=LABEL_BUDGET)
    wide = parts.gap > 0
    added = (parts.gap[wide] * _probes(kernel, parts)[wide]).sum()
    return parts.estimate.lower + float(added), parts.estimate.exact
