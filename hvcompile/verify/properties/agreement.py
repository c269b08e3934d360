"""Answers that must be the same: on every run, on any number of threads, and in C and NumPy."""

from __future__ import annotations

from typing import Any

import numpy as np

from hvcompile.verify.properties.truth import ROUNDING, require
from hvcompile.verify.targets import Target
from hvcompile.verify.trial import Trial

ESTIMATES = ("hypervolume", "contributions")


def threads(target: Target, trial: Trial) -> None:
    """Not one bit of a result depends on the number of threads."""
    kernel, points, ref, keep = target.kernel, trial.points, trial.ref, max(1, len(trial.points) - 3)

    def answers(count: int) -> dict[str, Any]:
        options = trial.options | {"threads": count}
        calls = {
            "hypervolume": lambda: kernel.hypervolume(points, ref, **options),
            "contributions": lambda: kernel.contributions(points, ref, **options),
            "least_contributor": lambda: kernel.least_contributor(points, ref, details=True, **options)[:2],
            "select": lambda: kernel.select(points, keep, ref, **options).tolist(),
        }
        return {call: calls[call]() for call in target.having(*calls)}

    count = 2 + len(trial.points) % 3
    alone, together = answers(1), answers(count)
    for call, answer in alone.items():
        require(answer == together[call], f"{call} gave {answer} on 1 thread and {together[call]} on {count}")


def targets(target: Target, trial: Trial) -> None:
    """C and NumPy stop at the same cells, so even their estimates and bounds agree."""
    slack = ROUNDING * np.abs(np.asarray(trial.ref) - trial.points).prod(axis=1).max()  # of the largest box
    for call in target.having(*ESTIMATES):
        ours, theirs = (
            getattr(kernel, call)(trial.points, trial.ref, **trial.options)
            for kernel in (target.kernel, target.twin)
        )
        require(ours.exact == theirs.exact, f"{call}.exact is {ours.exact} in C and {theirs.exact} in NumPy")
        for field in ("value", "lower", "upper"):
            one, other = np.ravel(getattr(ours, field)), np.ravel(getattr(theirs, field))
            # A steep formula magnifies rounding, though only within the bounds.
            allowed = slack + (1e-6 * np.ravel(ours.upper - ours.lower) if field == "value" else 0.0)
            excess = np.abs(one - other) - allowed
            at = int(excess.argmax())
            require(
                excess[at] <= 0,
                f"{call}.{field}{[at] if len(one) > 1 else ''} is {one[at]} in C and {other[at]} in NumPy",
            )
