"""The final hypervolume with budget="fast", as a share of the default's."""

from __future__ import annotations

from itertools import product

import numpy as np

from benchmarks.markdown import print_table
from benchmarks.optimisers.study import Study
from benchmarks.selection.runs import FIRST_SEED, HELD_OUT, PROBLEMS, run, shares
from hvcompile.face.results import Floats

OBJECTIVES = (8, 10, 15)
BUDGETS = ("auto", "fast")
STAGES = ("f", "early")  # of a run, as its record names them
# A share that is this far from 1 may be the seeds' scatter, so it gets this many times the seeds.
SCATTER, MORE = 0.03, 3


def _worse_shares(study: Study, name: str, objectives: int, count: int) -> list[float]:
    """One for each of STAGES, and then the first one's standard error."""
    seeds = range(FIRST_SEED, FIRST_SEED + count)
    records = study.records(run, product([name], [objectives], seeds, ["evolved"], BUDGETS))
    stages = [
        [[records[name, objectives, s, "evolved", b][stage] for s in seeds] for b in BUDGETS]
        for stage in STAGES
    ]
    ours = [shares(name, sides)[1] for sides in stages]
    error = np.std(ours[0], ddof=1) * np.sqrt(2 / count)  # as if both sides scattered alike
    return [*np.mean(ours, axis=1), error]


def fast(study: Study) -> None:
    table, marks = np.zeros((len(PROBLEMS), len(OBJECTIVES), len(STAGES) + 1)), set()
    seeds = range(FIRST_SEED, FIRST_SEED + study.seeds)
    study.records(run, product(PROBLEMS, OBJECTIVES, seeds, ["evolved"], BUDGETS))  # keeps the workers busy
    for (row, name), (column, k) in product(enumerate(PROBLEMS), enumerate(OBJECTIVES)):
        table[row, column] = _worse_shares(study, name, k, study.seeds)
        if abs(table[row, column, 0] - 1) > SCATTER:
            table[row, column] = _worse_shares(study, name, k, MORE * study.seeds)
            marks.add((row, column))

    def cell(pair: Floats) -> str:
        return f"{pair[0]:.3f} ({pair[1]:.3f})"

    held = table[[name in HELD_OUT for name in PROBLEMS]]
    rows = [
        [
            name.upper() + " (trained on)" * (name not in HELD_OUT),
            *(
                cell(pair) + f", ± {pair[2]:.2f}*" * ((row, column) in marks)
                for column, pair in enumerate(table[row])
            ),
        ]
        for row, name in enumerate(PROBLEMS)
    ]
    for label, values in (
        ("Mean", table.mean(0)),
        ("Mean of the others", held.mean(0)),
        ("Least", table.min(0)),
    ):
        rows.append([f"**{label}**", *map(cell, values)])
    title = f'"fast" over the default, at the worse reference; {study.seeds} seeds, * {MORE * study.seeds}'
    print_table(title, ["Problem", *(f"{k} objectives" for k in OBJECTIVES)], rows)
