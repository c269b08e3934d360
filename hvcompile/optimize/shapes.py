"""Synthetic fronts of known shape, for training, tests and benchmarks."""

from __future__ import annotations

from collections.abc import Callable
from math import comb

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Points = NDArray[np.float64]


def _linear(rng: Generator, n: int, k: int) -> Points:
    """Uniform on the simplex, as DTLZ1."""
    return rng.dirichlet(np.ones(k), n)


def _concave(rng: Generator, n: int, k: int) -> Points:
    """Uniform on the unit sphere, as DTLZ2."""
    x = np.abs(rng.standard_normal((n, k)))
    return x / np.linalg.norm(x, axis=1, keepdims=True)


def _convex(rng: Generator, n: int, k: int) -> Points:
    """The surface on which the square roots sum to 1."""
    return _linear(rng, n, k) ** 2


def _inverted(rng: Generator, n: int, k: int) -> Points:
    """The simplex turned over, so that it points at the ideal."""
    return 1.0 - _linear(rng, n, k)


def _degenerate(rng: Generator, n: int, k: int) -> Points:
    """A sphere in about half of the objectives. The rest are weighted means of those."""
    free = max(2, (k + 1) // 2)
    x = _concave(rng, n, free)
    mixes = rng.dirichlet(np.full(free, 0.5), k - free)
    return np.hstack([x, (x[:, None, :] * mixes).sum(axis=2)])


def _disconnected(rng: Generator, n: int, k: int) -> Points:
    """The 2^(k-1) patches of DTLZ7."""
    first, second, end = 0.2514, 0.6317, 0.8594  # where x (1 + sin 3 pi x) sets new records
    x = rng.uniform(0.0, first + end - second, (n, k - 1))
    x[x > first] += second - first
    gain = x * (1.0 + np.sin(3.0 * np.pi * x))
    return np.column_stack([x / end, 1.0 - gain.mean(axis=1) / 1.7])


def _ties(rng: Generator, n: int, k: int) -> Points:
    """Distinct points of a coarse simplex lattice, so that most coordinates are shared."""
    steps = 4
    while comb(steps + k - 1, k - 1) < 2 * n:
        steps += 1 + steps // 8
    rows = np.empty((0, k), dtype=np.int64)
    while len(rows) < n:
        rows = np.unique(np.vstack([rows, rng.multinomial(steps, _linear(rng, n, k))]), axis=0)
    return rng.permutation(rows)[:n] / steps


def _bowl(rng: Generator, n: int, k: int) -> Points:
    """The sphere turned over: convex and inverted at once."""
    return 1.0 - _concave(rng, n, k)


def _mixed(rng: Generator, n: int, k: int) -> Points:
    """Convex along some objectives and concave along others."""
    return _linear(rng, n, k) ** np.geomspace(0.3, 2.5, k)


def _clustered(rng: Generator, n: int, k: int) -> Points:
    """Five clumps on the surface on which the cubes sum to 1."""
    centres = rng.dirichlet(np.full(k, 2.0), 5)
    x = rng.gamma(0.3 + 4.0 * k * centres[rng.integers(5, size=n)])
    return x / np.linalg.norm(x, ord=3, axis=1, keepdims=True)


_DRAW: dict[str, Callable[[Generator, int, int], Points]] = {
    "linear": _linear,
    "convex": _convex,
    "concave": _concave,
    "inverted": _inverted,
    "degenerate": _degenerate,
    "disconnected": _disconnected,
    "ties": _ties,
    "bowl": _bowl,
    "mixed": _mixed,
    "clustered": _clustered,
}

SHAPES = tuple(_DRAW)
#: The default model is neither trained nor tuned on these, so they can judge it.
HELD_OUT_SHAPES = ("bowl", "mixed", "clustered")
TRAINING_SHAPES = tuple(shape for shape in SHAPES if shape not in HELD_OUT_SHAPES)


def draw_front(shape: str, n: int, k: int, seed: int | None = None) -> Points:
    """Return n mutually non-dominated points in [0, 1]^k, to be minimised."""
    if shape not in _DRAW:
        raise ValueError(f"unknown shape {shape!r}; choose from {', '.join(SHAPES)}")
    if n < 1 or k < 2:
        raise ValueError(f"a front needs at least 1 point and 2 objectives, not {n} and {k}")
    return np.ascontiguousarray(_DRAW[shape](np.random.default_rng(seed), n, k))
