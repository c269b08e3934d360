"""Slow, plain answers to check the kernels against. They share no code with them.

Every objective is minimised. `hypervolume` and `contributions` are pygmo's WFG (While, Bradstreet and
Barone 2012), good to about 1e-9 of the total. The `rational_` pair makes no rounding error at all, and
needs no pygmo.
"""

from __future__ import annotations

import importlib.util
import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

#: Contributions this close to the least, relatively, count as equal to it.
TIE = 1e-12


def hypervolume(points: ArrayLike, ref: ArrayLike) -> float:
    """The volume that the points dominate below `ref`."""
    inside, corner, _ = _inside(points, ref)
    if len(inside) == 0 or len(corner) == 1:
        return float(rational_hypervolume(inside, corner))
    pygmo = _pygmo()
    inside, corner, exponent = _rescaled(inside, corner)
    return math.ldexp(pygmo.hypervolume(inside).compute(corner, pygmo.hvwfg()), exponent)


def contributions(points: ArrayLike, ref: ArrayLike) -> Floats:
    """What the hypervolume loses without each row, with duplicates and dominated points counted."""
    inside, corner, mask = _inside(points, ref)
    result = np.zeros(len(mask))
    if len(inside) < 2 or len(corner) == 1:
        result[mask] = [float(part) for part in rational_contributions(inside, corner)]
        return result
    pygmo = _pygmo()
    inside, corner, exponent = _rescaled(inside, corner)
    # pygmo's other algorithms are wrong on ties or dominated points.
    parts = pygmo.hypervolume(inside).contributions(corner, pygmo.hvwfg())
    result[mask] = np.ldexp(np.maximum(parts, 0.0), exponent)
    return result


def rational_hypervolume(points: ArrayLike, ref: ArrayLike) -> Fraction:
    """The hypervolume of the doubles as given, without rounding. For small sets."""
    boxes, unit = _integer_boxes(*_inside(points, ref)[:2])
    return _union(boxes) * unit


def rational_contributions(points: ArrayLike, ref: ArrayLike) -> list[Fraction]:
    """Each row's contribution, without rounding. For small sets."""
    inside, corner, mask = _inside(points, ref)
    boxes, unit = _integer_boxes(inside, corner)
    parts = (_exclusive(box, boxes[:row] + boxes[row + 1 :]) * unit for row, box in enumerate(boxes))
    return [next(parts) if counts else Fraction(0) for counts in mask]


def rational_limit(k: int) -> int:
    """The most points whose rational contributions take a few milliseconds."""
    return {1: 40, 2: 40, 3: 28, 4: 20, 5: 16}.get(k, 12 if k <= 10 else 8)


def has_wfg() -> bool:
    """Whether pygmo is installed."""
    return importlib.util.find_spec("pygmo") is not None


def is_rational(n: int, k: int) -> bool:
    """Whether a set of this size is measured without rounding: if that is quick, or is the only way."""
    return n <= rational_limit(k) or not has_wfg()


def contribution_intervals(points: ArrayLike, ref: ArrayLike) -> tuple[Floats, Floats]:
    """The least and greatest values that a correct computation in doubles may give for each row."""
    if is_rational(len(np.asarray(points)), np.size(ref)):
        parts = np.array([float(part) for part in rational_contributions(points, ref)])
        return parts * (1 - 1e-9), parts * (1 + 1e-9)
    parts, slack = contributions(points, ref), 1e-9 * hypervolume(points, ref)
    return np.maximum(parts - slack, 0.0), parts + slack


def ranks(points: ArrayLike, violation: ArrayLike | None = None) -> Indices:
    """Non-dominated fronts from 0, then a rank to each distinct violation, then one for all failures."""
    rows = np.asarray(points, dtype=float)
    excess, failed = _excess(rows, violation)
    result = np.zeros(len(rows), dtype=np.intp)
    left, rank = np.flatnonzero(~failed & (excess == 0)), 0
    while len(left):
        no_worse = (rows[left, None] <= rows[None, left]).all(axis=2)
        dominated = (no_worse & ~no_worse.T).any(axis=0)
        result[left[~dominated]] = rank
        left, rank = left[dominated], rank + 1
    for level in np.unique(excess[~failed & (excess > 0)]):
        result[excess == level] = rank
        rank += 1
    result[failed] = rank
    return result


def selection_reference(points: ArrayLike, size: int, violation: ArrayLike | None = None) -> Floats | None:
    """The reference that selection sets for a population of `size`; None if no point is feasible.

    It lies beyond the nadir by max(0.1, 1/H) of each range (Ishibuchi et al. 2018).
    """
    rows = np.asarray(points, dtype=float)
    excess, failed = _excess(rows, violation)
    rows = rows[~failed & (excess == 0)]
    if len(rows) == 0:
        return None
    k, divisions = rows.shape[1], 1
    while divisions < 10 and math.comb(divisions + k, k - 1) <= size:
        divisions += 1
    span = np.ptp(rows, axis=0)
    return rows.max(axis=0) + np.where(span > 0, span, 1.0) / divisions


def precedence(
    points: ArrayLike, ref: ArrayLike | None, size: int, violation: ArrayLike | None = None
) -> Floats:
    """Within a front, rows with a higher precedence go first. Contributions decide only among those with 0.

    With a given `ref`, a row that does not dominate it has 1 or more, rising with its distance from doing
    so. With an automatic one (None), from 6 objectives and for a `size` above their number, the first
    front's point that is nearest in angle to each axis has -1, if any point is within 45° of an axis,
    and none within 0.05 of the inner half of this one.
    """
    rows = np.asarray(points, dtype=float)
    excess, failed = _excess(rows, violation)
    rank, result = np.where(failed | (excess > 0), -1, ranks(rows, violation)), np.zeros(len(rows))
    if ref is not None:
        corner = np.asarray(ref, dtype=float)
        for level in range(rank.max(initial=-1) + 1):
            front = rows[rank == level]
            scaled = _scaled(np.vstack([front, corner]), corner)[:-1]
            distance = np.maximum(scaled, 0).cumsum(axis=1)[:, -1]
            order = np.unique(distance, return_inverse=True)[1]
            result[rank == level] = np.where((front < corner).all(axis=1), 0, 1 + order)
    elif 6 <= rows.shape[1] < size and len(first := np.flatnonzero(rank == 0)):
        squares = _scaled(rows[first], rows[first].min(axis=0)) ** 2
        by_axis = (squares / np.maximum(squares.sum(axis=1, keepdims=True), 1e-300)).T
        for axis, cosines in enumerate(by_axis):
            gaps = np.delete(squares[squares[:, axis] < 0.5**2 * (1 - TIE)], axis, axis=1).sum(axis=1)
            if (gaps >= 0.05**2 * (1 - TIE)).all() and cosines.any() and by_axis.max() >= 0.5 * (1 - TIE):
                result[first[np.argmax(cosines >= cosines.max() * (1 - TIE))]] = -1
    return result


def evictable(
    points: ArrayLike,
    ref: ArrayLike | None,
    violation: ArrayLike | None = None,
    tolerance: float = 0.0,
    order: Floats | None = None,
) -> Indices:
    """The rows that SMS-EMOA may evict next, given that rounding can reorder near-equal contributions.

    `ref` is needed only if every point is feasible and finite. `order` is the rows' `precedence`, by default
    that for a given `ref`.
    """
    rows, worst, open_to = _worst_front(points, ref, violation, order)
    if open_to.sum() == 1:
        return worst[open_to]
    if is_rational(len(worst), rows.shape[1]):
        parts = np.array(rational_contributions(rows[worst], np.asarray(ref)))
        return worst[open_to & (parts <= parts[open_to].min() * Fraction((1 + 2e-9) * (1 + tolerance)))]
    low, high = contribution_intervals(*_rescaled(rows[worst], np.asarray(ref, dtype=float))[:2])
    return worst[open_to & (low <= high[open_to].min() * (1 + tolerance))]


def evict(
    points: ArrayLike, ref: ArrayLike | None, violation: ArrayLike | None = None, order: Floats | None = None
) -> int:
    """The one row that SMS-EMOA's rule evicts, in rational arithmetic: among equals, the last."""
    rows, worst, open_to = _worst_front(points, ref, violation, order)
    if open_to.sum() > 1:
        parts = np.array(rational_contributions(rows[worst], np.asarray(ref)))
        open_to &= parts <= parts[open_to].min() * (1 + Fraction(TIE))
    return int(worst[open_to][-1])


def _worst_front(
    points: ArrayLike, ref: ArrayLike | None, violation: ArrayLike | None, order: Floats | None
) -> tuple[Floats, Indices, NDArray[np.bool_]]:
    """The points, the rows of the last rank, and which of those the contributions choose among."""
    rows = np.asarray(points, dtype=float)
    excess, failed = _excess(rows, violation)
    rank = ranks(rows, violation)
    worst = np.flatnonzero(rank == rank.max())
    if failed.any() or excess.any():
        return rows, worst, worst == worst[-1]
    order = (precedence(rows, ref, 0) if order is None else order)[worst]
    first = order == order.max()
    return rows, worst, worst == worst[first][-1] if order.max() > 0 else first


def _scaled(rows: Floats, origin: Floats) -> Floats:
    """The rows' offsets from `origin`, as shares of their ranges. Halving keeps differences finite."""
    return (rows / 2 - origin / 2) / np.maximum(np.ptp(rows / 2, axis=0), np.finfo(float).tiny)


def _excess(rows: Floats, violation: ArrayLike | None) -> tuple[Floats, NDArray[np.bool_]]:
    """Each row's violation above zero, and whether its evaluation failed."""
    given = np.zeros(len(rows)) if violation is None else np.asarray(violation, dtype=float)
    return np.where(given > 0, given, 0.0), np.isnan(given) | ~np.isfinite(rows).all(axis=1)


def _inside(points: ArrayLike, ref: ArrayLike) -> tuple[Floats, Floats, NDArray[np.bool_]]:
    """The points that strictly dominate `ref`, `ref` itself, and which rows those are."""
    corner = np.asarray(ref, dtype=float)
    rows = np.asarray(points, dtype=float)
    if rows.size == 0:
        rows = rows.reshape(0, corner.size)
    if corner.ndim != 1 or rows.shape[1:] != corner.shape or not np.isfinite(corner).all():
        raise ValueError(f"points of shape {rows.shape} need a finite reference with one value per column")
    bad = np.flatnonzero(~(rows > -np.inf).all(axis=1))
    if len(bad):
        raise ValueError(f"row {bad[0]} has a NaN or minus infinity")
    mask = np.asarray((rows < corner).all(axis=1))
    return rows[mask], corner, mask


def _rescaled(rows: Floats, corner: Floats) -> tuple[Floats, Floats, int]:
    """Bring each range near 1 by a power of two, which is exact, so that no partial product overflows."""
    exponents = np.frexp(corner - rows.min(axis=0))[1]
    return np.ldexp(rows, -exponents), np.ldexp(corner, -exponents), int(exponents.sum())


def _integer_boxes(rows: Floats, corner: Floats) -> tuple[list[tuple[int, ...]], Fraction]:
    """Each point's box as whole side lengths, and the volume of the unit that they count."""
    columns, unit = [], Fraction(1)
    for values, end in zip(rows.T.tolist(), corner.tolist(), strict=True):
        ratios = [value.as_integer_ratio() for value in (*values, end)]
        scale = max(denominator for _, denominator in ratios)
        *whole, whole_end = (numerator * (scale // denominator) for numerator, denominator in ratios)
        columns.append([whole_end - value for value in whole])
        unit /= scale
    return list(zip(*columns, strict=True)), unit


def _union(boxes: Sequence[tuple[int, ...]]) -> int:
    """The volume of a union of boxes that share a corner."""
    kept: list[tuple[int, ...]] = []
    for box in sorted(set(boxes), reverse=True):
        if not any(all(map(int.__le__, box, other)) for other in kept):
            kept.append(box)
    return sum(_exclusive(box, kept[:row]) for row, box in enumerate(kept))


def _exclusive(box: tuple[int, ...], others: Sequence[tuple[int, ...]]) -> int:
    return math.prod(box) - _union([tuple(map(min, box, other)) for other in others])


def _pygmo() -> Any:
    try:
        import pygmo
    except ImportError as error:
        raise ImportError(
            "exact WFG needs pygmo: `pip install pygmo` on Linux, or `conda install -c conda-forge pygmo`",
            name="pygmo",
        ) from error
    return pygmo
