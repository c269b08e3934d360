"""Table 10: the time of a whole run. pymoo's SMS-EMOA stands in for the paper's PlatEMO."""

from __future__ import annotations

import numpy as np
from pymoo.algorithms.moo.sms import SMSEMOA

from benchmarks.markdown import print_table
from benchmarks.optimisers.runs import ForPymoo
from benchmarks.optimisers.study import Record, Study
from benchmarks.paper.selection import GENERATIONS, OBJECTIVES, SIZE, optimise
from benchmarks.timing import Stopwatch
from hvcompile.optimize import get_problem
from hvcompile.optimize.problems import NAMES

# At 5 objectives one generation of pymoo's takes about a minute, so it gets a few offspring at a time.
# That favours it: its cost for each eviction grows with the number of offspring.
OFFSPRING = {3: SIZE, 4: SIZE, 5: 4}
SAMPLE_SECONDS = 0.5


def _pymoo_projected(name: str, objectives: int) -> float:
    """pymoo's pace from the population that exact selection has half way, applied to a whole run."""
    start = optimise("exact", name, objectives, seed=1, generations=GENERATIONS // 2).population.x
    algorithm = SMSEMOA(pop_size=SIZE, sampling=start, n_offsprings=OFFSPRING[objectives])
    algorithm.setup(
        ForPymoo(get_problem(name, objectives)), termination=("n_eval", SIZE * GENERATIONS), seed=1
    )
    algorithm.next()
    before = algorithm.evaluator.n_eval
    with Stopwatch() as watch:
        while watch.seconds < SAMPLE_SECONDS:
            algorithm.next()
    return watch.seconds / (algorithm.evaluator.n_eval - before) * SIZE * GENERATIONS


def run_times(name: str, objectives: int) -> Record:
    seconds = {"pymoo": _pymoo_projected(name, objectives)}
    for selection in ("published", "default"):
        optimise(selection, name, objectives, seed=1, generations=1)  # Loading the kernel is not timed.
        with Stopwatch() as watch:
            optimise(selection, name, objectives, seed=1)
        seconds[selection] = watch.seconds
    return seconds


def table(study: Study) -> None:
    times = study.records(run_times, [(name, k) for k in OBJECTIVES for name in NAMES], timed=True)
    ways = ("pymoo", "published", "default")
    seconds = np.array([[times[name, k][way] for k in OBJECTIVES for way in ways] for name in NAMES])
    rows = zip([*map(str.upper, NAMES), "**Mean**"], [*seconds, seconds.mean(axis=0)], strict=True)
    print_table(
        "Table 10: seconds for a run (pymoo's are projected)",
        ["Problem", *(f"{k}: {way}" for k in OBJECTIVES for way in ways)],
        [
            [label, *(f"{s:,.0f}" if s >= 10 else f"{s:.2f}" if s < 1 else f"{s:.1f}" for s in row)]
            for label, row in rows
        ],
    )
