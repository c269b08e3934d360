"""The variables of a problem. A design is one value for each of them."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hvcompile.face.checks import Flags, Vector, as_rows, as_vector
from hvcompile.face.labels import Labels
from hvcompile.face.results import Floats

_LARGEST_BOUND = 1e280  # Wider bounds could overflow in crossover.
_LARGEST_INTEGER = 2.0**53  # Beyond this, a double skips whole numbers.


@dataclass(frozen=True, eq=False)
class Space:
    """The bounds of each variable, and whether it takes only whole numbers. If so, its bounds are whole."""

    lower: Floats
    upper: Floats
    integers: NDArray[np.bool_]
    labels: Labels

    @property
    def variables(self) -> int:
        return len(self.lower)

    @cached_property
    def designs(self) -> float:
        """How many distinct designs random draws can reach."""
        span = self.upper - self.lower
        grain = np.spacing(np.maximum(span, np.maximum(abs(self.lower), abs(self.upper))))
        return math.prod((span // np.where(self.integers, 1.0, grain) + 1).tolist())

    def draw(self, rng: np.random.Generator) -> Floats:
        """A uniform random design, which takes one random number for each variable."""
        offset = rng.random(self.variables) * (self.upper - self.lower + self.integers)
        return np.minimum(self.lower + np.where(self.integers, np.floor(offset), offset), self.upper)

    def contains(self, x: Floats) -> NDArray[np.bool_]:
        """Whether each value is one that its variable can take."""
        return (self.lower <= x) & (x <= self.upper) & ~(self.integers & (x != np.rint(x)))

    def checked(self, rows: ArrayLike, what: str) -> Floats:
        """A copy of the rows, each of which must be a design."""
        x = as_rows(self.labels.table(rows, what), what, self.variables) + 0.0  # The sum turns -0 into 0.
        for row, variable in np.argwhere(~self.contains(x)):
            raise ValueError(
                f"row {row} of {what} has {x[row, variable]} for variable {variable}, "
                f"{'an integer ' if self.integers[variable] else ''}"
                f"whose bounds are {self.lower[variable]} and {self.upper[variable]}"
            )
        return x


def as_space(lower: Vector, upper: Vector, integers: Flags | None = None, names: Any = ()) -> Space:
    """Each argument has one value per variable, or one for all. At least one bound must be a list.

    `names` gives the order of labelled variables, if that is settled already.
    """
    labels = Labels(names)
    given = {"lower": labels.vector(lower, "lower"), "upper": labels.vector(upper, "upper")}
    counts = [np.size(values) for values in given.values() if np.ndim(values)]
    if not counts or not counts[0]:
        raise ValueError("lower or upper must list one bound for each variable")
    low, high = (
        as_vector(values if np.ndim(values) else [values] * counts[0], name, counts[0], "variables")
        for name, values in given.items()
    )
    whole = _as_integer_flags(labels.vector(integers, "integers"), counts[0])
    for variable, (a, b) in enumerate(zip(low.tolist(), high.tolist(), strict=True)):
        if not (abs(a) <= _LARGEST_BOUND and abs(b) <= _LARGEST_BOUND):
            raise ValueError(
                f"bounds must be finite (within ±1e280), but variable {variable} has {a} and {b}"
            )
        if a > b:
            raise ValueError(f"the lower bound of variable {variable} is {a}, above its upper bound {b}")
        if whole[variable] and not -_LARGEST_INTEGER <= math.ceil(a) <= math.floor(b) <= _LARGEST_INTEGER:
            raise ValueError(
                f"variable {variable} is an integer, so its bounds {a} and {b} must enclose "
                "a whole number and lie within ±2**53"
            )
    low, high = np.where(whole, [np.ceil(low), np.floor(high)], [low, high]) + 0.0
    return Space(low, high, whole, labels)


def _as_integer_flags(integers: Flags | None, variables: int) -> NDArray[np.bool_]:
    flags = np.asarray(False if integers is None else integers, object)
    # Only True and False will do: [0, 1] could as well be the numbers of two variables.
    if flags.shape not in ((), (variables,)) or not all(isinstance(f, bool | np.bool_) for f in flags.flat):
        raise ValueError(
            f"integers must be True, or a True or False for each of the {variables} variables, "
            f"not {integers!r:.60}"
        )
    return np.resize(flags, variables).astype(bool)
