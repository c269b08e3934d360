"""Calling the user's functions: singly, vectorised or on workers."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from hvcompile.face.checks import DOUBLE, as_rows
from hvcompile.face.labels import Labels
from hvcompile.face.results import Floats
from hvcompile.optimize.state import Entry
from hvcompile.parallel import Workers

# The objectives of an evaluation that answered with a single NaN, however many there are.
FAILED = np.empty(0)


@dataclass(frozen=True)
class Evaluator:
    """The user's functions. Each call gets its own copy of x, and what it returns is copied."""

    objective: Callable[[Floats], Any]
    constraints: Callable[[Floats], Any] | bool
    vectorized: bool
    labels: Labels

    def one(self, x: Floats) -> Entry:
        """Evaluates a design with functions that are not vectorised."""
        if self.constraints is False:
            return x, as_objectives(self.objective(x.copy()), self.labels), 0.0
        f, g = self._both(x)
        return x, as_objectives(f, self.labels), as_violation(g)

    def many(self, xs: Sequence[Floats], workers: Workers) -> Iterator[tuple[int, Entry]]:
        """Each row's number and evaluation, as it is ready.

        If a worker's call raises an exception, the other rows are still delivered before it is raised here.
        """
        if workers.serial:
            return enumerate(self._part(xs) if xs else ())
        share = max(1, math.ceil(len(xs) / workers.count)) if self.vectorized else 1
        parts = [xs[start : start + share] for start in range(0, len(xs), share)]
        done = self._stream(parts, workers, per_worker=len(parts))
        return (row for part, entries in done for row in enumerate(entries, part * share))

    def as_completed(self, xs: Iterable[Floats], workers: Workers) -> Iterator[Entry]:
        """Evaluations as they finish. The next of `xs` is taken only when a worker is free."""
        return (entries[0] for _, entries in self._stream(([x] for x in xs), workers, per_worker=1))

    def _stream(
        self, parts: Iterable[Sequence[Floats]], workers: Workers, per_worker: int
    ) -> Iterator[tuple[int, list[Entry]]]:
        for part, (entries, names) in workers.stream(self._task, parts, per_worker):
            if names and names != self.labels.names:  # A worker met the labels before this process did.
                order = self.labels.vector({name: i for i, name in enumerate(names)}, "the objectives")
                entries = [(x, f[order] if len(f) else f, violation) for x, f, violation in entries]
            yield part, entries

    def _task(self, xs: Sequence[Floats]) -> tuple[list[Entry], tuple[str, ...]]:
        return list(self._part(xs)), self.labels.names

    def _part(self, xs: Sequence[Floats]) -> Iterator[Entry]:
        if not self.vectorized:
            return (self.one(x) for x in xs)
        x, n = np.array(xs), len(xs)
        f, g = (self.objective(x), np.zeros(n)) if self.constraints is False else self._both(x)
        what = "what the vectorised objective returned"
        f, g = as_rows(self.labels.table(f, what), what).copy(), _as_numbers(g, "constraints")
        for values, name in ((f, "objective"), (g, "constraints")):
            if values.shape[:1] != (n,):
                raise ValueError(
                    f"the vectorised {name} must return one row for each of the {n} solutions, "
                    f"not shape {values.shape}"
                )
        return zip(xs, f, violation_of(g.reshape(n, -1)).tolist(), strict=True)

    def _both(self, x: Floats) -> tuple[Any, Any]:
        answer = self.objective(x.copy())
        if callable(self.constraints):
            return answer, self.constraints(x.copy())
        if isinstance(answer, float) and not math.isfinite(answer):
            return answer, math.nan
        if not isinstance(answer, tuple | list) or len(answer) != 2:
            raise ValueError(f"the objective must return (objectives, constraints), not {answer!r:.60}")
        return answer[0], answer[1]


def violation_of(g: Floats) -> Any:
    """The sum of the positive constraint values along the last axis; NaN if any is."""
    return np.maximum(g, 0.0).sum(axis=-1)


def as_violation(constraints: Any) -> float:
    return float(violation_of(_as_numbers(constraints, "constraints").ravel()))


def _as_numbers(values: Any, name: str) -> Floats:
    try:
        array = np.array(values)
    except ValueError:  # rows of several lengths
        array = np.array(None)
    if array.dtype is DOUBLE:
        return array
    if array.dtype.kind == "b" and name == "constraints":
        raise ValueError(
            "the constraints must return numbers, at most 0 where they are met, not True or False"
        )
    if array.dtype.kind not in "iufb":
        raise ValueError(f"the {name} must return real numbers, not {values!r:.60}")
    return array.astype(DOUBLE)


def as_objectives(values: Any, labels: Labels) -> Floats:
    """A copy of one design's objectives, or `FAILED`."""
    if type(values) is np.ndarray and values.dtype is DOUBLE:
        f = values.copy()
    else:
        f = _as_numbers(labels.vector(values, "the objectives"), "objective")
    if f.ndim == 1 and len(f) > 1:
        return f
    if f.size == 1 and not np.isfinite(f).any():
        return FAILED
    if f.size > 1 and f.size in f.shape:
        return f.ravel()
    raise ValueError(f"the objective must return a sequence of two or more numbers, not {values!r:.60}")
