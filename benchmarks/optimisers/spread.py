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
from benchmarks.optimisers.runs import objectives_kept, run_pymoo, share_of_box
from benchmarks.optimisers.study import Record, Study
from benchmarks.versions import shared_interpreter
from hvcompile.adapters.pymoo import HypervolumeSurvival
from hvcompile.face.results import Floats
from hvcompile.optimize import Problem, get_problem
from hvcompile.optimize.problems import INVERTED, NAMES

BUDGET = 1e6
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


def _row(problem: Problem, sides: list[list[Floats]]) -> list[str]:
    """Objectives kept and hypervolume, from each seed's front: ours, and then any of the baseline."""
    fronts = [f for side in sides for f in side]
    # Where some run stays outside the usual box, the reference moves out to the runs' median nadir.
    moved = not all((f < 1.1 * problem.nadir).all(axis=1).any() for f in fronts)
    ref = 1.1 * np.median([f.max(axis=0) for f in fronts], axis=0) if moved else None
    shares = [[share_of_box(f, problem, ref, sampled) for f in side] for side in sides]
    kept = [[objectives_kept(f, problem) for f in side] for side in sides]
    return [
        problem.name.upper() + "*" * moved,
        str(problem.objectives),
        *(f"{min(n)}" if min(n) == max(n) else f"{min(n)}–{max(n)}" for n in kept),
        *(f"{np.mean(each):.4g} ± {np.std(each, ddof=1):.2g}" for each in shares),
        *(_change(shares[0], other) for other in shares[1:]),
    ]


def _change(ours: list[float], theirs: list[float]) -> str:
    """In bold if it is a loss of more than 1%, and more than the baseline's standard deviation."""
    loss, text = np.mean(theirs) - np.mean(ours), f"{np.mean(ours) / np.mean(theirs) - 1:+.1%}"
    return f"**{text}**" if loss > max(0.01 * np.mean(theirs), np.std(theirs, ddof=1)) else text


def spread(study: Study, size: int = 100, evaluations: int = 15_000) -> None:
    seeds = range(1, max(2, study.seeds) + 1)
    tasks = [
        task
        for host, names in PROBLEMS.items()
        for task in product(names, OBJECTIVES, [host], [size], [evaluations], seeds)
    ]
    sides = {"": study.records(final_front, tasks)}
    if study.baseline is not None:
        sides[", baseline"] = study.records(_by_baseline(study.baseline), tasks)
    for host, names in PROBLEMS.items():
        whole = dict.fromkeys(sides, 0)
        rows = []
        for name, k in product(names, OBJECTIVES):
            problem = get_problem(name, k)
            runs = [(name, k, host, size, evaluations, seed) for seed in seeds]
            fronts = {label: [side[run]["f"] for run in runs] for label, side in sides.items()}
            rows.append(_row(problem, [*fronts.values()]))
            for label in sides if name in SPHERES else ():
                whole[label] += sum(objectives_kept(f, problem) == k for f in fronts[label])
        columns = [f"{what}{label}" for what in ("Kept", "Quality") for label in sides]
        header = ["Problem", "Objectives", *columns, *["Change"] * (len(sides) - 1)]
        print_table(f"{host}, {len(seeds)} seeds", header, rows)
        total = len(SPHERES) * len(OBJECTIVES) * len(seeds)
        for label, count in whole.items():
            print(f"\nDTLZ2, DTLZ4 and WFG4–9{label}: {count} of {total} runs kept every objective.")
