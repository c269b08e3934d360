"""Tables 7 and 8, and the convergence figures: what each way of selecting does to a whole run."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

import hvcompile as hv
from benchmarks.markdown import print_table
from benchmarks.optimisers.runs import share_of_box
from benchmarks.optimisers.study import Record, Study, Task
from benchmarks.paper.chance import ChanceKernel
from hvcompile.face.results import Floats
from hvcompile.optimize import Result, get_problem
from hvcompile.optimize.problems import NAMES
from hvcompile.plotting import COLOURS, figure

SIZE, GENERATIONS = 300, 120
OBJECTIVES = (3, 4, 5)
SUITES = {suite: [name for name in NAMES if name.startswith(suite.lower())] for suite in ("DTLZ", "WFG")}

# The paper's Tables 7 and 8, at 3, 4 and 5 objectives.
PRINTED = {
    "dtlz1": (0.9999, 1.0000, 1.0000),
    "dtlz2": (0.9920, 0.9950, 0.9839),
    "dtlz3": (0.9999, 1.0000, 1.0000),
    "dtlz4": (1.0019, 0.9637, 0.9755),
    "dtlz5": (1.0012, 0.9772, 0.9941),
    "dtlz6": (0.9989, 0.9076, 0.8675),
    "dtlz7": (0.9974, 0.9954, 0.9816),
    "wfg1": (0.9556, 0.9654, 0.8261),
    "wfg2": (1.0027, 0.9951, 0.9845),
    "wfg3": (0.9984, 0.9698, 0.8623),
    "wfg4": (0.9897, 0.9037, 0.8152),
    "wfg5": (0.9746, 0.9251, 0.8113),
    "wfg6": (0.9846, 0.9129, 0.7772),
    "wfg7": (0.9808, 0.8629, 0.7552),
    "wfg8": (0.9695, 0.8445, 0.7597),
    "wfg9": (0.9743, 0.9244, 0.8081),
}


def optimise(
    selection: str, name: str, objectives: int, seed: int, size: int = SIZE, generations: int = GENERATIONS
) -> Result:
    """The paper's run, with one of the four selections."""
    options: dict[str, Any] = {
        "budget": None if selection == "exact" else "auto",
        "model": {"published": f"paper_k{objectives}", "random": ChanceKernel(seed)}.get(
            selection, "default"
        ),
    }
    problem = get_problem(name, objectives)
    return hv.sms_emoa(problem, problem.lower, problem.upper, size, generations * size, seed, **options)


def selection_run(selection: str, name: str, objectives: int, seed: int) -> Record:
    result, problem = optimise(selection, name, objectives, seed), get_problem(name, objectives)
    box = np.prod(1.1 * problem.nadir - problem.ideal)
    return {
        "f": result.f,
        "proven": result.exact,
        "evaluations": [then.evaluations for then in result.history],
        "curve": [each.value / box for each in result.convergence(1.1 * problem.nadir, budget=None)],
    }


def _records(study: Study) -> dict[Task, Record]:
    cases = [(name, k, seed) for seed in range(1, study.seeds + 1) for k in OBJECTIVES for name in NAMES]
    # A run whose evictions were all proven is an exact run. The first seed checks that all the same.
    tasks = [(s, *case) for case in cases for s in ("default", "exact")[: 2 if case[2] == 1 else 1]]
    records = study.records(
        selection_run, tasks + [(s, *case) for case in cases for s in ("published", "random")]
    )
    unproven = [("exact", *case) for case in cases if not records[("default", *case)]["proven"]]
    records |= study.records(selection_run, unproven)
    both = [case for case in cases if ("exact", *case) in records]
    same = sum(
        np.array_equal(records[("exact", *case)]["f"], records[("default", *case)]["f"]) for case in both
    )
    print(f"\nThe default proved every eviction in {len(cases) - len(unproven)} of {len(cases)} runs.")
    print(f"Of the {len(both)} that were repeated with no budget, {same} ended with the very same front.")
    return {("exact", *case): records[("default", *case)] for case in cases} | records


def _ratios(records: dict[Task, Record], name: str, k: int, seeds: int) -> list[float]:
    """Mean hypervolume over that with exact selection: near, then far; default, published, random."""
    problem, ways = get_problem(name, k), ("exact", "default", "published", "random")
    near, far = np.zeros((2, len(ways)))
    for seed in range(1, seeds + 1):
        fronts = [records[way, name, k, seed]["f"] for way in ways]
        twice_worst = 2 * np.concatenate(fronts).max(axis=0)
        near += [share_of_box(f, problem) for f in fronts]
        far += [share_of_box(f, problem, twice_worst) for f in fronts]
    # Where exact selection has barely entered the near box, a ratio would say nothing.
    return [*(near[1:] / near[0] if near[0] > 0.01 * seeds else [np.nan] * 3), *(far[1:] / far[0])]


def _cells(values: Sequence[float] | Floats) -> list[str]:
    return ["–" if np.isnan(value) else f"{value:.3f}" for value in values]


def tables(study: Study) -> None:
    records = _records(study)
    header = [f"{way}, {ref}" for ref in ("near", "far") for way in ("Default", "Published", "Random")]
    for column, k in enumerate(OBJECTIVES):
        rows = []
        for suite, names in SUITES.items():
            ratios = [[*_ratios(records, name, k, study.seeds), PRINTED[name][column]] for name in names]
            rows += [[name.upper(), *_cells(row)] for name, row in zip(names, ratios, strict=True)]
            rows.append([f"**{suite} mean**", *_cells(np.nanmean(ratios, axis=0))])
        print_table(
            f"Tables 7 and 8: {k} objectives, {study.seeds} seeds", ["Problem", *header, "Paper"], rows
        )
        _draw(study, records, k)


def _draw(study: Study, records: dict[Task, Record], k: int) -> None:
    path = study.directory / f"convergence-{k}.png"
    styles = {
        "exact": ("#bbbbbb", 4.0),
        "default": (COLOURS[0], 1.2),
        "published": (COLOURS[1], 1.2),
        "random": (COLOURS[2], 1.2),
    }
    with figure(path, size=(8, 6.4)) as drawing:
        for axes, name in zip(drawing.subplots(4, 4, sharex=True).flat, NAMES, strict=True):
            for way, (colour, width) in styles.items():
                runs = [records[way, name, k, seed] for seed in range(1, study.seeds + 1)]
                curve = np.mean([run["curve"] for run in runs], axis=0)
                axes.plot(runs[0]["evaluations"] / SIZE, curve, color=colour, linewidth=width, label=way)
            axes.set(title=name.upper(), xticks=(0, 60, 120))
            axes.set_ylim(0, max(axes.get_ylim()[1], 0.001))
            axes.tick_params(labelsize="small")
        drawing.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=4)
        drawing.supxlabel(f"Generations of {SIZE} evaluations, {k} objectives", fontsize="medium")
        drawing.supylabel(
            "Hypervolume, as a share of the box from the ideal to 1.1 × nadir", fontsize="medium"
        )
    print(f"\nConvergence: {path}")
