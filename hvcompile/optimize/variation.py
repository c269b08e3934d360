"""Offspring by simulated binary crossover and polynomial mutation (Deb and Agrawal 1995; Deb and Goyal 1996).

Both operators are used in their unbounded form, and the child is clipped. A child is then
`a + blend * (b - a) + shift`, where `blend` and `shift` do not depend on the parents `a` and `b`,
so nearly all the work is done in advance for a thousand children at a time.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hvcompile.face.results import Floats, Integers

# How random numbers are dealt out. Changing it changes the result of every seed.
_PLAN_VALUES = 16_384

_WINDOW_VALUES = 2_048
_WINDOW_ROWS = 32
_MOST_CLONES = 100


@dataclass(frozen=True)
class Variation:
    """The settings of both operators. A larger `eta` keeps children nearer to their parents."""

    crossover: float = 0.9  # probability for a child; each variable is then crossed with probability 1/2
    crossover_eta: float = 15.0
    mutation: float | None = None  # probability for a variable; None means 1 / variables, at most 1/2
    mutation_eta: float = 20.0

    def __post_init__(self) -> None:
        for name, chance in (("crossover", self.crossover), ("mutation", self.mutation or 0.0)):
            if not 0 <= chance <= 1:
                raise ValueError(f"{name} is a probability, so it must be from 0 to 1, not {chance!r}")
        for name, eta in (("crossover_eta", self.crossover_eta), ("mutation_eta", self.mutation_eta)):
            if not 0 <= eta < math.inf:
                raise ValueError(f"{name} must be a finite number from 0 up, not {eta!r}")


class Plan(NamedTuple):
    """The random choices for a block of children."""

    first: Integers  # the parents' slots
    second: Integers
    blend: Floats
    shift: Floats


def random_stream(seed: int, number: int) -> np.random.Generator:
    """Stream 0 draws the first population, and each later one a block of children."""
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(number,)))


def draw_plan(rng: np.random.Generator, rows: int, size: int, span: Floats, variation: Variation) -> Plan:
    shape = (rows, len(span))
    first = rng.integers(size, size=rows)
    second = (first + rng.integers(1, size, size=rows)) % size

    blend = np.zeros(shape)
    crossed = (rng.random(shape) < 0.5) & (rng.random((rows, 1)) < variation.crossover)
    u, side = rng.random((2, np.count_nonzero(crossed)))
    spread = np.where(u <= 0.5, 2 * u, 0.5 / (1 - u)) ** (1 / (variation.crossover_eta + 1))
    blend[crossed] = 0.5 + np.copysign(0.5 * spread, side - 0.5)

    shift = np.zeros(shape)
    chance = min(0.5, 1 / len(span)) if variation.mutation is None else variation.mutation
    mutated = rng.random(shape) < chance
    u, side = rng.random((2, np.count_nonzero(mutated)))
    shift[mutated] = np.copysign(1 - u ** (1 / (variation.mutation_eta + 1)), side - 0.5)
    return Plan(first, second, blend, shift * span)


class Breeder:
    """Makes one child after another from two random rows of `parents`, as those rows are at that moment.

    Children are computed a window ahead, and again if a parent has been replaced meanwhile. The
    sequence depends only on the seed, `cursor` and the replacements.
    """

    def __init__(
        self, parents: Floats, lower: Floats, upper: Floats, variation: Variation, seed: int, cursor: int = 0
    ) -> None:
        self.parents = parents
        self.cursor = cursor
        self._lower, self._upper, self._variation, self._seed = lower, upper, variation, seed
        self._plan_rows = max(1, _PLAN_VALUES // len(lower))
        self._window_rows = min(_WINDOW_ROWS, max(1, _WINDOW_VALUES // len(lower)))
        self._block = -1
        self._plan: Plan
        self._ahead: list[tuple[int, int, bool, Floats]] = []  # the next child is last
        self._replaced: set[int] = set()

    def replace(self, slot: int, x: Floats) -> None:
        self.parents[slot] = x
        self._replaced.add(slot)

    def child(self) -> Floats:
        """The next child. Copies of a parent are passed over, unless there seems to be nothing else."""
        ahead, replaced, clones = self._ahead, self._replaced, 0
        while True:
            if not ahead:
                self._prepare()
            first, second, novel, x = ahead.pop()
            if first in replaced or second in replaced:
                ahead.clear()
                continue
            self.cursor += 1
            if novel or clones == _MOST_CLONES:
                return x
            clones += 1

    def _prepare(self) -> None:
        block, row = divmod(self.cursor, self._plan_rows)
        if block != self._block:
            rng, span = random_stream(self._seed, block + 1), self._upper - self._lower
            self._plan = draw_plan(rng, self._plan_rows, len(self.parents), span, self._variation)
            self._block = block
        plan, rows = self._plan, slice(row, row + self._window_rows)
        first, second = plan.first[rows], plan.second[rows]
        a = self.parents.take(first, axis=0)
        x = self.parents.take(second, axis=0)
        x -= a
        x *= plan.blend[rows]
        x += plan.shift[rows]
        x += a
        np.minimum(np.maximum(x, self._lower, out=x), self._upper, out=x)
        novel = (x != a).any(axis=1)
        self._ahead.extend(zip(first.tolist(), second.tolist(), novel.tolist(), x, strict=True))
        self._ahead.reverse()
        self._replaced.clear()
