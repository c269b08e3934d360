"""Final hypervolume against the time of a step, for each formula and for other ways to select."""

from __future__ import annotations

from collections import defaultdict
from itertools import product
from typing import Any

import numpy as np
from pymoo.algorithms.moo.age2 import AGEMOEA2
from pymoo.algorithms.moo.nsga3 import NSGA3
from pymoo.algorithms.moo.sms import SMSEMOA
from pymoo.core.population import Population
from pymoo.core.survival import Survival
from pymoo.util.ref_dirs import get_reference_directions

import hvcompile as hv
from benchmarks.markdown import print_table
from benchmarks.optimisers.runs import ForPymoo, run_pymoo
from benchmarks.optimisers.study import Record, Study
from benchmarks.selection import measure
from benchmarks.selection.evictions import population
from benchmarks.selection.runs import (
    EVALUATIONS,
    FIRST_SEED,
    FORMULAS,
    HELD_OUT,
    SIZE,
    model_with,
    run,
    shares,
)
from benchmarks.timing import Stopwatch
from hvcompile.face.dominance import front_ranks
from hvcompile.optimize import get_problem
from hvcompile.plotting import figure

BUDGETS = (1, 1.5e5, "fast")
RIVALS = ("random eviction", "NSGA-III", "AGE-MOEA2")
# The paper's models end at 5 objectives, where our selection is exact.
WAYS = {
    5: [("evolved", "auto"), ("paper_k5", "auto"), *((name, 0) for name in RIVALS)],
    10: [("evolved", "auto"), *product(FORMULAS, BUDGETS), *((name, 0) for name in RIVALS)],
}
STEADY = 0.01  # On a steady problem, the seeds of our own runs scatter by less than this.
PLOT = "benchmarks/results/selection.png"


class RandomEviction(Survival):
    """Whole fronts, and then chance."""

    def _do(
        self, problem: Any, pop: Any, *args: Any, n_survive: int, random_state: Any, **kwargs: Any
    ) -> Any:
        ranks = front_ranks(pop.get("F"))
        pop.set("rank", ranks, "crowding", np.zeros(len(pop)))
        return pop[np.argsort(ranks + random_state.random(len(pop)))[:n_survive]]


def _rival(way: str, objectives: int) -> Any:
    if way == "NSGA-III":
        outer = get_reference_directions("das-dennis", objectives, n_partitions={5: 4, 10: 2}[objectives])
        inner = get_reference_directions(
            "das-dennis", objectives, n_partitions={5: 2, 10: 1}[objectives], scaling=0.5
        )
        return NSGA3(np.vstack([outer, inner]), pop_size=SIZE)
    return AGEMOEA2(pop_size=SIZE) if way == "AGE-MOEA2" else SMSEMOA(SIZE, survival=RandomEviction())


def other_front(name: str, objectives: int, seed: int, way: str, budget: Any) -> Record:
    """From a rival, which has no budget, or from one of the paper's models."""
    problem = get_problem(name, objectives)
    if way in RIVALS:
        return {"f": run_pymoo(problem, _rival(way, objectives), EVALUATIONS, seed)}
    arguments = problem, problem.lower, problem.upper, SIZE, EVALUATIONS, seed
    return {"f": hv.sms_emoa(*arguments, model=way, budget=budget).f}


def _step_time(study: Study, objectives: int, way: str, budget: Any) -> Record:
    """Selection alone, for each new point, late in recorded runs. A rival selects a generation at a time."""
    seconds = []
    for name in HELD_OUT:
        case = study.saved(population, [(name, objectives)])[name, objectives]
        members, stream = case["points"], case["stream"]
        if way in RIVALS:
            survival, problem = _rival(way, objectives).survival, ForPymoo(get_problem(name, objectives))
            pool = Population.new(F=np.vstack([members, stream[:SIZE]]))
            for _ in range(2):  # The first call may compile.
                with Stopwatch() as watch:
                    survival.do(problem, pool, n_survive=SIZE, random_state=np.random.default_rng(1))
            seconds.append(watch.seconds / SIZE)
        else:
            model = model_with(way) if way in FORMULAS else way
            seconds.append(measure.push(members, stream, None, model=model, budget=budget)[0])
    return {"seconds": np.mean(seconds)}


def ladder(study: Study) -> None:
    seeds, rows = range(FIRST_SEED, FIRST_SEED + max(2, study.seeds)), []
    tasks = [(name, k, seed, *way) for k in WAYS for way in WAYS[k] for name in HELD_OUT for seed in seeds]
    fronts = study.records(run, [task for task in tasks if task[3] in FORMULAS])
    fronts |= study.records(other_front, [task for task in tasks if task[3] not in FORMULAS])
    study.records(population, product(HELD_OUT, WAYS))

    def step_time(*task: Any) -> Record:
        return _step_time(study, *task)

    times = study.records(step_time, [(k, *way) for k in WAYS for way in WAYS[k]], timed=True)
    with figure(PLOT, (9.0, 3.8)) as plot:
        for axes, (k, ways) in zip(plot.subplots(1, 2, sharey=True), WAYS.items(), strict=True):
            runs = np.array(
                [
                    shares(name, [[fronts[(name, k, seed, *way)]["f"] for seed in seeds] for way in ways])
                    for name in HELD_OUT
                ]
            )
            ours = [way in FORMULAS for way, _ in ways]
            steady = runs[:, ours].std(axis=2, ddof=1).mean(axis=1) < STEADY
            print(f"Steady at {k} objectives:", *np.compress(steady, HELD_OUT))
            lines = defaultdict(list)
            for (way, budget), each in zip(ways, runs.mean(axis=2).T, strict=True):
                micros = 1e6 * times[k, way, budget]["seconds"]
                lines[way].append((micros, np.median(each)))
                cap = budget if isinstance(budget, str) else f"{budget:,.0f}" if budget else ""
                quartiles = np.quantile(each, [0.5, 0.25, 0])
                lost = f"{1 - each[steady].mean():.2%}"
                rows.append([k, way, cap, f"{micros:.1f}", *(f"{share:.3f}" for share in quartiles), lost])
            for way, points in lines.items():
                colour = f"C{[*FORMULAS, 'paper_k5', *RIVALS].index(way)}"
                axes.semilogx(*np.transpose(sorted(points)), "o-", color=colour, label=way)
            axes.set(title=f"{k} objectives", xlabel="microseconds of selection for each new point")
            axes.legend(fontsize="small", loc="lower right")
        plot.axes[0].set_ylabel("median final hypervolume over the default's")
    columns = [
        "Objectives",
        "Selection",
        "Budget",
        "µs a step",
        "Median",
        "Lower quartile",
        "Least",
        "Lost where steady",
    ]
    print_table(
        f"Final hypervolume over the default's, at the worse reference; {len(seeds)} seeds", columns, rows
    )
