"""Fronts unlike those in training, which a screened formula must fit too, so that it stays sane on others."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

import numpy as np

import hvcompile as hv
from hvcompile.face.dominance import front_ranks
from hvcompile.face.engine import MARGIN
from hvcompile.kinds.moments import plain
from hvcompile.optimize.problems import get_problem, wfg
from hvcompile.optimize.shapes import TRAINING_SHAPES, draw_front
from hvcompile.search.dataset import Array, Dataset
from hvcompile.search.fronts import MIN_POINTS, normalise

DRAWN, REORDERED = 1000, 500  # fronts
MOST_POINTS = 300
GENERATIONS, SUBSETS = 12, 8  # of each run, and of each of its populations
LABEL_BUDGET = 1e6  # Where this is too little for an exact label, the estimate is closer than any formula.


def make_screen(dataset: Dataset, k: int) -> tuple[Array, Array]:
    """The features and the hypervolume of each front."""
    features, volumes = zip(_plausible(k), _reordered(dataset, k), strict=True)
    return np.vstack(features), np.concatenate(volumes)


def _reordered(dataset: Dataset, k: int) -> tuple[Array, Array]:
    """A front keeps its hypervolume when its objectives are put in another order."""
    rng = np.random.default_rng(0)
    rows = rng.integers(len(dataset), size=REORDERED)
    table = dataset.select(dataset.feature_set.names)[rows].reshape(REORDERED, -1, k)
    orders = rng.permuted(np.tile(np.arange(k), (REORDERED, 1)), axis=1)
    return np.take_along_axis(table, orders[:, None], axis=2).reshape(REORDERED, -1), dataset.label[rows]


@lru_cache(maxsize=4)
def _plausible(k: int) -> tuple[Array, Array]:
    rng = np.random.default_rng(k)
    fronts = [
        normalise(front)
        for front in chain(_drawn(k, rng), _evolved(k, rng))
        if len(front) >= MIN_POINTS and np.ptp(front, axis=0).all()
    ]
    volumes = [hv.hypervolume(front, 1 + MARGIN, budget=LABEL_BUDGET).value for front in fronts]
    return np.array([plain.features(front) for front in fronts]), np.array(volumes)


def _size(rng: np.random.Generator) -> int:
    return int(MIN_POINTS * (MOST_POINTS / MIN_POINTS) ** rng.random())


def _drawn(k: int, rng: np.random.Generator) -> Iterator[Array]:
    """Shapes, bent along each axis as by a change of units, and blurred as an unconverged population is."""
    for _ in range(DRAWN):
        points = draw_front(str(rng.choice(TRAINING_SHAPES)), _size(rng), k, int(rng.integers(1 << 32)))
        points = points ** rng.lognormal(0.0, rng.random(), k)
        points *= rng.lognormal(0.0, rng.random(), (len(points), 1))
        yield points[front_ranks(points) == 0]


def _evolved(k: int, rng: np.random.Generator) -> Iterator[Array]:
    """Every front of each generation in short runs on the WFG problems, and random parts of the first."""
    for name in wfg.FUNCTIONS:
        problem = get_problem(name, k)
        size, evaluations = MOST_POINTS, MOST_POINTS * GENERATIONS
        result = hv.sms_emoa(problem, problem.lower, problem.upper, size, evaluations, seed=k, budget=1)
        for snapshot in result.history:
            ranks = front_ranks(snapshot.f)
            yield from (snapshot.f[ranks == rank] for rank in range(ranks.max() + 1))
            yield from (rng.permutation(snapshot.f[ranks == 0])[: _size(rng)] for _ in range(SUBSETS))
