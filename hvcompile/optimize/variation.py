"""Offspring by simulated binary crossover and polynomial mutation (Deb and Agrawal 1995; Deb and Goyal 1996).

Both operators are used in their unbounded form, and the child is clipped. A child is then
`a + blend * (b - a) + shift`, where `blend` and `shift` do not depend on the parents `a` and `b`,
so nearly all the work is done in advance for a thousand children at a time.

An integer variable is rounded, and its mutation is at least one step, since a small one would round away.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Real
from typing import NamedTuple

import numpy as np

from hvcompile.face.results import Floats, Integers
from hvcompile.optimize.space import Space

# Random choices are drawn in blocks of this many variables. Changing it changes the result of every seed.
_PLAN_VALUES = 16_384

# Children are computed ahead, this many at a time, but of no more than so many variables in all.
_WINDOW_ROWS, _WINDOW_VALUES = 32, 2_048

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
            if not (isinstance(chance, Real) and 0 <= float(chance) <= 1):
                raise ValueError(f"{name} is a probability, so it must be from 0 to 1, not {chance!r}")
        for name, eta in (("crossover_eta", self.crossover_eta), ("mutation_eta", self.mutation_eta)):
            if not (isinstance(eta, Real) and 0 <= float(eta) < math.inf):
                raise ValueError(f"{name} must be a finite number from 0 up, not {eta!r}")


def as_variation(variation: object) -> Variation:
    if variation is not None and not isinstance(variation, Variation):
        raise ValueError(
            f"variation must be a Variation, such as Variation(mutation_eta=10), not {variation!r:.40}; "
            "for operators of your own, use an adapter such as pymoo's HypervolumeSurvival"
        )
    return variation or Variation()


class Plan(NamedTuple):
    """The random choices for a block of children."""

    first: Integers  # the parents' slots
    second: Integers
    blend: Floats
    shift: Floats


def random_stream(seed: int, number: int, skip: int = 0) -> np.random.Generator:
    """Stream 0 draws random designs, and each later one a block of children. `skip` counts doubles."""
    bits = np.random.PCG64(np.random.SeedSequence(seed, spawn_key=(number,)))
    return np.random.Generator(bits.advance(skip))


def draw_plan(rng: np.random.Generator, rows: int, size: int, space: Space, variation: Variation) -> Plan:
    shape = (rows, space.variables)
    first = rng.integers(size, size=rows)
    second = (first + rng.integers(1, size, size=rows)) % size

    blend = np.zeros(shape)
    crossed = (rng.random(shape) < 0.5) & (rng.random((rows, 1)) < variation.crossover)
    u, side = rng.random((2, np.count_nonzero(crossed)))
    spread = np.where(u <= 0.5, 2 * u, 0.5 / (1 - u)) ** (1 / (variation.crossover_eta + 1))
    blend[crossed] = 0.5 + np.copysign(0.5 * spread, side - 0.5)

    shift = np.zeros(shape)
    chance = min(0.5, 1 / space.variables) if variation.mutation is None else variation.mutation
    mutated = rng.random(shape) < chance
    u, side = rng.random((2, np.count_nonzero(mutated)))
    shift[mutated] = np.copysign(1 - u ** (1 / (variation.mutation_eta + 1)), side - 0.5)
    shift *= space.upper - space.lower
    steps = shift[:, space.integers]
    shift[:, space.integers] = np.copysign(np.ceil(abs(steps)), steps)
    return Plan(first, second, blend, shift)


class Breeder:
    """Makes one child after another from two random rows of `parents`, as those rows are at that moment.

    Children are computed a window ahead, and again if a parent has been replaced meanwhile. The
    sequence depends only on the seed, `cursor` and the replacements.
    """

    def __init__(
        self, parents: Floats, space: Space, variation: Variation, seed: int, cursor: int = 0
    ) -> None:
        self.parents = parents
        self.cursor = cursor
        self._space, self._variation, self._seed = space, variation, seed
        self._rounds = bool(space.integers.any())
        self._plan_rows = max(1, _PLAN_VALUES // space.variables)
        self._window_rows = min(_WINDOW_ROWS, max(1, _WINDOW_VALUES // space.variables))
        # One row for each child of a window, since NumPy is slow to broadcast short rows.
        self._lower, self._upper = (np.tile(b, (self._window_rows, 1)) for b in (space.lower, space.upper))
        self._block = -1
        self._plan: Plan
        self._ahead: Iterator[tuple[int, int, bool, Floats]] = iter(())
        self._replaced: set[int] = set()

    def replace(self, slot: int, x: Floats) -> None:
        self.parents[slot] = x
        self._replaced.add(slot)

    def child(self) -> Floats:
        """The next child. Copies of a parent are passed over, unless there seems to be nothing else."""
        replaced, clones = self._replaced, 0
        while True:
            for first, second, novel, x in self._ahead:
                if first in replaced or second in replaced:
                    break
                self.cursor += 1
                if novel or clones == _MOST_CLONES:
                    return x
                clones += 1
            self._prepare()

    def _prepare(self) -> None:
        space = self._space
        block, row = divmod(self.cursor, self._plan_rows)
        if block != self._block:
            rng = random_stream(self._seed, block + 1)
            self._plan = draw_plan(rng, self._plan_rows, len(self.parents), space, self._variation)
            self._block = block
        plan, rows = self._plan, slice(row, row + self._window_rows)
        first, second = plan.first[rows], plan.second[rows]
        a = self.parents.take(first, axis=0)
        x = self.parents.take(second, axis=0)
        x -= a
        x *= plan.blend[rows]
        x += plan.shift[rows]
        x += a
        if self._rounds:
            x[:, space.integers] = np.rint(x[:, space.integers]) + 0.0  # The sum turns -0 into 0.
        np.minimum(np.maximum(x, self._lower[: len(x)], out=x), self._upper[: len(x)], out=x)
        novel = (x != a).any(axis=1)
        self._ahead = zip(first.tolist(), second.tolist(), novel.tolist(), x, strict=True)
        self._replaced.clear()
