"""WFG1 to WFG9 (Huband, Hingston, Barone and While 2006), with one position variable to a group.

Variables arrive scaled to [0, 1]. Each problem transforms them to positions on a shape and one distance.
"""

from __future__ import annotations

from itertools import accumulate, combinations
from math import ceil, pi

import numpy as np
from numpy.typing import NDArray

from .columns import HALF_PI, Column, Columns, Maths, nested_products

DISTANCE_VARIABLES = 10
OPTIMUM = 0.35


def _linear_shift(ys: Columns, m: Maths) -> Columns:
    return [abs((y - OPTIMUM) / (m.floor(OPTIMUM - y) + OPTIMUM)) for y in ys]


def _deceptive_shift(ys: Columns, m: Maths) -> Columns:
    a, b, c = OPTIMUM, 0.001, 0.05
    left, right = (1 - c + (a - b) / b) / (a - b), (1 - c + (1 - a - b) / b) / (1 - a - b)
    slopes = [m.floor(y - a + b) * left + m.floor(a + b - y) * right + 1 / b for y in ys]
    return [m.unit(1 + (abs(y - a) - b) * slope) for y, slope in zip(ys, slopes, strict=True)]


def _multimodal_shift(ys: Columns, hill: float, m: Maths) -> Columns:
    offsets = [abs(y - OPTIMUM) / (2 * (m.floor(OPTIMUM - y) + OPTIMUM)) for y in ys]
    return [m.unit((1 + m.cos(122 * pi * (0.5 - t)) + 4 * hill * t * t) / (hill + 2)) for t in offsets]


def _flat_bias(y: Column, m: Maths) -> Column:
    a, b, c = 0.8, 0.75, 0.85
    return m.unit(a + m.floor(y - b) * (a * (b - y) / b) - m.floor(c - y) * ((1 - a) * (y - c) / (1 - c)))


def _dependent_bias(y: Column, mean: Column, m: Maths) -> Column:
    a = 0.98 / 49.98
    return y ** (0.02 + 49.98 * (a - (1 - 2 * mean) * abs(m.floor(0.5 - mean) + a)))


def _bias_by_later(ys: Columns, count: int, m: Maths) -> Columns:
    """Bias each of the first `count` variables by the mean of those after it."""
    sums = list(accumulate(reversed(ys)))
    later = range(len(ys) - 1, len(ys) - 1 - count, -1)
    return [_dependent_bias(ys[-1 - n], sums[n - 1] / n, m) for n in later] + ys[count:]


def _mean(ys: Columns) -> Column:
    return sum(ys) / len(ys)


def _non_separable(ys: Columns) -> Column:
    half = ceil(len(ys) / 2)
    gaps = sum([abs(a - b) for a, b in combinations(ys, 2)])
    return (sum(ys) + 2 * gaps) / (half * (1 + 2 * len(ys) - 2 * half))


def _paired_distance(distance: Columns, m: Maths) -> Column:
    ys = _linear_shift(distance, m)
    return _mean([(a + b + 2 * abs(a - b)) / 3 for a, b in zip(ys[::2], ys[1::2], strict=True)])


def _place(shape: Columns, distance: Column) -> Columns:
    return [distance + 2 * number * height for number, height in enumerate(shape, 1)]


def _concave(position: Columns, distance: Column, m: Maths) -> Columns:
    return _place(
        nested_products(1.0, [(m.sin(HALF_PI * x), m.cos(HALF_PI * x)) for x in position]), distance
    )


def _convex(position: Columns, last: Column, distance: Column, m: Maths) -> Columns:
    shape = nested_products(1.0, [(1 - m.cos(HALF_PI * x), 1 - m.sin(HALF_PI * x)) for x in position])
    return _place([*shape[:-1], m.unit(last)], distance)


def wfg1(position: Columns, distance: Columns, m: Maths) -> Columns:
    weights = range(len(position) + 1, len(position) + len(distance) + 1)
    ys = [_flat_bias(y, m) ** 0.02 for y in _linear_shift(distance, m)]
    xs = [y**0.02 for y in position]
    mixed = 1 - xs[0] - m.cos(10 * pi * xs[0] + HALF_PI) / (10 * pi)
    return _convex(xs, mixed, sum([w * y for w, y in zip(weights, ys, strict=True)]) / sum(weights), m)


def wfg2(position: Columns, distance: Columns, m: Maths) -> Columns:
    disconnected = 1 - position[0] * m.cos(5 * pi * position[0]) ** 2
    return _convex(position, disconnected, _paired_distance(distance, m), m)


def wfg3(position: Columns, distance: Columns, m: Maths) -> Columns:
    t = _paired_distance(distance, m)
    xs = [position[0]] + [t * (y - 0.5) + 0.5 for y in position[1:]]
    return _place(nested_products(1.0, [(x, 1 - x) for x in xs]), t)


def wfg4(position: Columns, distance: Columns, m: Maths) -> Columns:
    return _concave(_multimodal_shift(position, 10, m), _mean(_multimodal_shift(distance, 10, m)), m)


def wfg5(position: Columns, distance: Columns, m: Maths) -> Columns:
    return _concave(_deceptive_shift(position, m), _mean(_deceptive_shift(distance, m)), m)


def wfg6(position: Columns, distance: Columns, m: Maths) -> Columns:
    return _concave(position, _non_separable(_linear_shift(distance, m)), m)


def wfg7(position: Columns, distance: Columns, m: Maths) -> Columns:
    xs = _bias_by_later(position + distance, len(position), m)[: len(position)]
    return _concave(xs, _mean(_linear_shift(distance, m)), m)


def wfg8(position: Columns, distance: Columns, m: Maths) -> Columns:
    sums = list(accumulate(position + distance))
    ys = [_dependent_bias(y, sums[n - 1] / n, m) for n, y in enumerate(distance, len(position))]
    return _concave(position, _mean(_linear_shift(ys, m)), m)


def wfg9(position: Columns, distance: Columns, m: Maths) -> Columns:
    split = len(position)
    ys = _bias_by_later(position + distance, split + len(distance) - 1, m)
    return _concave(_deceptive_shift(ys[:split], m), _non_separable(_multimodal_shift(ys[split:], 95, m)), m)


FUNCTIONS = {f.__name__: f for f in (wfg1, wfg2, wfg3, wfg4, wfg5, wfg6, wfg7, wfg8, wfg9)}


def upper_bounds(name: str, objectives: int) -> NDArray[np.float64]:
    return 2.0 * np.arange(1, objectives + DISTANCE_VARIABLES, dtype=np.float64)


def extent(name: str, objectives: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The ideal point and the nadir of the front. WFG3 is given the same box as the rest."""
    return np.zeros(objectives), 2.0 * np.arange(1, objectives + 1, dtype=np.float64)
