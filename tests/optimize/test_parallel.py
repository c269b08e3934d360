import multiprocessing
import os
import socket
import threading
import time

import joblib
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


def test_results_come_in_order_from_the_right_place(workers):
    def task(item):
        return np.random.default_rng(item[1]).random(), os.getpid()

    # To Dask, a tuple that starts with a function could pass for a task.
    done = parallel.run_tasks(task, ((abs, n % 4) for n in range(9)), **workers)
    values, processes = zip(*done, strict=True)
    assert list(values) == [np.random.default_rng(n % 4).random() for n in range(9)]
    assert (os.getpid() in processes) == (workers.get("jobs") == 1)
    assert parallel.run_tasks(task, [], **workers) == []


def test_the_callers_blas_threads_are_left_alone():
    threadpoolctl = pytest.importorskip("threadpoolctl")
    with threadpoolctl.threadpool_limits(2):
        before = threadpoolctl.threadpool_info()
        assert parallel.run_tasks(lambda _: threadpoolctl.threadpool_info(), [0]) == [before]


def test_joblibs_chosen_back_end_does_not_matter():
    with joblib.parallel_config(backend="multiprocessing"):
        assert parallel.run_tasks(lambda n: -n, [1, 2], jobs=2) == [-1, -2]


def test_a_process_that_may_have_no_children_does_the_tasks_itself(monkeypatch):
    monkeypatch.setattr(multiprocessing.current_process(), "daemon", True)
    with pytest.warns(UserWarning, match="n_jobs=1"):
        assert parallel.run_tasks(lambda _: os.getpid(), [1], jobs=2) == [os.getpid()]


def test_any_exception_reaches_the_caller_with_its_message(workers):
    class Diverged(Exception):
        def __init__(self, case, step):
            super().__init__(f"case {case} diverged")
            self.step = step

    class Exited(Exception):
        def __init__(self, code):
            super().__init__(f"status {code}")

    def task(case):
        if case == "file":
            open("/no/such/mesh")  # noqa: SIM115
        raise Exited(3) if case == "exit" else Diverged(case, threading.Lock() if case == "lock" else 7)

    with parallel.Workers(**workers) as pool:

        def raised(case, kind, message):
            with pytest.raises(kind, match=message) as caught:
                list(pool.stream(task, [case]))
            return caught.value

        assert raised("a", Diverged, "^case a diverged$").step == 7
        assert raised("file", FileNotFoundError, "mesh").errno == 2
        raised("exit", Exited, "^status 3$")
        raised("lock", Diverged if pool.serial else RuntimeError, "case lock diverged")


def test_an_exception_starts_no_more_tasks(workers):
    items = iter(range(1000))
    with parallel.Workers(**workers) as pool, pytest.raises(ZeroDivisionError):
        list(pool.stream(lambda n: n / 0, items))
    assert next(items) <= 4


def test_a_run_is_the_same_on_any_workers(workers):
    problem = get_problem("wfg4", 3)
    arguments = problem, problem.lower, problem.upper, 10, 50, 1
    np.testing.assert_array_equal(
        hv.sms_emoa(*arguments, batch=8, **workers).x, hv.sms_emoa(*arguments, batch=8).x
    )


def test_an_asynchronous_run_does_not_wait_for_a_slow_evaluation(workers, tmp_path):
    """The first design finishes only once all the others have, so a batch would never end."""
    alone, released = workers.get("jobs") == 1, tmp_path / "released"

    def objective(x):
        deadline = time.monotonic() + 60
        while not alone and (x == 0.5).all() and not released.exists():
            assert time.monotonic() < deadline
            time.sleep(0.01)
        return x[0], 1 - x[0] + x[1]

    def release(run):
        assert len(run.pending) <= 1
        if run.evaluations == 39:
            released.touch()

    options = {"initial": [[0.5, 0.5]], "archive": True, "callback": release, "asynchronous": True}
    result = hv.sms_emoa(objective, [0, 0], 1, 6, 40, 1, **options, **workers)
    assert len(result.archive) == 40 and (result.archive.x[0 if alone else -1] == 0.5).all()
    np.testing.assert_array_equal(result.archive.f[:, 0], result.archive.x[:, 0])
    assert not result.repeatable and "not repeatable" in repr(result)


def test_a_broken_asynchronous_run_resumes_with_the_designs_that_it_lost(workers, tmp_path):
    def objective(x):
        if (x == 2).all():
            raise KeyError("the user's own")
        return x[0], x[1] - x[0]

    options = {"integers": True, "archive": True, "checkpoint": tmp_path / "run.npz", "asynchronous": True}
    with pytest.raises(KeyError) as caught:
        hv.sms_emoa(objective, [0, 0], 5, 4, 100, 1, **options, **workers)
    partial = caught.value.partial_result.archive.x
    result = hv.sms_emoa(lambda x: (x[0], x[1] - x[0]), [0, 0], 5, 4, 100, resume=True, **options)
    np.testing.assert_array_equal(result.archive.x[: len(partial)], partial)
    assert len(np.unique(result.archive.x, axis=0)) == result.evaluations == 36


def test_refusals(monkeypatch):
    with pytest.raises(ValueError, match="jobs must be"):
        parallel.run_tasks(abs, [1], jobs=0)
    pytest.importorskip("distributed")
    monkeypatch.setattr(parallel, "CONNECT_SECONDS", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # Held, and not listening.
        with pytest.raises(ValueError, match="cannot reach a Dask scheduler"):
            parallel.run_tasks(abs, [1], scheduler=f"tcp://127.0.0.1:{ours.getsockname()[1]}")
