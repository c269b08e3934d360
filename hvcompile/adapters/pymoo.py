"""Hypervolume survival for pymoo."""

from __future__ import annotations

from typing import Any

import numpy as np
from pymoo.core.survival import Survival

from hvcompile.adapters.common import best_first, checked


class HypervolumeSurvival(Survival):
    """For `SMSEMOA(survival=...)`, and the other algorithms that take a survival, except `CTAEA`.

    The options are `ref`, `model`, `tolerance`, `budget` and `threads`, as for `select`.
    """

    def __init__(self, **options: Any) -> None:
        # Infeasible solutions are ranked here, so that they too get a rank and come before failed ones.
        super().__init__(filter_infeasible=False)
        self.options = checked(options)
        self.opt: Any = None  # The best survivors, which NSGA3 and its relatives report as their result.

    def adapt(self) -> None:
        """RVEA asks its survival to rescale its reference directions. There are none here."""

    def _do(self, problem: Any, pop: Any, *args: Any, n_survive: int, **kwargs: Any) -> Any:
        if args:
            raise ValueError(
                "HypervolumeSurvival keeps one population, so it cannot serve CTAEA's two archives"
            )
        members = pop.tolist()
        f = np.array([member.F for member in members], np.float64)
        violation = None
        if problem.has_constraints():
            violation = [0.0 if member.feas else member.CV[0] for member in members]
        rows, ranks = best_first(f, n_survive, violation, **self.options)
        for row, rank in zip(rows.tolist(), ranks.tolist(), strict=True):
            # What the tournaments of NSGA2, SPEA2 and UNSGA3 read. Within a front they go by chance.
            members[row].data.update(rank=rank, crowding=0.0, SPEA_F=rank, niche=0, dist_to_niche=0.0)
        self.opt = pop[rows[ranks == 0]]
        return pop[rows]
