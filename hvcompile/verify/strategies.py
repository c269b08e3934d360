"""Hypothesis strategies for the inputs on which hypervolume code goes wrong.

Hypothesis chooses the structure of a front, and a seed for its coordinates: drawing a thousand doubles one
by one would cost more than the checks, and would seldom give points that are mutually non-dominated.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np
from hypothesis import strategies as st

from hvcompile import oracle
from hvcompile.oracle import Floats
from hvcompile.verify.trial import Trial

Random = np.random.Generator


def most_points(k: int) -> int:
    """A size that is well past the kernels' closed forms, yet takes the oracle milliseconds."""
    return {1: 40, 2: 120, 3: 90, 4: 64, 5: 48, 6: 40, 7: 34, 8: 30, 9: 26}.get(k, 24 if k <= 12 else 16)


def _measurable(n: int, k: int) -> int:
    """As many of n points as the installed oracle measures quickly."""
    return n if oracle.has_wfg() else min(n, oracle.rational_limit(k))


def _simplex(rng: Random, n: int, k: int) -> Floats:
    return rng.dirichlet(np.ones(k), n)


def _sphere(rng: Random, n: int, k: int) -> Floats:
    return np.sqrt(_simplex(rng, n, k))


def _curve(rng: Random, n: int, k: int) -> Floats:
    along = rng.random((n, 1))
    return np.where(np.arange(k) % 2, along, 1 - along) ** rng.uniform(0.5, 2, k)


def _geometric(rng: Random, n: int, k: int) -> Floats:
    """Boxes whose sides grow and shrink by a fixed ratio, which makes the splitting as deep as it can be."""
    along = rng.permutation(n)[:, None] / max(n, 1)
    return 1 - 1e-3 ** np.where(np.arange(k) % 2, along, 1 - along)


def _permutations(rng: Random, n: int, k: int) -> Floats:
    """Boxes of one volume, so that every choice of pivot is a tie."""
    return rng.permuted(np.tile(np.arange(k) / k, (n, 1)), axis=1)


#: Each gives n points in the unit cube.
_SHAPES: dict[str, Callable[[Random, int, int], Floats]] = {
    "sphere": _sphere,
    "simplex": _simplex,
    "inverted": lambda rng, n, k: 1 - _sphere(rng, n, k),
    "cloud": lambda rng, n, k: rng.random((n, k)),
    "layers": lambda rng, n, k: (_sphere(rng, n, k) + rng.integers(0, 3, (n, 1)) / 2) / 2,
    "curve": _curve,
    "geometric": _geometric,
    "permutations": _permutations,
}
_FLAWS = (
    "ties",
    "duplicates",
    "dominated",
    "neighbours",
    "constant",
    "outlier",
    "on ref",
    "beyond ref",
    "at infinity",
)
_UNITS = ("plain", "plain", "plain", "mixed", "tiny", "huge", "shifted", "opposed")


def _spoil(points: Floats, ref: Floats, flaw: str, rng: Random) -> None:
    """Give a few of the rows one flaw, in place."""
    n, k = points.shape
    count = rng.integers(1, n // 4 + 2)
    rows, others, axes = rng.integers(0, n, count), rng.integers(0, n, count), rng.integers(0, k, count)
    if flaw == "ties":
        points[rows, axes] = points[others, axes]
    elif flaw == "duplicates":
        points[rows] = points[others]
    elif flaw == "dominated":
        points[rows] = points[others] + rng.integers(0, 3, (count, k)) / 32
    elif flaw == "neighbours":
        points[rows] = points[others] + rng.integers(-2, 3, (count, k)) * 1e-12
    elif flaw == "constant":
        points[:, axes[0]] = 0.5
    elif flaw == "outlier":
        points[rows[0], axes[0]] = rng.choice([-1e6, -1e50])
    else:
        points[rows, axes] = ref[axes] + {"on ref": 0.0, "beyond ref": 0.25, "at infinity": np.inf}[flaw]


def _units(units: str, k: int, rng: Random) -> tuple[Floats, Floats]:
    """A scale and an offset for each axis. Every volume stays well inside the range of doubles."""
    scale: Floats = np.ones(k)
    offset: Floats = np.zeros(k)
    if units == "mixed":
        scale *= 10.0 ** (rng.integers(-90, 91, k) // max(k, 10))
        offset = scale * rng.integers(-2, 2, k)
    elif units in ("tiny", "huge"):
        scale *= 10.0 ** ((-120 if units == "tiny" else 150) // k)
    elif units == "opposed":  # partial products overflow, though the whole does not
        scale[: k // 2], scale[k - k // 2 :] = 1e170, 1e-170
        scale = scale[:: rng.choice([1, -1])]
    elif units == "shifted":
        offset = rng.choice([-1e9, 1e6, 1e9], k)
    return scale, offset


def _directed(draw: st.DrawFn, points: Floats, ref: Floats) -> Trial:
    k = len(ref)
    maximize = draw(st.just(False) | st.booleans() | st.tuples(*[st.booleans()] * k))
    trial = Trial(points, ref, maximize)
    return trial.but(points=trial.minimised(points), ref=trial.minimised(ref))


def _random(draw: st.DrawFn) -> Random:
    return np.random.default_rng(list(draw(st.binary(min_size=4, max_size=4))))


@st.composite
def fronts(
    draw: st.DrawFn,
    k: int,
    most: int | None = None,
    least: int = 0,
    flaws: Sequence[str] = _FLAWS,
    units: Sequence[str] = _UNITS,
) -> Trial:
    """Points, a reference and directions: rich in ties, duplicates, dominated points and extreme scales."""
    rng, most = _random(draw), most or _measurable(most_points(k), k)
    small = rng.random() < 0.3 and least <= 8
    n = rng.integers(least, 9) if small else rng.integers(max(least, most // 3), most + 1)
    points = _SHAPES[draw(st.sampled_from(list(_SHAPES)))](rng, int(n), k)
    if levels := draw(st.sampled_from([0, 0, 0, 2, 4, 10, 32])):
        points = np.round(points * levels) / levels
    ref = np.full(k, draw(st.sampled_from([1.1, 1.1, 1.0, 1.25, 2.0, 1000.0])))
    for flaw in sorted(draw(st.sets(st.sampled_from(flaws), max_size=3)) if n else (), key=flaws.index):
        _spoil(points, ref, flaw, rng)
    scale, offset = _units(draw(st.sampled_from(units)), k, rng)
    points = points * scale + offset
    points[(points == 0) & (rng.random(points.shape) < 0.5)] = -0.0
    return _directed(draw, points, ref * scale + offset)


def unreferenced_fronts(k: int) -> st.SearchStrategy[Trial]:
    """Finite points and no reference, for models that measure against their own.

    Scales are not opposed, since a zero range counts as 1 and would then put the volume out of range.
    """
    flaws = ("ties", "duplicates", "dominated", "constant", "beyond ref")
    trials = fronts(k, most=_measurable(30, k), flaws=flaws, units=_UNITS[:-1])
    return trials.map(lambda trial: trial.but(ref=None))


@st.composite
def lattices(draw: st.DrawFn, k: int) -> Trial:
    """A few points with small whole coordinates, on which arithmetic is exact and equal means equal."""
    rng, top = _random(draw), draw(st.integers(1, 6))
    n = int(rng.integers(2, 15 if k <= 6 else 10))
    if draw(st.booleans()):
        points = rng.permuted(np.tile(rng.integers(0, top + 1, k), (n, 1)), axis=1)
    else:
        points = rng.multinomial(top * k // 2 + 1, np.ones(k) / k, n)
    ref = np.full(k, points.max() + draw(st.sampled_from([1.0, 1.0, 0.0, 2.0])))
    return _directed(draw, points.astype(float), ref).but(keep=int(rng.integers(1, n)))


@st.composite
def smooth_fronts(draw: st.DrawFn, k: int, most: int) -> Trial:
    """Fronts without ties, on which rounding seldom changes a decision."""
    rng = _random(draw)
    shape = _SHAPES[draw(st.sampled_from(["sphere", "simplex", "inverted"]))]
    points = shape(rng, int(rng.integers(most // 2, most + 1)), k)
    return _directed(draw, points, np.full(k, draw(st.sampled_from([1.1, 1.5]))))


@st.composite
def large_fronts(draw: st.DrawFn, k: int) -> Trial:
    """Enough work to share among threads, and too much for the oracle."""
    trial = draw(fronts(k, most=8 * most_points(k), least=4 * most_points(k)))
    budgets = [1e5, 3e6, 3e7] + [None] * 2 * (k <= 6)
    return trial.but(budget=draw(st.sampled_from(budgets)), tolerance=draw(st.sampled_from([0.0, 0.0, 0.01])))


@st.composite
def with_limits(draw: st.DrawFn, trials: st.SearchStrategy[Trial]) -> Trial:
    """Add a budget, mostly too small for an exact answer, and a tolerance."""
    trial, rng = draw(trials), _random(draw)
    budget = draw(st.sampled_from(["some", "some", "some", None, None, 1.0, "auto"]))
    if budget == "some":
        budget = float(round(max(trial.points.size, 1) * 10 ** rng.uniform(0, 2.5)))
    tolerances = [0.0, 1e-6, 0.01, 0.1, 0.5, 3.0] if budget is None else [0.0, 0.0, 0.0, 0.05]
    return trial.but(budget=budget, tolerance=float(rng.choice(tolerances)))


@st.composite
def histories(draw: st.DrawFn, trials: st.SearchStrategy[Trial]) -> Trial:
    """Add an order of adds, removes and questions for a `Front`."""
    trial, rng = draw(trials), _random(draw)
    n = len(trial.points)
    lifetime = np.where(rng.random(n) < draw(st.sampled_from([0.4, 0.1, 1.0])), rng.integers(0, n + 1, n), n)
    query = np.where(rng.random(n) < 10 / (n + 1), rng.choice([1, 1, 1, 2, 4, 7], n), 0)
    return trial.but(keep=int(rng.integers(0, n + 1)), lifetime=lifetime * 1.0, query=query * 1.0)


@st.composite
def populations(draw: st.DrawFn, trials: st.SearchStrategy[Trial]) -> Trial:
    """Add a population size, and at times violations, failed evaluations, penalties or no reference."""
    trial, rng = draw(trials), _random(draw)
    points = trial.points.copy()
    n, k = points.shape
    trial = trial.but(points=points, keep=max(1, n - int(rng.integers(0, min(n, 24) + 1))))
    if draw(st.sampled_from([False, False, True])):
        levels = rng.choice([-1.0, 0.5, 0.5, 2.0, 1e-300, np.inf, np.nan], n)
        trial = trial.but(violation=np.where(rng.random(n) < rng.choice([0.15, 0.9]), levels, 0.0))
    if n and draw(st.sampled_from([False, False, True])):
        points[rng.integers(0, n, 3), rng.integers(0, k, 3)] = rng.choice([np.nan, np.inf, -np.inf], 3)
    if n and draw(st.sampled_from([False, False, False, True])):
        # A huge value in place of a failed evaluation, which drags selection's own reference with it.
        penalty = trial.minimised(np.full(k, rng.choice([1e9, 1e30, 1e100, 1e300])))
        points[rng.integers(n)] = np.where(rng.random(k) < rng.choice([0.6, 1.0]), penalty, points[0])
    return trial.but(ref=None) if draw(st.booleans()) else trial


@st.composite
def feature_rows(draw: st.DrawFn, features: int) -> Trial:
    """Rows for `predict`: mostly of ordinary size, with the values at which operators are undefined."""
    rng = _random(draw)
    low, high = draw(st.sampled_from([(0.0, 1.0), (0.0, 10.0), (-2.0, 2.0)]))
    rows = rng.uniform(low, high, (32, features))
    special = rng.random(rows.shape) < draw(st.sampled_from([0.0, 0.05, 0.3]))
    return Trial(np.where(special, rng.choice([0.0, 1.0, -1.0, 0.5, 2.0], rows.shape), rows))
