import os
import socket

import numpy as np
import pytest

import hvcompile as hv
from hvcompile import parallel
from hvcompile.optimize import get_problem


@pytest.fixture(scope="module")
def scheduler():
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        yield cluster.scheduler_address


@pytest.fixture(params=["here", "joblib", "dask"])
def workers(request):
    if request.param == "dask":
        return {"scheduler": request.getfixturevalue("scheduler")}
    return {"jobs": 1 if request.param == "here" else 2}


def test_results_come_in_order_from_the_right_place_on_one_thread(workers):
    def task(item):
        from threadpoolctl import threadpool_info

        threads = max((pool["num_threads"] for pool in threadpool_info()), default=1)
        return np.random.default_rng(item[1]).random(), os.getpid(), threads

    # To Dask, a tuple that starts with a function could pass for a task.
    values, processes, threads = zip(
        *parallel.run_tasks(task, ((abs, n % 4) for n in range(9)), **workers), strict=True
    )
    assert list(values) == [np.random.default_rng(n % 4).random() for n in range(9)]
    assert (os.getpid() in processes) == (workers.get("jobs") == 1)
    assert set(threads) == {1}
    assert parallel.run_tasks(task, [], **workers) == []


def test_a_tasks_exception_reaches_the_caller(workers):
    with pytest.raises(ZeroDivisionError):
        parallel.run_tasks(lambda n: 1 / n, [1, 0], **workers)


def test_a_run_is_the_same_on_any_workers(workers):
    problem = get_problem("wfg4", 3)
    arguments = problem, problem.lower, problem.upper, 10, 50, 1
    np.testing.assert_array_equal(
        hv.sms_emoa(*arguments, batch=8, **workers).x, hv.sms_emoa(*arguments, batch=8).x
    )


def test_refusals(monkeypatch):
    with pytest.raises(ValueError, match="jobs must be"):
        parallel.run_tasks(abs, [1], jobs=0)
    pytest.importorskip("distributed")
    monkeypatch.setattr(parallel, "CONNECT_SECONDS", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # Held, and not listening.
        with pytest.raises(ValueError, match="cannot reach a Dask scheduler"):
            parallel.run_tasks(abs, [1], scheduler=f"tcp://127.0.0.1:{ours.getsockname()[1]}")
