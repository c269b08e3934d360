"""A moments kernel, with its running sums, against moments recomputed from their definitions."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import Any

import numpy as np

from hvcompile import oracle
from hvcompile.face.calls import reference_point
from hvcompile.kinds.moments import plain
from hvcompile.kinds.moments.constants import NEGLIGIBLE
from hvcompile.oracle import Floats, Indices
from hvcompile.verify.properties.formula import evaluate
from hvcompile.verify.properties.truth import ROUNDING, Truth, require
from hvcompile.verify.targets import Target
from hvcompile.verify.trial import Trial

FEWEST = 3  # points; the paper's models start there


class Recomputed(Truth):
    """Checks that the bounds hold, and that the values within them are the model's."""

    promise = "results are the formula on moments recomputed for each point left out"

    def __init__(self, target: Target, trial: Trial) -> None:
        given = trial.points if len(trial.points) else np.zeros((1, trial.points.shape[1]))
        ref = reference_point(given, maximize=trial.maximize)
        super().__init__(trial.but(ref=ref, budget=1.0))  # nothing is promised to be exact
        self.modelled = len(self.points) >= FEWEST
        if self.modelled:
            self.unit = float(math.prod(Fraction(span or 1.0) for span in np.ptp(self.points, axis=0)))
            self.values, self.slack = _model_values(target, self.points)

    def check_hypervolume(self, estimate: Any, call: str = "hypervolume") -> None:
        super().check_hypervolume(estimate, call)
        require(not estimate.exact, f"{call} of a moments model claims to be exact")
        if self.modelled:
            self._compare(estimate, self.values[-1], self.slack[-1], call)

    def check_contributions(self, estimate: Any, call: str = "contributions") -> None:
        super().check_contributions(estimate, call)
        require(not estimate.exact, f"{call} of a moments model claims to be exact")
        if self.modelled:
            self._compare(estimate, *_changes(self.values, self.slack), call)

    def check_least(self, row: int, proven: bool, call: str = "least_contributor") -> None:
        require(not proven, f"{call} of a moments model claims to be proven")
        super().check_least(row, not self.modelled, call)
        if self.modelled:
            allowed = _first_least(self.values, self.slack).tolist()
            require(row in allowed, f"{call} gave row {row}, and the paper's rule allows {allowed}")

    @staticmethod
    def evictable(target: Target, front: Floats) -> Indices:
        """The rows of one minimised front that the paper's rule may evict."""
        if len(front) < FEWEST:
            return oracle.evictable(front, reference_point(front))
        return _first_least(*_model_values(target, front))

    def _compare(self, estimate: Any, raw: Any, slack: Any, call: str) -> None:
        found, expected = (
            np.ravel(estimate.value),
            np.ravel(np.clip(raw * self.unit, estimate.lower, estimate.upper)),
        )
        for row in np.flatnonzero(~(np.abs(found - expected) <= slack * self.unit + ROUNDING * expected)):
            at = f"[{row}]" if len(found) > 1 else ""
            require(False, f"{call}{at} is {found[row]}, and recomputed moments give {expected[row]}")


def _model_values(target: Target, points: Floats) -> tuple[Floats, Floats]:
    """The model without each point and then with all, 0 where undefined, and the slack for rounding."""
    rows = np.vstack([plain.leave_one_out(points), plain.features(points)])
    values, slack = evaluate((target.model or target.kernel).predict, rows, nudge=1e-11)
    return np.where(np.isfinite(values), values, 0.0), slack


def _changes(values: Floats, slack: Floats) -> tuple[Floats, Floats]:
    return np.abs(values[-1] - values[:-1]), slack[-1] + slack[:-1]


def _first_least(values: Floats, slack: Floats) -> Indices:
    change, doubt = _changes(values, slack)
    low, high = (np.where(end < NEGLIGIBLE, 0.0, end) for end in (change - doubt, change + doubt))
    surely_none = np.flatnonzero(high == 0)
    rows = np.flatnonzero(low <= high.min())
    return rows[rows <= surely_none[0]] if len(surely_none) else rows
