"""What the adapters share."""

from __future__ import annotations

import sys
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

import hvcompile as hv
from hvcompile.face.checks import as_options
from hvcompile.face.results import Floats, Integers


def checked(options: dict[str, Any]) -> dict[str, Any]:
    """The keyword options of `select`, refused now and not after the host's first generation."""
    known: dict[str, Any] = {
        "ref": None,
        "model": "default",
        "tolerance": 0.0,
        "budget": "auto",
        "threads": 1,
    }
    for name in options.keys() - known.keys():
        raise ValueError(f"there is no option {name!r}; the options are {', '.join(known)}")
    full = known | options
    as_options(1, False, full["tolerance"], full["budget"], full["threads"])
    hv.load(full["model"])
    return options


def survivors(f: Floats, keep: int, violation: ArrayLike | None, **options: Any) -> Integers:
    """As `select`, but an infinity on the good side is the best value, as it is to the hosts, and no failure.

    Such a point would contribute without bound, so it stays unless another dominates it.
    """
    finite, unbounded = _with_stand_ins(f, options)
    rows = hv.select(finite, keep, violation=violation, **options)
    if not unbounded.any():
        return rows
    best = np.flatnonzero(unbounded & (_ranks(finite, violation, options) == 0))
    best = np.sort(best[np.unique(finite[best], axis=0, return_index=True)[1]])
    if np.isin(best, rows).all():
        return rows
    # A point of the first front has gone, so only such points are left, and violations no longer matter.
    others = np.setdiff1d(rows, best)
    best = best[hv.select(finite[best], keep, **options)]
    return np.union1d(best, others[hv.select(finite[others], keep - len(best), **options)])


def best_first(
    f: Floats, keep: int, violation: ArrayLike | None, **options: Any
) -> tuple[Integers, Integers]:
    """The `survivors`, ordered by rank, and their ranks."""
    rows = survivors(f, keep, violation, **options)
    if not len(rows):
        return rows, rows
    finite, _ = _with_stand_ins(f[rows], options)
    ranks = _ranks(finite, None if violation is None else np.asarray(violation)[rows], options)
    order = np.argsort(ranks, kind="stable")
    return rows[order], ranks[order]


def _with_stand_ins(f: Floats, options: dict[str, Any]) -> tuple[Floats, NDArray[np.bool_]]:
    """The points with each good infinity moved to one range beyond the finite values; and which had one."""
    signs = np.where(options.get("maximize", False), -1.0, 1.0)
    minimised = f * signs
    infinite = minimised == -np.inf
    for column in np.flatnonzero(infinite.any(axis=0)):
        values = minimised[np.isfinite(f[:, column]), column].tolist() or [0.0]
        low, high = min(values), max(values)
        stand_in = low - (high - low or abs(low) or 1.0)
        minimised[infinite[:, column], column] = max(stand_in, -sys.float_info.max)
    return minimised * signs, infinite.any(axis=1)


def _ranks(f: Floats, violation: ArrayLike | None, options: dict[str, Any]) -> Integers:
    members = hv.Selector(len(f), f.shape[1], **options)
    members.push_many(f, violation)
    return members.ranks
