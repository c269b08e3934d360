"""Hypervolume survival for pymoo."""

from __future__ import annotations

from typing import Any

import numpy as np
from pymoo.core.survival import Survival

from hvcompile.adapters.common import best_first, checked


class HypervolumeSurvival(Survival):
    """For `SMSEMOA(survival=...)`, or any algorithm that takes a survival, such as `NSGA2`.

    The options are `ref`, `model`, `tolerance`, `budget` and `threads`, as for `select`.
    """

    def __init__(self, **options: Any) -> None:
        # Infeasible solutions are ranked here, so that they too get a rank and come before failed ones.
        super().__init__(filter_infeasible=False)
        self.options = checked(options)

    def _do(self, problem: Any, pop: Any, *args: Any, n_survive: int, **kwargs: Any) -> Any:
        members = pop.tolist()
        f = np.array([member.F for member in members], np.float64)
        violation = None
        if problem.has_constraints():
            violation = [0.0 if member.feas else member.CV[0] for member in members]
        rows, ranks = best_first(f, n_survive, violation, **self.options)
        for row, rank in zip(rows.tolist(), ranks.tolist(), strict=True):
            # Equal crowding leaves tournaments within a front to chance, as SMS-EMOA has it.
            members[row].data.update(rank=rank, crowding=0.0)
        return pop[rows]
