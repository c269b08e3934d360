"""DTLZ1 to DTLZ7 (Deb, Thiele, Laumanns and Zitzler 2005)."""

from __future__ import annotations

from math import pi, sin

import numpy as np
from numpy.typing import NDArray

from .columns import HALF_PI, Column, Columns, Maths, nested_products

# Where x (1 + sin 3πx) is greatest on [0, 1]: the far end of DTLZ7's last piece.
DTLZ7_END = 0.8594008566447239


def _squares(distance: Columns) -> Column:
    return sum([(x - 0.5) * (x - 0.5) for x in distance])


def _ripples(distance: Columns, m: Maths) -> Column:
    return 100 * (len(distance) + _squares(distance) - sum([m.cos(20 * pi * (x - 0.5)) for x in distance]))


def _sphere(position: Columns, g: Column, m: Maths) -> Columns:
    return nested_products(1 + g, [(m.cos(HALF_PI * x), m.sin(HALF_PI * x)) for x in position])


def _curve(position: Columns, g: Column, m: Maths) -> Columns:
    return _sphere([position[0]] + [(0.5 + g * x) / (1 + g) for x in position[1:]], g, m)


def dtlz1(position: Columns, distance: Columns, m: Maths) -> Columns:
    return nested_products(0.5 * (1 + _ripples(distance, m)), [(x, 1 - x) for x in position])


def dtlz2(position: Columns, distance: Columns, m: Maths) -> Columns:
    return _sphere(position, _squares(distance), m)


def dtlz3(position: Columns, distance: Columns, m: Maths) -> Columns:
    return _sphere(position, _ripples(distance, m), m)


def dtlz4(position: Columns, distance: Columns, m: Maths) -> Columns:
    return _sphere([x**100 for x in position], _squares(distance), m)


def dtlz5(position: Columns, distance: Columns, m: Maths) -> Columns:
    return _curve(position, _squares(distance), m)


def dtlz6(position: Columns, distance: Columns, m: Maths) -> Columns:
    return _curve(position, sum([x**0.1 for x in distance]), m)


def dtlz7(position: Columns, distance: Columns, m: Maths) -> Columns:
    g = 1 + 9 * sum(distance) / len(distance)
    return [*position, (1 + g) * (len(position) + 1) - sum([x * (1 + m.sin(3 * pi * x)) for x in position])]


FUNCTIONS = {function.__name__: function for function in (dtlz1, dtlz2, dtlz3, dtlz4, dtlz5, dtlz6, dtlz7)}


def upper_bounds(name: str, objectives: int) -> NDArray[np.float64]:
    return np.ones(objectives - 1 + {"dtlz1": 5, "dtlz7": 20}.get(name, 10))


def extent(name: str, objectives: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The ideal point and the nadir of the front."""
    ideal, nadir = np.zeros(objectives), np.ones(objectives)
    if name == "dtlz1":
        nadir[:] = 0.5
    elif name in ("dtlz5", "dtlz6"):
        nadir = 0.5 ** (np.minimum(np.arange(objectives)[::-1], objectives - 2) / 2)
    elif name == "dtlz7":
        nadir[:-1], nadir[-1] = DTLZ7_END, 2 * objectives
        ideal[-1] = 2 * objectives - (objectives - 1) * DTLZ7_END * (1 + sin(3 * pi * DTLZ7_END))
    return ideal, nadir
