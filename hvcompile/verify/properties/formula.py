"""The compiled formula equals the model's, unsimplified."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from hvcompile.oracle import Floats
from hvcompile.verify.properties.truth import ROUNDING, require
from hvcompile.verify.targets import Target
from hvcompile.verify.trial import Trial


def predicts(target: Target, trial: Trial) -> None:
    """With no model to compare with, C and NumPy are compared with each other."""
    source, label = (target.twin, "NumPy") if target.model is None else (target.model, "the model")
    found = target.kernel.predict(trial.points)
    expected, slack = evaluate(source.predict, trial.points)
    with np.errstate(invalid="ignore"):
        same = (np.abs(found - expected) <= slack) | ~(np.isfinite(found) | np.isfinite(expected))
    for row in np.flatnonzero(~same):
        require(np.isinf(slack[row]), f"predict gave {found[row]} for row {row}, and {label} {expected[row]}")


def evaluate(
    predict: Callable[[Floats], Floats], rows: Floats, nudge: float = 1e-13
) -> tuple[Floats, Floats]:
    """A formula's values, and how far rounding may move each: without limit at the edge of its domain.

    Maths libraries differ in the last digit, and a formula near a pole magnifies that. Nudging the features
    shows by how much.
    """
    values = predict(rows)
    with np.errstate(all="ignore"):
        slack = ROUNDING * (1 + np.abs(np.where(np.isfinite(values), values, 0.0)))
        for direction in np.random.default_rng(0).uniform(-1, 1, (4, rows.shape[1])):
            moved = predict(rows + nudge * direction * np.maximum(np.abs(rows), 1.0))
            change = np.where(np.isfinite(moved) & np.isfinite(values), np.abs(moved - values), 0.0)
            slack += np.where(np.isfinite(moved) == np.isfinite(values), change, np.inf)
    return values, slack
