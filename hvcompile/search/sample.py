"""A dataset as the search sees it: columns, and the rule that turns rows into whole results."""

from collections.abc import Sequence

import numpy as np

from hvcompile.search.dataset import Array, Dataset


def rotations(names: Sequence[str], objectives: int) -> list[dict[str, str]]:
    """For each cyclic shift of the objectives, what every `moments` feature is renamed to."""
    parts = [name.rpartition("_") for name in names]
    return [
        {f"{stem}_{j}": f"{stem}_{(int(j) - 1 + shift) % objectives + 1}" for stem, _, j in parts}
        for shift in range(objectives)
    ]


class Sample:
    """The error of a formula is measured on `combine(its values)`, against `target`.

    For `cover` that is the mean over a result's cells, weighted by their gaps: what is left after errors
    have cancelled, as a share of the width of the bounds. A symmetric `moments` formula is the mean over
    the cyclic shifts of the objectives. Both rules are linear, so gene weights are still least squares.
    """

    def __init__(self, dataset: Dataset, symmetric: bool = False) -> None:
        names = dataset.names
        self.cover = dataset.kind == "cover"
        self.views = rotations(names, dataset.objectives or 1) if symmetric else [{}]
        rows = np.vstack([dataset.select([view.get(name, name) for name in names]) for view in self.views])
        self.rows = len(rows)
        self.columns = dict(zip(names, np.ascontiguousarray(rows.T), strict=True))
        self._starts, self._shares = dataset.starts, dataset.shares
        self.target = self.combine(dataset.label) if self.cover else dataset.label.astype(np.float64)

    def combine(self, values: Array) -> Array:
        if self.cover:
            return np.add.reduceat(values * self._shares, self._starts)
        return values if len(self.views) == 1 else values.reshape(len(self.views), -1).mean(axis=0)

    def results(self, values: Array) -> Array:
        """As `combine`, after what a kernel does to a formula's values."""
        return self.combine(np.clip(np.nan_to_num(values, nan=0.5), 0.0, 1.0) if self.cover else values)

    def error(self, values: Array) -> float:
        """RMSE of the results; infinite if the formula is undefined anywhere."""
        if not np.isfinite(values).all():
            return np.inf
        with np.errstate(over="ignore"):
            return float(np.sqrt(np.mean((self.results(values) - self.target) ** 2)))
