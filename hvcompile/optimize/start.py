"""The checked bounds, and the first population."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from hvcompile.face.checks import as_rows, as_vector
from hvcompile.face.results import Floats
from hvcompile.optimize.results import Result, Solutions
from hvcompile.optimize.state import Anchor, Settings
from hvcompile.optimize.variation import random_stream

# Wider bounds could overflow in crossover, and would be of no use.
_LARGEST_BOUND = 1e280


def as_bounds(lower: ArrayLike, upper: ArrayLike) -> tuple[Floats, Floats]:
    """One value per variable on each side. One of the two may be a single number."""
    given = {"lower": lower, "upper": upper}
    counts = [np.size(values) for values in given.values() if np.ndim(values)]
    if not counts or not counts[0]:
        raise ValueError("lower or upper must list one bound for each variable")
    low, high = (
        as_vector(values if np.ndim(values) else [values] * counts[0], name, counts[0], "variables").copy()
        for name, values in given.items()
    )
    for variable, (a, b) in enumerate(zip(low.tolist(), high.tolist(), strict=True)):
        if not (abs(a) <= _LARGEST_BOUND and abs(b) <= _LARGEST_BOUND):
            raise ValueError(
                f"bounds must be finite (within ±1e280), but variable {variable} has {a} and {b}"
            )
        if a > b:
            raise ValueError(f"the lower bound of variable {variable} is {a}, above its upper bound {b}")
    return low, high


def first_anchor(settings: Settings, initial: ArrayLike | Solutions | Result | None) -> Anchor:
    """A run about to start: the caller's solutions, and uniform random ones up to the population's size."""
    lower, upper = settings.lower, settings.upper
    horizon = None
    if isinstance(initial, Result):
        horizon, initial = initial.horizon, initial.population
    rows: ArrayLike = initial.x if isinstance(initial, Solutions) else [] if initial is None else initial
    x = as_rows(rows, "initial", len(lower)).copy()
    outside = np.argwhere(~((lower <= x) & (x <= upper)))
    if len(outside):
        row, variable = outside[0]
        raise ValueError(
            f"row {row} of initial has {x[row, variable]} for variable {variable}, "
            f"whose bounds are {lower[variable]} and {upper[variable]}"
        )
    unit = random_stream(settings.seed, 0).random((max(0, settings.size - len(x)), len(lower)))
    drawn = np.minimum(lower + unit * (upper - lower), upper)
    if not isinstance(initial, Solutions) or not len(x):
        return Anchor(np.concatenate([x, drawn]))
    f = as_rows(initial.f, "initial.f").copy()
    if len(f) != len(x):
        raise ValueError(f"initial.f has {len(f)} rows, but initial.x has {len(x)}")
    violation = as_vector(initial.violation, "initial.violation", len(x), "solutions").copy()
    return Anchor(drawn, given=Solutions(x, f, violation), horizon=horizon)
