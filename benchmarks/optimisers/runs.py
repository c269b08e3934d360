"""One run of ours or of pymoo's on a test problem, and how fronts are scored."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import moocore
import numpy as np
from pymoo.algorithms.moo.sms import SMSEMOA
from pymoo.core.problem import Problem as PymooProblem
from pymoo.optimize import minimize

import hvcompile as hv
from benchmarks.optimisers.study import Record
from hvcompile.face.results import Floats
from hvcompile.optimize import Problem, get_problem

NEAR, FAR = 1.1, 2.0  # references, as multiples of the nadir


class ForPymoo(PymooProblem):
    """Our problem, so that both sides get the same function. pymoo calls it vectorised."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(
            n_var=problem.variables, n_obj=problem.objectives, xl=problem.lower, xu=problem.upper
        )
        self.function = problem

    def _evaluate(self, x: Floats, out: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        out["F"] = self.function(x)


def run_pymoo(problem: Problem, algorithm: Any, evaluations: int, seed: int) -> Floats:
    """The objectives of the final population."""
    return minimize(ForPymoo(problem), algorithm, ("n_eval", evaluations), seed=seed).pop.get("F")


def share_of_box(
    f: Floats, problem: Problem, ref: Floats | None = None, measure: Any = moocore.hypervolume
) -> float:
    """Hypervolume by moocore, over that of the ideal point. `ref` defaults to 1.1 × the nadir."""
    ref = NEAR * problem.nadir if ref is None else ref
    inside = ((f - problem.ideal) / (ref - problem.ideal))[(f < ref).all(axis=1)]
    return float(measure(inside, ref=np.ones(problem.objectives))) if len(inside) else 0.0


def scoring_nadir(problem: Problem, fronts: Sequence[Floats]) -> tuple[Floats, bool]:
    """The nadir, and whether it moved to the fronts' median, since one stays outside the near reference."""
    moved = not all((f < NEAR * problem.nadir).all(axis=1).any() for f in fronts)
    return np.median([f.max(axis=0) for f in fronts], axis=0) if moved else problem.nadir, moved


def objectives_kept(f: Floats, problem: Problem) -> int:
    """On how many objectives the front's range is above half the true one."""
    return int(np.count_nonzero(np.ptp(f, axis=0) > (problem.nadir - problem.ideal) / 2))


def our_run(
    name: str, objectives: int, size: int, evaluations: int, seed: int, budget: Any = "auto"
) -> Record:
    problem = get_problem(name, objectives)
    result = hv.sms_emoa(problem, problem.lower, problem.upper, size, evaluations, seed, budget=budget)
    return {"f": result.f, "exact": result.exact}


def pymoo_sms_emoa(name: str, objectives: int, size: int, evaluations: int, seed: int) -> Record:
    return {"f": run_pymoo(get_problem(name, objectives), SMSEMOA(pop_size=size), evaluations, seed)}
