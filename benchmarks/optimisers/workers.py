"""How busy the workers are when evaluations take unequal times."""

from __future__ import annotations

import time
from contextlib import ExitStack
from typing import Any

import numpy as np

import hvcompile as hv
from benchmarks.markdown import print_table
from benchmarks.optimisers.study import Record, Study
from hvcompile.face.results import Floats

WORKERS, SIZE, MEAN_SECONDS, SIGMA = 4, 20, 0.1, 1.0
EVALUATIONS = {"batches": 100, "asynchronous": 400}


def simulate(x: Floats) -> tuple[float, float]:
    """Sleeps for a log-normal time. Its objectives are the moments at which it began and ended."""
    began, rng = time.time(), np.random.default_rng(x.view(np.uint64))
    time.sleep(MEAN_SECONDS * rng.lognormal(-(SIGMA**2) / 2, SIGMA))
    return began, time.time()


def busy_share(where: str, how: str) -> Record:
    """From the start of the first evaluation to the end of the last."""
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
        result = hv.sms_emoa(simulate, [0] * 10, 1, SIZE, EVALUATIONS[how], 1, archive=True, **options)
    assert result.archive is not None
    began, ended = result.archive.f.T
    return {"share": (ended - began).sum() / (WORKERS * (ended.max() - began.min()))}


def busy(study: Study) -> None:
    places = ("jobs", "scheduler")
    records = study.records(busy_share, [(where, how) for where in places for how in EVALUATIONS], timed=True)
    rows = [
        [f"`{where}`", *(f"{records[where, how]['share']:.0%}" for how in EVALUATIONS)] for where in places
    ]
    print_table(
        "The share of the workers' time that goes on evaluations",
        ["Workers", "Batches", "Asynchronous"],
        rows,
    )
