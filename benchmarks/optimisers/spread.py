"""Whether fronts keep every objective, and their hypervolume beside that of another version."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import moocore
import numpy as np
from pymoo.algorithms.moo.sms import SMSEMOA

import hvcompile as hv
from benchmarks.markdown import print_table
from benchmarks.optimisers.runs import FAR, NEAR, objectives_kept, run_pymoo, scoring_nadir, share_of_box
from benchmarks.optimisers.study import Record, Study
from benchmarks.versions import shared_interpreter
from hvcompile.adapters.pymoo import HypervolumeSurvival
from hvcompile.face.results import Floats
from hvcompile.optimize import Problem, get_problem
from hvcompile.optimize.problems import INVERTED, NAMES

SIZE, EVALUATIONS, BUDGET = 100, 15_000, 1e6
MORE = 4  # times the seeds, where the first show a loss: among so many cases, chance gives a few
OBJECTIVES = (6, 8, 10, 15)
SPHERES = ("dtlz2", "dtlz4", "wfg4", "wfg5", "wfg6", "wfg7", "wfg8", "wfg9")
PROBLEMS = {"sms_emoa": (*NAMES, *INVERTED), "pymoo": SPHERES}

# Scoring by sampling owes nothing to the kernel that did the selecting.
sampled = partial(moocore.hv_approx, nsamples=1 << 16)


def _optimise(problem: Problem, host: str, size: int, evaluations: int, seed: int) -> Floats:
    if host == "pymoo":
        algorithm = SMSEMOA(pop_size=size, survival=HypervolumeSurvival(budget=BUDGET))
        return run_pymoo(problem, algorithm, evaluations, seed)
    return hv.sms_emoa(problem, problem.lower, problem.upper, size, evaluations, seed, budget=BUDGET).f


def final_front(name: str, objectives: int, *run: Any) -> Record:
    return {"f": _optimise(get_problem(name, objectives), *run)}


def _by_baseline(python: Path) -> Callable[..., Record]:
    def baseline_front(name: str, objectives: int, *run: Any) -> Record:
        return {"f": shared_interpreter(python)(_optimise, get_problem(name, objectives), *run)}

    return baseline_front


def _qualities(
    problem: Problem, sides: list[list[Floats]], nadirs: float = NEAR
) -> tuple[list[list[float]], bool]:
    """Each front's hypervolume, and whether the reference had to move out to the runs' median nadir."""
    nadir, moved = scoring_nadir(problem, [f for side in sides for f in side])
    return [[share_of_box(f, problem, nadirs * nadir, sampled) for f in side] for side in sides], moved


def _change(ours: list[float], theirs: list[float]) -> tuple[str, bool]:
    """And whether it is a loss of more than 1%, and of more than the baseline's standard deviation."""
    lost = np.mean(theirs) - np.mean(ours) > max(0.01 * np.mean(theirs), np.std(theirs, ddof=1))
    text = f"{np.mean(ours) / np.mean(theirs) - 1:+.1%}"
    return f"**{text}**" if lost else text, bool(lost)


def spread(study: Study) -> None:
    versions = [final_front, *([_by_baseline(study.baseline)] if study.baseline else [])]
    labels, seeds = ["", ", baseline"][: len(versions)], max(2, study.seeds)

    def fronts(name: str, k: int, host: str, count: int) -> list[list[Floats]]:
        tasks = [(name, k, host, SIZE, EVALUATIONS, seed) for seed in range(1, count + 1)]
        return [[record["f"] for record in study.records(each, tasks).values()] for each in versions]

    for host, names in PROBLEMS.items():
        rows, whole = [], np.zeros(len(versions), int)
        for each in versions:  # All at once, which keeps the workers busy.
            study.records(
                each, product(names, OBJECTIVES, [host], [SIZE], [EVALUATIONS], range(1, seeds + 1))
            )
        for name, k in product(names, OBJECTIVES):
            problem, sides = get_problem(name, k), fronts(name, k, host, seeds)
            kept = np.array([[objectives_kept(f, problem) for f in side] for side in sides])
            whole += (kept == k).sum(axis=1) * (name in SPHERES)
            shares, moved = _qualities(problem, sides)
            row = [name.upper() + "*" * moved, str(k)]
            row += [f"{min(n)}" if min(n) == max(n) else f"{min(n)}–{max(n)}" for n in kept]
            row += [f"{np.mean(each):.4g} ± {np.std(each, ddof=1):.2g}" for each in shares]
            if study.baseline:
                change, lost = _change(*shares)
                more = fronts(name, k, host, MORE * seeds) if lost else None
                again = (
                    _change(*_qualities(problem, more, ref)[0])[0] if more else "" for ref in (NEAR, FAR)
                )
                row += [change, *again]
            rows.append(row)
        header = [f"{what}{label}" for what in ("Kept", "Quality") for label in labels]
        header += ["Change", f"With {MORE * seeds} seeds", "And far"] * bool(study.baseline)
        print_table(f"{host}, {seeds} seeds", ["Problem", "Objectives", *header], rows)
        total = len(SPHERES) * len(OBJECTIVES) * seeds
        for label, count in zip(labels, whole, strict=True):
            print(f"\nDTLZ2, DTLZ4 and WFG4–9{label}: {count} of {total} runs kept every objective.")
