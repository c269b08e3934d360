"""What the adapters share."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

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


def best_first(
    f: Floats, keep: int, violation: ArrayLike | None, **options: Any
) -> tuple[Integers, Integers]:
    """The rows that survive, ordered by rank, and their ranks."""
    rows = hv.select(f, keep, violation=violation, **options)
    if not len(rows):
        return rows, rows
    survivors = hv.Selector(len(rows), f.shape[1], **options)
    survivors.push_many(f[rows], None if violation is None else np.asarray(violation)[rows])
    ranks = survivors.ranks
    order = np.argsort(ranks, kind="stable")
    return rows[order], ranks[order]
