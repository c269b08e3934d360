"""Non-dominated sorting, by divide and conquer (Jensen 2003)."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from hvcompile.face.results import Floats, Integers

_LEAF = 320  # Sets this small are compared pair by pair.


def front_ranks(points: Floats) -> Integers:
    """The front of each minimised point, from 0. Duplicates share a front."""
    if not len(points):
        return np.zeros(0, np.int64)
    order = np.lexsort(points.T[::-1])
    ordered = points[order]
    fresh = np.concatenate([[True], (ordered[1:] != ordered[:-1]).any(axis=1)])
    # Places in a stable sort have no ties: a point dominates those that it precedes on every axis.
    places = np.argsort(np.argsort(ordered[fresh].T, axis=1, kind="stable"), axis=1).astype(np.int32)
    ranks = np.zeros(places.shape[1], np.int32)
    _rank_within(places, ranks, 0, len(ranks))
    result = np.empty(len(points), np.int64)
    result[order] = ranks[np.cumsum(fresh) - 1]
    return result


def best_dominator(columns: Floats, row: int) -> int:
    """A row of the first front that is at least as good as this one. `columns` has a row for each axis."""
    no_worse = columns[0] <= columns[0, row]
    for column in columns[1:]:
        no_worse &= column <= column[row]
    rows = no_worse.nonzero()[0]
    return int(rows[np.lexsort(columns[::-1, rows])[0]])


def _precedes(places: NDArray[Any], first: NDArray[Any], second: NDArray[Any]) -> NDArray[np.bool_]:
    """Entry (i, j): `first[j]` precedes `second[i]` on every axis."""
    ahead: NDArray[np.bool_] = places[0, first] < places[0, second, None]
    for axis in places[1:]:
        ahead &= axis[first] < axis[second, None]
    return ahead


def _rank_within(places: NDArray[Any], ranks: NDArray[Any], start: int, stop: int) -> None:
    rows = np.arange(start, stop)
    if len(rows) <= _LEAF:
        ahead, own = _precedes(places, rows, rows), ranks[start:stop]
        for row in np.flatnonzero(ahead.any(axis=1)).tolist():
            own[row] = max(own[row], own[ahead[row]].max() + 1)
        return
    half = len(rows) // 2
    _rank_within(places, ranks, start, start + half)
    _rank_across(places[1:] if len(places) > 1 else places, ranks, rows[:half], rows[half:])
    _rank_within(places, ranks, start + half, stop)


def _rank_across(places: NDArray[Any], ranks: NDArray[Any], done: NDArray[Any], rest: NDArray[Any]) -> None:
    """Ranks each of `rest` behind those of `done` that precede it on all these axes."""
    if not len(done) or not len(rest):
        return
    if len(places) == 1:
        done = done[np.argsort(places[0, done])]
        behind = np.concatenate([[0], np.maximum.accumulate(ranks[done]) + 1])
        ranks[rest] = np.maximum(ranks[rest], behind[np.searchsorted(places[0, done], places[0, rest])])
    elif len(done) * len(rest) <= _LEAF**2:
        ahead = _precedes(places, done, rest)
        hit = ahead.any(axis=1)
        ranks[rest[hit]] = np.maximum(ranks[rest[hit]], (ahead[hit] * (ranks[done] + 1)).max(axis=1))
    else:
        both = places[0, np.concatenate([done, rest])]
        low = both < np.partition(both, len(both) // 2)[len(both) // 2]
        done_low, rest_low = low[: len(done)], low[len(done) :]
        _rank_across(places, ranks, done[done_low], rest[rest_low])
        _rank_across(places, ranks, done[~done_low], rest[~rest_low])
        _rank_across(places[1:], ranks, done[done_low], rest[~rest_low])
