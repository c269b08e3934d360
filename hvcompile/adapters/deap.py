"""Hypervolume selection for DEAP."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

import hvcompile as hv
from hvcompile.adapters.common import best_first, survivors
from hvcompile.face.checks import as_reference
from hvcompile.face.results import Floats

Individual = TypeVar("Individual")


def sel_hypervolume(
    individuals: Sequence[Individual], k: int, ref: ArrayLike | None = None, **options: Any
) -> list[Individual]:
    """In place of `selNSGA2`: the `k` survivors, best front first.

    Directions come from the fitness weights, and `ref` is in the units of `fitness.values`. The other
    options are `model`, `tolerance`, `budget` and `threads`, as for `select`.
    """
    fitnesses = _fitnesses(individuals)
    if not fitnesses:
        return []
    f, violation = _minimised(fitnesses)
    if ref is not None:
        ref = -as_reference(ref, f.shape[1]) * fitnesses[0].weights
    rows, _ = best_first(f, k, violation, ref=ref, **options)
    for fitness in fitnesses:
        fitness.crowding_dist = 0.0  # selTournamentDCD reads it; equal values leave ties to chance.
    return [individuals[row] for row in rows.tolist()]


def hypervolume_indicator(
    front: Sequence[Any], ref: ArrayLike | None = None, *, model: Any = "default", **options: Any
) -> int:
    """For `StrategyMultiObjective(indicator=...)`: the index of the least contributor.

    As in DEAP's own indicator, `ref` is in the units of `-fitness.wvalues`.
    """
    f, violation = _minimised(_fitnesses(front))
    kernel = hv.load(model)
    # The strategy passes its worst values plus 1, so one infinite penalty makes its reference useless.
    if not kernel.takes_reference or (ref is not None and not np.isfinite(ref).all()):
        ref = None
    kept = survivors(f, len(f) - 1, violation, ref=ref, model=kernel, **options)
    return int(np.count_nonzero(kept == np.arange(len(kept))))


def _fitnesses(individuals: Sequence[Any]) -> list[Any]:
    return [individual.fitness for individual in individuals]


def _minimised(fitnesses: list[Any]) -> tuple[Floats, Floats]:
    """Objectives and violations. An infeasible `ConstrainedFitness` has no values, so it gets zeros."""
    rows = [fitness.wvalues for fitness in fitnesses]
    violation = np.zeros(len(rows))
    for row in [row for row, values in enumerate(rows) if not len(values)]:
        broken = getattr(fitnesses[row], "constraint_violation", None)
        violation[row] = 0 if broken is None else sum(broken)
        if violation[row] <= 0:
            raise ValueError(f"individual {row} has not been evaluated")
        rows[row] = (0.0,) * len(fitnesses[row].weights)
    return -np.array(rows, np.float64), violation
