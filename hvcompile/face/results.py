"""What the calls return."""

from __future__ import annotations

from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Value = TypeVar("Value", float, Floats)


class Estimate(Generic[Value]):
    """A number, or an array of them, with bounds: `lower <= truth <= upper`, up to rounding.

    `float()` and `np.asarray()` give `value`. `exact` says that no part of it was estimated.
    """

    __slots__ = ("exact", "lower", "upper", "value")

    def __init__(self, value: Value, lower: Value, upper: Value, exact: bool) -> None:
        self.value: Value = value
        self.lower: Value = lower
        self.upper: Value = upper
        self.exact = exact

    def __float__(self) -> float:
        return float(self.value)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.value, dtype) if copy else np.asarray(self.value, dtype)

    def __format__(self, spec: str) -> str:
        return format(self.value, spec) if spec else repr(self)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Estimate):
            return NotImplemented
        return all(np.array_equal(getattr(self, name), getattr(other, name)) for name in self.__slots__)

    def __reduce__(self) -> tuple[Any, ...]:
        return Estimate, (self.value, self.lower, self.upper, self.exact)

    def __repr__(self) -> str:
        return (
            f"Estimate(value={self.value!r}, lower={self.lower!r}, upper={self.upper!r}, exact={self.exact})"
        )


class Choice(NamedTuple):
    """The least contributor, and whether the bounds prove it least (within the tolerance)."""

    index: int  # type: ignore[assignment]
    proven: bool
    ref: Floats


class Selection(NamedTuple):
    """The survivors, whether every eviction was proven, and the reference point that was used."""

    survivors: Integers
    proven: bool
    ref: Floats


class Members(NamedTuple):
    """Who is in a selector, by ascending id."""

    ids: Integers
    points: Floats
    violations: Floats
    ranks: Integers
