"""How close a kernel's estimates come to exact WFG, on the same fronts every time."""

from __future__ import annotations

import functools
import math
from dataclasses import dataclass

import numpy as np

from hvcompile.face.calls import reference_point
from hvcompile.optimize.shapes import draw_front
from hvcompile.verify.properties.truth import Truth
from hvcompile.verify.targets import Target
from hvcompile.verify.trial import Trial

SHAPES = ("linear", "convex", "concave", "inverted", "disconnected", "bowl", "mixed", "clustered")
#: Fronts of each shape. Each has many contributions, so those are measured on the first round alone.
ROUNDS = 6
#: Budgets for the hypervolume and for contributions, per coordinate. They are small, to make the model work.
BUDGETS = (300, 10_000)


@dataclass(frozen=True)
class Accuracy:
    """One row of the table. Errors are relative, and means are over the fronts."""

    name: str
    language: str
    objectives: int
    points: int
    #: The sum of the fronts' exact hypervolumes, which tells whether two rows measured the same fronts.
    fronts: float
    mean_error: float
    worst_error: float
    bounds_width: float
    #: The mean over points, with an error above 100% counted as that.
    contribution_error: float
    least_right: float


def front_size(k: int) -> int:
    """As many points as the oracle measures in a fraction of a second."""
    return 100 if k <= 6 else 60 if k <= 8 else 40 if k <= 10 else 20


@functools.cache
def fronts(k: int) -> list[Truth]:
    """The table's fronts with their exact answers. Their reference is the one that moments models know."""
    truths = []
    for seed, shape in enumerate(SHAPES * ROUNDS):
        points = draw_front(shape, front_size(k), k, seed)
        truth = Truth(Trial(points, reference_point(points), budget=BUDGETS[-1] * points.size))
        # Ask the oracle now, so that the copies that go to other processes need not.
        _ = truth.hypervolume, seed < len(SHAPES) and truth.contributions
        truths.append(truth)
    return truths


def questions(truth: Truth) -> list[Trial]:
    """The trial for the hypervolume, and the one for contributions and the least contributor."""
    return [truth.trial.but(budget=budget * truth.points.size) for budget in BUDGETS]


def measure(target: Target, truths: list[Truth]) -> Accuracy:
    kernel = target.kernel
    errors, widths, part_errors, right = [], [], [], []
    for truth in truths:
        whole = kernel.hypervolume(truth.points, truth.ref, **questions(truth)[0].options)
        truth.check_hypervolume(whole)
        errors.append(abs(whole.value - truth.hypervolume) / truth.hypervolume)
        widths.append((whole.upper - whole.lower) / truth.hypervolume)
    for truth in truths[: len(SHAPES)]:
        parts = kernel.contributions(truth.points, truth.ref, **truth.trial.options)
        least = kernel.least_contributor(truth.points, truth.ref, details=True, **truth.trial.options)
        truth.check_contributions(parts)
        truth.check_least(least.index, least.proven)
        low, high = truth.contributions
        misses = np.abs(parts.value - np.clip(parts.value, low, high))
        part_errors.append(np.minimum(misses / high, 1.0).mean())
        right.append(low[least.index] <= high.min())
    n, k = truths[0].points.shape
    return Accuracy(
        target.name,
        target.language,
        k,
        n,
        fronts=math.fsum(truth.hypervolume for truth in truths),
        mean_error=float(np.mean(errors)),
        worst_error=float(np.max(errors)),
        bounds_width=float(np.mean(widths)),
        contribution_error=float(np.mean(part_errors)),
        least_right=float(np.mean(right)),
    )
