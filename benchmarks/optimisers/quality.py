"""How good the final fronts are, beside pymoo's and beside exact selection."""

from __future__ import annotations

from typing import Any

import moocore
import numpy as np
from pymoo.algorithms.moo.nsga3 import NSGA3
from pymoo.util.ref_dirs import get_reference_directions

import hvcompile as hv
from benchmarks.markdown import print_table
from benchmarks.optimisers.runs import objectives_kept, our_run, pymoo_sms_emoa, run_pymoo, share_of_box
from benchmarks.optimisers.study import Record, Study
from hvcompile import oracle
from hvcompile.face.results import Floats
from hvcompile.optimize import Problem, Run, get_problem
from hvcompile.optimize.problems import NAMES

EVALUATIONS = 20_000
NOISY_SEEDS = 10  # Runs at 3 objectives are cheap, and some problems vary much between seeds.


def _spread(values: list[float]) -> str:
    return f"{np.mean(values):.4f}" + (f" ± {np.std(values, ddof=1):.4f}" if len(values) > 1 else "")


def _kept(fronts: list[Floats], problem: Problem) -> str:
    return f"{np.mean([objectives_kept(f, problem) for f in fronts]):.3g}"


def three(study: Study) -> None:
    """Our own reference point and operators against pymoo's SMS-EMOA."""
    seeds = range(1, max(study.seeds, NOISY_SEEDS) + 1)
    tasks = [(name, 3, 100, EVALUATIONS, seed) for name in NAMES for seed in seeds]
    sides = [study.records(function, tasks) for function in (our_run, pymoo_sms_emoa)]
    rows = []
    for name in NAMES:
        problem = get_problem(name, 3)
        # Neither side comes near DTLZ3's front on this budget.
        ref = (20 if name == "dtlz3" else 1.1) * problem.nadir
        shares = [
            [share_of_box(side[task]["f"], problem, ref) for task in tasks if task[0] == name]
            for side in sides
        ]
        rows.append([name.upper(), *map(_spread, shares), f"{np.mean(shares[0]) - np.mean(shares[1]):+.4f}"])
    print_table(f"3 objectives, {len(seeds)} seeds", ["Problem", "hvcompile", "pymoo", "Difference"], rows)


def eight(study: Study) -> None:
    """The automatic budget against none."""
    seeds = range(1, study.seeds + 1)
    tasks = [(name, 8, 100, EVALUATIONS, seed) for seed in seeds for name in NAMES]
    default = study.records(our_run, tasks)
    exact = study.records(our_run, [(*task, None) for task in tasks if not default[task]["exact"]])
    rows, ratios = [], []
    for name in NAMES:
        problem, own = get_problem(name, 8), [task for task in tasks if task[0] == name]
        pairs = [(default[task]["f"], exact.get((*task, None), default[task])["f"]) for task in own]
        # Where exact selection stays outside the usual box, the reference moves out to its fronts.
        moved = not all(share_of_box(f, problem) for _, f in pairs)
        ref = hv.reference_point(*(f for _, f in pairs)) if moved else None
        ours, best = np.mean([[share_of_box(f, problem, ref) for f in pair] for pair in pairs], axis=0)
        ratios.append(ours / best)
        same = sum(np.array_equal(*pair) for pair in pairs)
        kept = _kept([f for f, _ in pairs], problem)
        rows.append([name.upper() + "*" * moved, f"{ratios[-1]:.4f}", f"{same} of {len(own)}", kept])
    rows.append(["**Mean**", f"{np.mean(ratios):.4f}", "", ""])
    print_table(
        f"8 objectives, {study.seeds} seeds", ["Problem", "Default / exact", "Identical fronts", "Kept"], rows
    )


def audited_run(name: str, objectives: int, seed: int) -> Record:
    """Repeats every 50th eviction with no budget, where no point dominates another and the choice is hard."""
    problem = get_problem(name, objectives)
    before: list[Any] = []
    verdicts = []

    def audit(run: Run) -> None:
        if before:
            ids, points = before
            ids, points = np.append(ids, run.evaluations - 1), np.vstack([points, run.offspring])
            before.clear()
            if moocore.is_nondominated(points).all():
                may_go = oracle.precedence(points, None, 100) == 0
                exact = hv.contributions(points, run.selector.ref, budget=None).value
                verdicts.append(exact[ids == run.evicted][0] <= exact[may_go].min() * (1 + oracle.TIE))
        elif run.evaluations >= 100 and run.evaluations % 50 == 0:
            before.extend([run.selector.ids, run.selector.points])

    result = hv.sms_emoa(problem, problem.lower, problem.upper, 100, EVALUATIONS // 2, seed, callback=audit)
    return {"right": sum(verdicts), "audited": len(verdicts), "kept": objectives_kept(result.f, problem)}


def ten(study: Study) -> None:
    records = study.records(audited_run, [(name, 10, 1) for name in NAMES])
    counts = {name.upper(): (record["right"], record["audited"]) for (name, *_), record in records.items()}
    counts["**All**"] = tuple(np.sum([*counts.values()], axis=0))
    kept = [*(record["kept"] for record in records.values()), ""]
    rows = [
        [name, audited, f"{right / audited:.1%}", n]
        for (name, (right, audited)), n in zip(counts.items(), kept, strict=True)
    ]
    print_table(
        "10 objectives, one seed", ["Problem", "Evictions audited", "True least contributor", "Kept"], rows
    )


def pymoo_nsga3(name: str, objectives: int, size: int, evaluations: int, seed: int) -> Record:
    """With the two layers of directions that Deb and Jain (2014) give for 15 objectives."""
    layers = [
        get_reference_directions("das-dennis", objectives, n_partitions=p, scaling=p / 2) for p in (2, 1)
    ]
    algorithm = NSGA3(get_reference_directions("multi-layer", *layers), pop_size=size)
    return {"f": run_pymoo(get_problem(name, objectives), algorithm, evaluations, seed)}


def fifteen(study: Study) -> None:
    """Scored by moocore's sampling, which owes nothing to the model that did the selecting."""
    tasks = [(name, 15, 135, 100 * 135, seed) for seed in range(1, study.seeds + 1) for name in NAMES]
    sides = [study.records(function, tasks) for function in (our_run, pymoo_nsga3)]
    rows = []
    for name in NAMES:
        problem = get_problem(name, 15)
        fronts = [[side[task]["f"] for task in tasks if task[0] == name] for side in sides]
        # Where neither side enters the usual box, the reference moves out to their joint front.
        moved = not any((f < 1.1 * problem.nadir).all(axis=1).any() for side in fronts for f in side)
        ref = hv.reference_point(*fronts[0], *fronts[1], nondominated=True) if moved else None
        shares = [[share_of_box(f, problem, ref, moocore.hv_approx) for f in side] for side in fronts]
        rows.append(
            [name.upper() + "*" * moved, *map(_spread, shares), *(_kept(side, problem) for side in fronts)]
        )
    print_table(
        f"15 objectives, {study.seeds} seeds",
        ["Problem", "hvcompile", "NSGA-III", "Kept, hvcompile", "Kept, NSGA-III"],
        rows,
    )
