"""Fronts unlike those in training, on which a formula must stay sane to be chosen.

None needs a new label. The hypervolume of a synthetic front lies within simple bounds, and that of a training
front does not change when its objectives are put in another order.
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

FRONTS = 1000  # of each sort
MOST_POINTS = 300


class Screen(NamedTuple):
    """Each front's features, and the least and the most that its hypervolume can be."""

    features: Array
    low: Array
    high: Array


def make_screen(dataset: Dataset, k: int) -> Screen:
    return Screen(*map(np.concatenate, zip(_synthetic(k), _reordered(dataset, k), strict=True)))


def _reordered(dataset: Dataset, k: int) -> Screen:
    rng = np.random.default_rng(0)
    rows = rng.integers(len(dataset), size=FRONTS)
    orders = rng.permuted(np.tile(np.arange(k), (FRONTS, 1)), axis=1)
    table = dataset.select(dataset.feature_set.names)[rows].reshape(FRONTS, -1, k)
    features = np.take_along_axis(table, orders[:, None], axis=2).reshape(FRONTS, -1)
    return Screen(features, dataset.label[rows], dataset.label[rows])


@cache
def _synthetic(k: int) -> Screen:
    rng, corner = np.random.default_rng(k), 1 + MARGIN
    rows: list[tuple[Array, float, float]] = []
    while len(rows) < FRONTS:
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
