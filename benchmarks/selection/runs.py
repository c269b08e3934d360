"""The problems, the models that differ in their `uncovered` formula, and how runs are made and scored."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

import hvcompile as hv
from benchmarks.optimisers.runs import FAR, NEAR, scoring_nadir
from benchmarks.optimisers.study import Record
from hvcompile.face.results import Floats
from hvcompile.model import Model, load_model
from hvcompile.optimize import Run, get_problem
from hvcompile.optimize.problems import INVERTED, NAMES
from recipes.uncovered_formula import PROBLEMS as TRAINED

SIZE, EARLY, EVALUATIONS = 100, 5_000, 15_000
FIRST_SEED = 101  # Training and tuning used the seeds below 10.
PROBLEMS = (*NAMES, *INVERTED)
HELD_OUT = tuple(name for name in PROBLEMS if name not in TRAINED)
FORMULAS = {"evolved": None, "plain": "log_walls", "rays": "log_rays"}


def model_with(formula: str) -> Model:
    default, expr = load_model("default"), FORMULAS[formula]
    return default if expr is None else default.with_formula("uncovered", expr)


def run(name: str, objectives: int, seed: int, formula: str, budget: Any) -> Record:
    """The final front, and the population after EARLY evaluations."""
    problem, record = get_problem(name, objectives), {}

    def watch(run: Run) -> None:
        if run.evaluations == EARLY:
            record["early"] = run.selector.points

    arguments = problem, problem.lower, problem.upper, SIZE, EVALUATIONS, seed
    record["f"] = hv.sms_emoa(*arguments, model=model_with(formula), budget=budget, callback=watch).f
    return record


def shares(name: str, sides: Sequence[Sequence[Floats]]) -> Floats:
    """By side and run, the hypervolume over the first side's mean, at the reference that is worse for a side.

    The references are 1.1 and 2 times the true nadir. If a run of the first side stays outside the near
    one, the median of that side's nadirs takes the true one's place.
    """
    nadir, _ = scoring_nadir(get_problem(name, sides[0][0].shape[1]), sides[0])
    volumes = np.array(
        [
            [[hv.hypervolume(f / nadir, ref, budget=5e7).value for f in side] for ref in (NEAR, FAR)]
            for side in sides
        ]
    )
    volumes /= volumes[0].mean(axis=1, keepdims=True)
    return volumes[np.arange(len(sides)), volumes.mean(axis=2).argmin(axis=1)]
