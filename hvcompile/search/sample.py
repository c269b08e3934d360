"""A dataset as the search sees it: columns, and the rule that turns rows into whole results."""

from collections.abc import Sequence

import numpy as np

from hvcompile.search.dataset import Array, Dataset

PROBE, CLAMPED, GATE = "t_sampled", "t_clamped", "solitude"
WILD = 1000.0  # a kernel clamps a cell's value to this, and a result to its bounds


def rotations(names: Sequence[str], objectives: int) -> list[dict[str, str]]:
    """For each cyclic shift of the objectives, what every `moments` feature is renamed to."""
    parts = [name.rpartition("_") for name in names]
    return [
        {f"{stem}_{j}": f"{stem}_{(int(j) - 1 + shift) % objectives + 1}" for stem, _, j in parts}
        for shift in range(objectives)
    ]


class Sample:
    """A formula is fitted by least squares: `combine(its values)` against `target`, with `weights`.

    For `cover`, a result is the mean over its cells, weighted by their gaps. Its error is what is left after
    the cells' errors have cancelled, as a share of the width of the bounds. An anchored formula corrects the
    probe where cells are few: t = PROBE + GATE * (CLAMPED - PROBE + formula). A symmetric `moments` formula
    is averaged over the cyclic shifts of the objectives. All three rules are linear in the formula.
    """

    def __init__(self, dataset: Dataset, symmetric: bool = False, anchored: bool = False) -> None:
        names = dataset.names
        self.cover = dataset.kind == "cover"
        self.views = rotations(names, dataset.objectives or 1) if symmetric else [{}]
        rows = np.vstack([dataset.select([view.get(name, name) for name in names]) for view in self.views])
        self.rows = len(rows)
        self.columns = dict(zip(names, np.ascontiguousarray(rows.T), strict=True))
        self.truth = self.target = dataset.label.astype(np.float64)
        self.weights = np.ones(len(dataset))
        if self.cover:
            self._starts, self._shares = dataset.starts, dataset.shares
            self._base, self._gate = np.zeros(self.rows), np.ones(self.rows)
            if anchored:
                probe, self._gate = self.columns[PROBE], self.columns[GATE]
                self._base = probe + self._gate * (self.columns[CLAMPED] - probe)
            self._gated = self._shares * self._gate
            self.truth, self.target = self._mean(dataset.label), self._mean(dataset.label - self._base)
            # A mean of many cells is less noisy than one of few, and so counts for more: by the fourth root
            # of the cells sampled times those that they stand for. Any more would leave lone cells unfitted.
            precision = self._mean(self._shares * np.sqrt(dataset.columns["chance"])) ** -0.5
            # A probe far outside its bounds is clamped in use, so it must not steer the fit.
            precision /= 1.0 + self._mean(self._shares * (dataset.columns["probe"] - 0.5) ** 4)
            # Where the bounds are wider than the value, the same share of their width is a larger error.
            start, span = (dataset.columns[key][self._starts] for key in ("start", "span"))
            value = np.abs(start + span * np.clip(self.truth, 0.0, 1.0))
            precision *= np.sqrt(np.abs(span) / np.clip(value, np.abs(span) / 400, np.abs(span)))
            self.weights = precision / precision.mean()

    def combine(self, values: Array) -> Array:
        if self.cover:
            return np.add.reduceat(values * self._gated, self._starts)
        return values if len(self.views) == 1 else values.reshape(len(self.views), -1).mean(axis=0)

    def results(self, values: Array) -> Array:
        """What a kernel makes of a formula's values, to compare with `truth`."""
        if not self.cover:
            return self.combine(values)
        places = np.nan_to_num(self._base + self._gate * values, nan=0.5)
        return np.clip(self._mean(np.clip(places, -WILD, WILD)), 0.0, 1.0)

    def error(self, values: Array) -> float:
        """RMSE of the results; infinite if the formula is undefined anywhere."""
        if not np.isfinite(values).all():
            return np.inf
        with np.errstate(over="ignore"):
            return float(np.sqrt(np.mean(self.weights * (self.results(values) - self.truth) ** 2)))

    def _mean(self, values: Array) -> Array:
        return np.add.reduceat(values * self._shares, self._starts)
