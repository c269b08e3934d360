"""Arithmetic that serves one solution and many.

A problem is written once, over a list with one entry per variable. For one solution the entries are
floats, which is several times faster than NumPy on so few numbers; for many they are arrays.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

Column = Any  # a float, or an array with one value per solution
Columns = list[Column]

HALF_PI = math.pi / 2


class Maths(NamedTuple):
    """The functions that differ between floats and arrays."""

    sin: Callable[[Column], Column]
    cos: Callable[[Column], Column]
    floor: Callable[[Column], Column]
    unit: Callable[[Column], Column]  # clips rounding errors back into [0, 1]


FLOATS = Maths(math.sin, math.cos, math.floor, lambda y: 0.0 if y < 0.0 else 1.0 if y > 1.0 else y)
ARRAYS = Maths(np.sin, np.cos, np.floor, lambda y: np.minimum(np.maximum(y, 0.0), 1.0))


def nested_products(scale: Column, factors: Iterable[tuple[Column, Column]]) -> Columns:
    """The form of nearly every DTLZ and WFG front.

    Each position gives a pair (carried, last). The final objective is the first `last`; each one before
    it multiplies one more `carried` by the next `last`; the first is the product of every `carried`.
    """
    objectives = []
    for carried, last in factors:
        objectives.append(scale * last)
        scale = scale * carried
    objectives.append(scale)
    return objectives[::-1]
