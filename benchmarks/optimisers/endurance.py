"""A million evaluations: memory, and whether the selector's running state has drifted."""

from __future__ import annotations

import mmap
from pathlib import Path

import numpy as np

import hvcompile as hv
from benchmarks.markdown import print_table
from benchmarks.optimisers.study import Record, Study
from hvcompile import oracle
from hvcompile.optimize import Run, get_problem

EVALUATIONS, SIZE, AUDITED = 1_000_000, 100, 500
MARKS = (100_000, 500_000, EVALUATIONS)


def long_run(name: str, objectives: int) -> Record:
    """The last evictions are compared with a fresh `select`, and with the oracle."""
    problem = get_problem(name, objectives)
    megabytes: list[float] = []
    verdicts: list[tuple[bool, bool]] = []
    members: list[hv.Members] = []

    def watch(run: Run) -> None:
        if run.evaluations in MARKS:
            megabytes.append(int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE / 1e6)
        if members:
            before, ref = members.pop(), run.selector.ref
            assert ref is not None
            points = np.vstack([before.points, run.offspring])
            row = [*before.ids, run.evaluations - 1].index(run.evicted)
            verdicts.append((row not in hv.select(points, SIZE, ref), row in oracle.evictable(points, ref)))
        if run.evaluations >= EVALUATIONS:
            members.append(run.selector.members())

    hv.sms_emoa(problem, problem.lower, problem.upper, SIZE, EVALUATIONS + AUDITED, seed=1, callback=watch)
    return {"megabytes": megabytes, "agreed": np.sum(verdicts, axis=0)}


def million(study: Study) -> None:
    records = study.records(long_run, [("dtlz2", 3), ("wfg4", 5)])
    print_table(
        "A million evaluations",
        [
            "Problem",
            "Objectives",
            *(f"MB at {mark:,}" for mark in MARKS),
            "As a fresh `select`",
            "As the oracle",
        ],
        [
            [
                name.upper(),
                k,
                *(f"{mb:.1f}" for mb in r["megabytes"]),
                *(f"{n} of {AUDITED}" for n in r["agreed"]),
            ]
            for (name, k), r in records.items()
        ],
    )
