"""What a run gives back."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

import hvcompile as hv
from hvcompile.face.results import Estimate, Floats, Integers


@dataclass(frozen=True, eq=False)
class Solutions:
    """Evaluated solutions, one to a row. `violation` is 0 for a feasible one."""

    x: Floats
    f: Floats
    violation: Floats

    def __len__(self) -> int:
        return len(self.x)

    def __getitem__(self, rows: Any) -> Solutions:
        return Solutions(self.x[rows], self.f[rows], self.violation[rows])

    @property
    def failed(self) -> NDArray[np.bool_]:
        """Which have an objective that is NaN or infinite, or a constraint that is NaN."""
        return ~np.isfinite(self.f).all(axis=1) | np.isnan(self.violation)

    @property
    def feasible(self) -> NDArray[np.bool_]:
        """Which were evaluated successfully and meet every constraint."""
        return ~self.failed & (self.violation <= 0)


def joined(parts: Sequence[Solutions]) -> Solutions:
    return Solutions(*(np.concatenate([getattr(p, name) for p in parts]) for name in ("x", "f", "violation")))


class Snapshot(NamedTuple):
    """The objectives of the feasible members after this many evaluations."""

    evaluations: int
    f: Floats


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """The end of a run. Objectives are in the caller's own units and direction."""

    population: Solutions  # every member, oldest first
    ranks: Integers  # of the population, as in Selector.ranks
    history: tuple[Snapshot, ...]  # evenly spaced, and the last is the end of the run
    archive: Solutions | None  # every evaluation in order, if that was asked for
    evaluations: int
    failures: int
    seed: int  # the one that was given, or else drawn
    maximize: tuple[bool, ...]
    ref: Floats | None  # the reference point that selection used last
    exact: bool  # whether every eviction was proven
    repeatable: bool = True  # whether the seed gives this run again, as it does unless it was asynchronous

    @property
    def front(self) -> Solutions:
        """The feasible members that no other dominates, each design once. It is empty if none is feasible."""
        best = self.population[self.population.feasible & (self.ranks == 0)]
        return best[np.sort(np.unique(best.x, axis=0, return_index=True)[1])]

    @property
    def x(self) -> Floats:
        """The variables of `front`."""
        return self.front.x

    @property
    def f(self) -> Floats:
        """The objectives of `front`."""
        return self.front.f

    def convergence(self, ref: ArrayLike | None = None, **options: Any) -> list[Estimate[float]]:
        """The hypervolume of each snapshot, by default against `reference_point` of the final front.

        The options are those of `hypervolume`.
        """
        if ref is None:
            if not len(self.front):
                raise ValueError("no solution is feasible, so there is no front to take a reference from")
            ref = hv.reference_point(self.f, maximize=self.maximize)
        return [hv.hypervolume(then.f, ref, maximize=self.maximize, **options) for then in self.history]

    def __repr__(self) -> str:
        failed = f", of which {self.failures:,} failed" if self.failures else ""
        spent = f"{self.evaluations:,} evaluations{failed}{'' if self.repeatable else '; not repeatable'}"
        return f"<Result: a front of {len(self.front):,} after {spent}>"

    def __setstate__(self, fields: dict[str, Any]) -> None:
        vars(self).update({name: value for name, value in fields.items() if name != "horizon"})


class Horizon:
    """A `Result` that 0.1.0 pickled may hold one of these, under the module name below. Loading drops it."""


sys.modules["hvcompile.optimize.horizon"] = sys.modules[__name__]
