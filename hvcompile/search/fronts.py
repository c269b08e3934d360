"""Where fronts come from: an optimiser's run, a user's file, or a shape. All are minimised."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np

from hvcompile.face.checks import Budget
from hvcompile.face.dominance import front_ranks
from hvcompile.optimize.problems import get_problem
from hvcompile.optimize.shapes import draw_front
from hvcompile.runtime.kernels import ModelLike
from hvcompile.search.dataset import Array

MIN_POINTS = 3


class Source(Protocol):
    """Fronts that resemble each other, and so are fitted or held out together."""

    @property
    def label(self) -> str: ...

    @property
    def objectives(self) -> int: ...

    def fronts(self, rng: np.random.Generator) -> Sequence[Array]: ...


@dataclass(frozen=True)
class Draw:
    shape: str
    objectives: int
    points: int

    @property
    def label(self) -> str:
        return f"{self.shape}, {self.objectives} objectives, {self.points} points"

    def fronts(self, rng: np.random.Generator) -> list[Array]:
        return [draw_front(self.shape, self.points, self.objectives, int(rng.integers(1 << 32)))]


@dataclass(frozen=True, eq=False)
class Given:
    """The non-dominated points of each set, and `subsets` random parts of them."""

    label: str
    sets: Sequence[Array]
    subsets: int = 0

    @property
    def objectives(self) -> int:
        return self.sets[0].shape[1]

    def fronts(self, rng: np.random.Generator) -> list[Array]:
        fronts = []
        for points in self.sets:
            if not np.isfinite(points).all():
                raise ValueError(f"{self.label}: a point is not finite, so its front cannot be scaled")
            front = points[front_ranks(points) == 0]
            if len(front) >= MIN_POINTS:
                sizes = rng.integers(MIN_POINTS, len(front) + 1, self.subsets)
                fronts += [front, *(rng.choice(front, size, replace=False) for size in sizes)]
        return fronts


@dataclass(frozen=True)
class Run:
    """SMS-EMOA on a test problem. The defaults are those of Sandoval et al. (2022)."""

    problem: str
    objectives: int
    size: int = 300
    generations: int = 100
    every: int = 8
    budget: Budget = "auto"
    model: ModelLike = "default"

    @property
    def label(self) -> str:
        return f"{self.problem}, {self.objectives} objectives"

    def fronts(self, rng: np.random.Generator) -> list[Array]:
        from hvcompile.optimize import sms_emoa

        problem = get_problem(self.problem, self.objectives)
        fronts: list[Array] = []
        living: dict[int, Array] = {}

        def watch(run: Any) -> None:
            living[run.evaluations - 1] = np.array(run.offspring)
            if run.evicted is not None:
                members = run.selector.members()
                points, ranks = _before_eviction(members.points, members.ranks, living.pop(run.evicted))
                fronts.extend(sample_fronts(points, ranks, run.evaluations - self.size, self.every))

        sms_emoa(
            problem,
            problem.lower,
            problem.upper,
            size=self.size,
            evaluations=self.size * (self.generations + 1),
            seed=int(rng.integers(1 << 32)),
            callback=watch,
            model=self.model,
            budget=self.budget,
        )
        return fronts


@dataclass(frozen=True)
class Plan:
    """How many fronts a dataset takes, and of what size."""

    runs: int = 1  # of each problem
    size: int = Run.size
    generations: int = Run.generations
    every: int = Run.every
    draws: int = 20  # of each shape
    points: Sequence[range] = (range(20, 301),)  # in a drawn front
    subsets: int = 0  # random parts of each set in a file
    fronts: int | None = None  # the most from one source
    cells: int = 0  # the most rows to label in a result, where that is a choice

    def changed(self, **options: Any) -> "Plan":
        """With the options that are not None."""
        return replace(self, **{key: value for key, value in options.items() if value is not None})

    def sources(
        self, problems: Sequence[str], shapes: Sequence[str], objectives: Sequence[int], seed: int
    ) -> list[Source]:
        rng = np.random.default_rng(seed)
        sources: list[Source] = []
        for k in objectives:
            run = self.size, self.generations, self.every
            sources += [Run(name, k, *run) for name in problems for _ in range(self.runs)]
            sources += [Draw(name, k, self._draw_size(rng)) for name in shapes for _ in range(self.draws)]
        return sources

    def _draw_size(self, rng: np.random.Generator) -> int:
        """Evenly on a log scale within one of the ranges."""
        span = self.points[int(rng.integers(len(self.points)))]
        return min(int(span.start * (span.stop / span.start) ** rng.random()), span[-1])


def _before_eviction(points: Array, ranks: Array, evicted: Array) -> tuple[Array, Array]:
    """The evicted point was in the worst front: that of the survivors, or one of its own behind it."""
    worst = ranks.max()
    last = points[ranks == worst]
    alone = (last[(last <= evicted).all(axis=1)] != evicted).any()
    return np.vstack([points, evicted]), np.append(ranks, worst + alone)


def sample_fronts(points: Array, ranks: Array, offspring: int, every: int) -> Iterator[Array]:
    """The paper's three rules, on a population that has just taken in its `offspring`-th child."""
    size, worst = len(points) - 1, int(ranks.max())
    if offspring % size == 0:
        chosen = range(worst + 1)
    elif offspring % every == 0 or (worst == 1 and 3 * ranks.sum() < size):
        chosen = range(worst, worst + 1)
    else:
        return
    for rank in chosen:
        if len(front := points[ranks == rank]) >= MIN_POINTS:
            yield front


def normalise(points: Array) -> Array:
    """Each objective scaled to [0, 1]. A constant one becomes 0."""
    shifted = points / 2 - points.min(axis=0) / 2  # halved, so that no range overflows
    extent = shifted.max(axis=0)
    return shifted / np.where(extent > 0, extent, 1.0)
