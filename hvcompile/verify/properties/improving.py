"""Improvement and the calls that rest on it, against the oracle."""

from __future__ import annotations

import numpy as np

from hvcompile import oracle
from hvcompile.face.results import Estimate
from hvcompile.verify.properties.truth import ROUNDING, Truth, require
from hvcompile.verify.targets import Target
from hvcompile.verify.trial import Trial

CALLS = ("improvement", "hypervolume_history")
_SWAP_CALLS = ("select", "improvement", "hypervolume", "selector")
_ROWS = 4  # that are checked in one trial


def improves(target: Target, trial: Trial) -> None:
    """The last few rows are the candidates. What one adds to the others is what it then contributes."""
    kernel, points, truth = target.kernel, trial.points, Truth(trial)
    first = max(len(points) - _ROWS, 0)
    others, candidates = points[:first], points[first:]
    intervals = [
        np.array(oracle.contribution_intervals(truth.points[[*range(first), row]], truth.ref))[:, -1]
        for row in range(first, len(points))
    ]
    low, high = np.reshape(intervals, (-1, 2)).T
    if target.having("improvement"):
        truth.check(
            kernel.improvement(others, candidates, trial.ref, **trial.options), low, high, "improvement"
        )
    if (
        target.having("expected_improvement")
        and target.having("improvement")
        and np.isfinite(candidates).all()
    ):
        certain = kernel.expected_improvement(others, candidates, 0 * candidates, trial.ref, **trial.options)
        truth.check(certain, low, high, "expected_improvement with no spread")
    if target.having("hypervolume_history") and len(points):
        history = kernel.hypervolume_history(points, trial.ref, **trial.options)
        require((np.diff(history.value) >= 0).all(), "hypervolume_history falls")
        for count in {(len(points) + 1) // 2, len(points)}:
            value, lower, upper = (part[count - 1] for part in (history.value, history.lower, history.upper))
            Truth(trial.but(points=points[:count])).check_hypervolume(
                Estimate(value, lower, upper, history.exact), f"hypervolume_history at {count} rows"
            )


def includes(target: Target, trial: Trial) -> None:
    """Greedy's second point adds most to its first, swap does no worse, and both keep the best fronts."""
    if len(target.having(*_SWAP_CALLS)) < len(_SWAP_CALLS):
        return
    truth, ranks = Truth(trial), oracle.ranks(trial.minimised(trial.points))

    def chosen(method: str, keep: int) -> tuple[list[int], bool]:
        found = target.kernel.select(
            trial.points, keep, trial.ref, method=method, details=True, **trial.options
        )
        rows = found.survivors.tolist()
        require(sorted(ranks[rows]) == sorted(ranks)[:keep], f"{method} keeps {rows}, not the best fronts")
        return rows, found.proven

    def volume(rows: list[int]) -> float:
        return float(oracle.rational_hypervolume(truth.points[rows], truth.ref))

    (one, _), (two, proven), (swapped, _) = chosen("greedy", 1), chosen("greedy", 2), chosen("swap", 2)
    best = max(
        (volume([*one, int(row)]) for row in np.flatnonzero(np.isfinite(truth.points).all(axis=1))), default=0
    )
    enough = best / (1 + trial.tolerance) * (1 - ROUNDING)
    require(not proven or volume(two) >= enough, f"greedy keeps {two}, which cover {volume(two)}, not {best}")
    require(
        volume(swapped) >= volume(two) * (1 - ROUNDING), f"swap keeps {swapped}, which cover less than {two}"
    )
