"""Fronts unlike those in training, on which a formula must stay sane to be chosen.

None needs a new label. The hypervolume of a synthetic front lies within simple bounds, and that of a training
front does not change when its objectives are put in another order. The held-out fronts are here too, since
the end of a run can be unlike all that went before.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from hvcompile.face.dominance import front_ranks
from hvcompile.face.engine import MARGIN
from hvcompile.kinds.moments import plain
from hvcompile.optimize.shapes import TRAINING_SHAPES, draw_front
from hvcompile.search.dataset import Array, Dataset
from hvcompile.search.fronts import MIN_POINTS, normalise

SYNTHETIC, DRAWN = 1000, 500  # fronts
MOST_POINTS = 300


class Screen(NamedTuple):
    """Each front's features, and the least and the most that its hypervolume can be."""

    features: Array
    low: Array
    high: Array


def make_screen(dataset: Dataset, k: int) -> Screen:
    parts = [_synthetic(k), _drawn(dataset, k, reorder=True)]
    if dataset.held is not None:
        parts += [_drawn(dataset.held, k, reorder) for reorder in (True, False)]
    return Screen(*map(np.concatenate, zip(*parts, strict=True)))


def _drawn(dataset: Dataset, k: int, reorder: bool) -> Screen:
    rng = np.random.default_rng(0)
    rows = rng.integers(len(dataset), size=DRAWN)
    table = dataset.select(dataset.feature_set.names)[rows].reshape(DRAWN, -1, k)
    if reorder:
        orders = rng.permuted(np.tile(np.arange(k), (DRAWN, 1)), axis=1)
        table = np.take_along_axis(table, orders[:, None], axis=2)
    return Screen(table.reshape(DRAWN, -1), dataset.label[rows], dataset.label[rows])


@cache
def _synthetic(k: int) -> Screen:
    rng, corner = np.random.default_rng(k), 1 + MARGIN
    rows: list[tuple[Array, float, float]] = []
    while len(rows) < SYNTHETIC:
        front = _draw(k, rng)
        if len(front) >= MIN_POINTS and np.ptp(front, axis=0).all():
            boxes = (corner - normalise(front)).prod(axis=1)
            rows.append((plain.features(front), boxes.max(), min(boxes.sum(), corner**k)))
    return Screen(*map(np.array, zip(*rows, strict=True)))


def _draw(k: int, rng: np.random.Generator) -> Array:
    """A shape, bent along each axis as by a change of units, and blurred as an unconverged population is."""
    n = int(MIN_POINTS * (MOST_POINTS / MIN_POINTS) ** rng.random())
    points = draw_front(str(rng.choice(TRAINING_SHAPES)), n, k, int(rng.integers(1 << 32)))
    points = points ** rng.lognormal(0.0, rng.random(), k) * rng.lognormal(0.0, rng.random(), (n, 1))
    return points[front_ranks(points) == 0]
