"""Reduce a failing trial to a few points with short coordinates.

Hypothesis can shrink only the seed of a front, so this works on the points themselves.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator

import numpy as np

from hvcompile.oracle import Floats
from hvcompile.verify.trial import Trial

#: Shrinking stops after this long, with the smallest trial found so far.
SECONDS = 30.0


def shrink(trial: Trial, fails: Callable[[Trial], bool]) -> Trial:
    deadline = time.monotonic() + SECONDS

    def still_fails(candidate: Trial) -> bool:
        return time.monotonic() < deadline and fails(candidate)

    while True:
        before = trial.to_json()
        trial = _drop_rows(trial, still_fails)
        for simplify in (_plain_options, _lower_keep, _short_numbers):
            while (simpler := next(filter(still_fails, simplify(trial)), None)) is not None:
                trial = simpler
        if trial.to_json() == before:
            return trial


def _drop_rows(trial: Trial, fails: Callable[[Trial], bool]) -> Trial:
    """Try leaving out runs of rows, of halving length."""
    run = len(trial.points)
    while run := run // 2:
        start = 0
        while start < len(trial.points):
            fewer = trial.take(np.delete(np.arange(len(trial.points)), slice(start, start + run)))
            keeps = dict.fromkeys([trial.keep, max(1, trial.keep - run)])
            smaller = next(filter(fails, (fewer.but(keep=keep) for keep in keeps)), None)
            trial, start = (trial, start + run) if smaller is None else (smaller, start)
    return trial


def _plain_options(trial: Trial) -> Iterator[Trial]:
    if trial.maximize is not False:
        ref = None if trial.ref is None else trial.minimised(trial.ref)
        yield trial.but(points=trial.minimised(trial.points), ref=ref, maximize=False)
    if trial.tolerance:
        yield trial.but(tolerance=0.0)
    for name in ("budget", "violation", "lifetime", "query"):
        if getattr(trial, name) is not None:
            yield trial.but(**{name: None})


def _lower_keep(trial: Trial) -> Iterator[Trial]:
    yield from (trial.but(keep=keep) for keep in sorted({1, trial.keep // 2}) if 1 <= keep < trial.keep)


def _short_numbers(trial: Trial) -> Iterator[Trial]:
    """Replace each column by its ranks, or failing that round it, so long as that shortens it."""
    table = trial.points if trial.ref is None else np.vstack([trial.points, trial.ref])
    for axis, column in enumerate(table.T):
        ranked = np.where(np.isfinite(column), np.unique(column, return_inverse=True)[1], column)
        rounded = (np.array([float(f"{value:.{digits}g}") for value in column]) for digits in (1, 2, 3, 6))
        for candidate in (ranked, *rounded):
            if _length(candidate) < _length(column):
                changed = table.copy()
                changed[:, axis] = candidate
                ref = None if trial.ref is None else changed[-1]
                yield trial.but(points=changed[: len(trial.points)], ref=ref)


def _length(column: Floats) -> int:
    return len(repr(column.tolist()))
