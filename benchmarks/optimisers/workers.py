"""How busy the workers are when evaluations take unequal times."""

from __future__ import annotations

import time
from contextlib import ExitStack
from functools import partial
from typing import Any

import numpy as np

import hvcompile as hv
from benchmarks.markdown import print_table
from benchmarks.optimisers.study import Record, Study
from hvcompile.face.results import Floats

WORKERS, SIZE, SIGMA = 4, 20, 1.0
EVALUATIONS = {"batches": 60, "asynchronous": 140}
CASES = (("jobs", 0.1), ("scheduler", 0.1), ("scheduler", 0.25))  # with an evaluation's mean seconds


def simulate(seconds: float, x: Floats) -> tuple[float, float]:
    """Sleeps for a log-normal time. Its objectives are the moments at which it began and ended."""
    began, rng = time.time(), np.random.default_rng(x.view(np.uint64))
    time.sleep(seconds * rng.lognormal(-(SIGMA**2) / 2, SIGMA))
    return began, time.time()


def busy_share(where: str, seconds: float, how: str) -> Record:
    """From the end of the first population until the last evaluation starts."""
    options: dict[str, Any] = {"batch": WORKERS} if how == "batches" else {"asynchronous": True}
    with ExitStack() as stack:
        if where == "scheduler":
            from distributed import LocalCluster

            cluster = LocalCluster(
                n_workers=WORKERS, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
            )
            options["scheduler"] = stack.enter_context(cluster).scheduler_address
        else:
            options["jobs"] = WORKERS
        objective = partial(simulate, seconds)
        result = hv.sms_emoa(objective, [0] * 10, 1, SIZE, EVALUATIONS[how], 1, archive=True, **options)
    assert result.archive is not None
    starts = np.sort(result.archive.f[:, 0])
    began, ended = np.clip(result.archive.f, starts[SIZE], starts[-1]).T
    return {"share": (ended - began).sum() / (WORKERS * (starts[-1] - starts[SIZE]))}


def busy(study: Study) -> None:
    records = study.records(busy_share, [(*case, how) for case in CASES for how in EVALUATIONS], timed=True)
    print_table(
        "The share of the workers' time that goes on evaluations",
        ["Workers", "Mean evaluation, s", "Batches", "Asynchronous"],
        [[*case, *(f"{records[(*case, how)]['share']:.0%}" for how in EVALUATIONS)] for case in CASES],
    )
