"""What the oracle says of a point set, and the comparisons that every property makes with it."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np

from hvcompile import oracle
from hvcompile.oracle import Floats
from hvcompile.verify.trial import Trial

#: What "up to rounding" allows, relatively.
ROUNDING = 1e-9


class Violation(Exception):
    """A kernel broke a promise."""


def require(holds: Any, message: str) -> None:
    """Unlike `assert`, this also works under `python -O`."""
    if not holds:
        raise Violation(message)


class Truth:
    """Checks a kernel's answers about the points of a trial, which must have a reference."""

    def __init__(self, trial: Trial) -> None:
        self.trial = trial
        self.points, self.ref = trial.minimised(trial.points), trial.minimised(trial.ref)

    @cached_property
    def hypervolume(self) -> float:
        small = oracle.is_rational(*self.points.shape)
        return float((oracle.rational_hypervolume if small else oracle.hypervolume)(self.points, self.ref))

    @cached_property
    def contributions(self) -> tuple[Floats, Floats]:
        return oracle.contribution_intervals(self.points, self.ref)

    def check_hypervolume(self, estimate: Any, call: str = "hypervolume") -> None:
        total = np.float64(self.hypervolume)
        self.check(estimate, total * (1 - ROUNDING), total * (1 + ROUNDING), call)

    def check_contributions(self, estimate: Any, call: str = "contributions") -> None:
        self.check(estimate, *self.contributions, call)

    def check_least(self, row: int, proven: bool, call: str = "least_contributor") -> None:
        low, high = self.contributions
        require(0 <= row < len(low), f"{call} gave row {row} of {len(low)}")
        require(proven or not is_uncapped(self.trial), f"{call} is not proven, though no budget caps it")
        best = int(high.argmin())
        require(
            not proven or low[row] <= high[best] * (1 + self.trial.tolerance),
            f"{call} claims to have proven row {row}, which contributes {_middle(low[row], high[row])}, "
            f"but row {best} contributes {_middle(low[best], high[best])}",
        )

    def check(self, estimate: Any, low: Any, high: Any, call: str) -> None:
        value, lower, upper = (np.asarray(part) for part in (estimate.value, estimate.lower, estimate.upper))
        require(value.shape == lower.shape == upper.shape == low.shape, f"{call} has shape {value.shape}")

        def each(holds: Any, fault: str) -> None:
            if not np.all(holds):
                at = (int(np.argmin(holds)),) if low.ndim else ()
                raise Violation(
                    f"{call}{list(at) or ''} {fault}: it gave {value[at]} in [{lower[at]}, {upper[at]}], "
                    f"and the truth is {_middle(low[at], high[at])}"
                )

        each((lower >= 0) & (lower <= value) & (value <= upper), "is outside its own bounds")
        if np.all(estimate.exact):
            each((low <= lower) & (upper <= high), "claims to be exact")
        each((lower <= high) & (low <= upper), "has bounds that miss the truth")
        if is_uncapped(self.trial):
            tolerance = self.trial.tolerance
            doubt = np.maximum(value - lower, upper - value)
            each(doubt <= tolerance * high, "has bounds too wide to prove its tolerance")
            require(tolerance or np.all(estimate.exact), f"{call} is not exact, though no budget caps it")


def is_uncapped(trial: Trial, selecting: bool = False) -> bool:
    """Whether the trial's budget is None, or is "auto" at a size for which that promises no cap."""
    n, k = trial.points.shape
    if trial.budget != "auto":
        return trial.budget is None
    if selecting:
        return k <= 5 and trial.keep <= 300
    return k <= 4 or n <= {5: 1000, 6: 300, 7: 100, 8: 100}.get(k, 0)


def _middle(low: float, high: float) -> str:
    return f"{(low + high) / 2:.9g}"
