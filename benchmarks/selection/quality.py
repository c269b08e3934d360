"""The final hypervolume with budget="fast", as a share of the default's."""

from __future__ import annotations

from itertools import product

import numpy as np

from benchmarks.markdown import print_table
from benchmarks.optimisers.study import Study
from benchmarks.selection.runs import FIRST_SEED, HELD_OUT, PROBLEMS, run, shares

OBJECTIVES = (8, 10, 15)
# A share that is this far from 1 may be the seeds' scatter, so it gets this many times the seeds.
SCATTER, MORE = 0.03, 3


def _worse_share(study: Study, name: str, objectives: int, count: int) -> float:
    seeds, budgets = range(FIRST_SEED, FIRST_SEED + count), ("auto", "fast")
    records = study.records(run, product([name], [objectives], seeds, budgets))
    sides = [[records[name, objectives, seed, budget]["f"] for seed in seeds] for budget in budgets]
    return float(shares(name, sides)[1].min())


def fast(study: Study) -> None:
    table, marks = np.zeros((len(PROBLEMS), len(OBJECTIVES))), set()
    for (row, name), (column, k) in product(enumerate(PROBLEMS), enumerate(OBJECTIVES)):
        table[row, column] = _worse_share(study, name, k, study.seeds)
        if abs(table[row, column] - 1) > SCATTER:
            table[row, column] = _worse_share(study, name, k, MORE * study.seeds)
            marks.add((row, column))
    held = table[[name in HELD_OUT for name in PROBLEMS]]
    rows = [
        [
            name.upper() + " (trained on)" * (name not in HELD_OUT),
            *(f"{share:.3f}" + "*" * ((row, column) in marks) for column, share in enumerate(table[row])),
        ]
        for row, name in enumerate(PROBLEMS)
    ]
    for label, values in (
        ("Mean", table.mean(0)),
        ("Mean of the others", held.mean(0)),
        ("Least", table.min(0)),
    ):
        rows.append([f"**{label}**", *(f"{share:.3f}" for share in values)])
    title = f'"fast" over the default, at the worse reference; {study.seeds} seeds, * {MORE * study.seeds}'
    print_table(title, ["Problem", *(f"{k} objectives" for k in OBJECTIVES)], rows)
