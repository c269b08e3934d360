"""Hypervolume, contributions and the least contributor, against the oracle."""

from __future__ import annotations

import re

import numpy as np

from hvcompile.verify.properties.truth import Truth, Violation, require
from hvcompile.verify.targets import Target
from hvcompile.verify.trial import Trial

CALLS = ("hypervolume", "contributions", "least_contributor")


def truth_for(target: Target, trial: Trial) -> Truth:
    return target.oracle(target, trial) if target.oracle else Truth(trial)


def measures(target: Target, trial: Trial) -> None:
    """Bounds hold, a tolerance is met, and `exact` and `proven` are true when claimed or promised."""
    kernel, truth, points = target.kernel, truth_for(target, trial), trial.points.copy()
    if target.having("hypervolume"):
        truth.check_hypervolume(kernel.hypervolume(points, trial.ref, **trial.options))
    if target.having("contributions"):
        truth.check_contributions(kernel.contributions(points, trial.ref, **trial.options))
    if len(points) and target.having("least_contributor"):
        choice = kernel.least_contributor(points, trial.ref, details=True, **trial.options)
        truth.check_least(choice.index, choice.proven)
    require(np.array_equal(points, trial.points), "a call changed the caller's points")


def refusals(target: Target, trial: Trial) -> None:
    """A NaN, or an infinity on the good side, is an error that names the row."""
    row = min(trial.keep, len(trial.points)) - 1
    for bad in (np.nan, -np.inf) if row >= 0 else ():
        points = trial.minimised(trial.points)
        points[row, -1] = bad
        for call in target.having(*CALLS):
            try:
                getattr(target.kernel, call)(trial.minimised(points), trial.ref, maximize=trial.maximize)
            except ValueError as error:
                require(re.search(rf"\brow {row}\b", str(error)), f"{call} does not name row {row}: {error}")
            else:
                raise Violation(f"{call} accepted row {row} with its last objective set to {bad}")
