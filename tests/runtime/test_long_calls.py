"""Threads, signals and memory."""

import signal
import sys
import threading
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import hvcompile as hv
from hvcompile.optimize.shapes import draw_front
from hvcompile.runtime import workspace

posix = pytest.mark.skipif(sys.platform == "win32", reason="uses signals")


def test_many_threads_on_one_kernel(kernel):
    fronts = [draw_front("concave", 10 + 5 * i, (3, 5)[i % 2], i) for i in range(12)]

    def work(points):
        return (
            kernel.hypervolume(points, 2),
            kernel.contributions(points, 2),
            kernel.select(points, 8).tolist(),
        )

    repeats = 20 if kernel.backend == "c" else 2
    expected = [work(points) for points in fronts]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, fronts * repeats)) == expected * repeats


def test_many_threads_on_one_selector(kernel):
    points = draw_front("concave", 4000 if kernel.backend == "c" else 200, 5, 0)
    selector = kernel.Selector(30, 5)
    with ThreadPoolExecutor(8) as pool:
        evicted = [id for id in pool.map(selector.push, points) if id is not None]
    assert sorted(evicted + selector.ids.tolist()) == list(range(len(points)))


@pytest.fixture
def alarm():
    """Calls a handler on the main thread once the process has run for a little while."""
    previous = signal.getsignal(signal.SIGVTALRM)

    def alarm(handler):
        signal.signal(signal.SIGVTALRM, lambda *_: handler())
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.1, 2)  # A finaliser may swallow the first exception.

    yield alarm
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    signal.signal(signal.SIGVTALRM, previous)


def press_ctrl_c():
    raise KeyboardInterrupt


ENDLESS = draw_front("concave", 6000, 8, 0)


@posix
@pytest.mark.parametrize("call", ["hypervolume", "contributions", "select", "threads", "front"])
def test_ctrl_c_ends_a_long_call_within_a_second(kernel, alarm, call):
    kernel.engine(8)
    calls = {
        "hypervolume": lambda: kernel.hypervolume(ENDLESS, 1.1, budget=None),
        "contributions": lambda: kernel.contributions(ENDLESS, 1.1, budget=None),
        "select": lambda: kernel.select(ENDLESS, 10, budget=None),
        "threads": lambda: kernel.hypervolume(ENDLESS, 1.1, budget=None, threads=2),
        "front": lambda: kernel.Front(ENDLESS, 1.1, budget=None).contributions(),
    }
    began = time.process_time()  # Processor time, which a busy machine does not stretch.
    alarm(press_ctrl_c)
    with pytest.raises(KeyboardInterrupt):
        calls[call]()
    assert time.process_time() - began < 1.1
    assert kernel.hypervolume(np.zeros((1, 8)), 1).value == 1


@posix
def test_a_real_sigint(start):
    hv.load(backend="c").engine(8)
    process = start("""
        import signal, hvcompile as hv
        from hvcompile.optimize.shapes import draw_front
        signal.signal(signal.SIGINT, signal.default_int_handler)
        points = draw_front("concave", 20000, 8, 0)
        print(hv.hypervolume(points[:1], 1.1).exact, flush=True)
        hv.hypervolume(points, 1.1, budget=None)
    """)
    assert process.stdout.readline() == "True\n"
    time.sleep(0.2)
    process.send_signal(signal.SIGINT)
    _, err = process.communicate(timeout=60)
    assert err.rstrip().endswith("KeyboardInterrupt") and "cffi" not in err


@posix
def test_an_interrupted_push_adds_nothing(kernel, alarm):
    points = draw_front("concave", 20_001, 8, 0)
    state = kernel.Selector(len(points) - 1, 8, 1.1, budget=None).state()
    state.update(points=points[1:], ids=np.arange(20_000), violations=np.zeros(20_000), pushes=20_000)
    selector = hv.Selector.from_state(state, model=kernel)
    alarm(press_ctrl_c)
    with pytest.raises(KeyboardInterrupt):
        selector.push(points[0])
    assert selector.pushes == 20_000 and np.array_equal(selector.points, points[1:])
    assert selector.push(np.full(8, 2.0)) == 20_000


@posix
def test_a_signal_handler_may_call_the_kernel_but_not_a_busy_front(alarm):
    kernel, seen = hv.load(backend="c"), []
    front = kernel.Front(ENDLESS, 1.1, budget=None)

    def handler():
        seen.append(kernel.hypervolume(np.zeros((1, 8)), 1).value)
        front.remove(0)

    alarm(handler)
    with pytest.raises(RuntimeError, match="middle of a call"):
        front.hypervolume()
    assert seen == [1] and len(front) == len(front.points) == len(ENDLESS)


def test_a_call_releases_the_gil():
    kernel, ticks = hv.load(backend="c"), 0
    kernel.engine(8)
    thread = threading.Thread(target=kernel.hypervolume, args=(ENDLESS[:3000], 1.1), kwargs={"budget": 2e8})
    thread.start()
    while thread.is_alive():
        ticks += 1
        time.sleep(0.001)
    assert ticks > 10


def test_a_large_workspace_is_not_kept(monkeypatch):
    monkeypatch.setattr(workspace, "KEPT_BYTES", 100_000)
    workspace.idle.clear()
    kernel = hv.load(backend="c")
    kernel.hypervolume(draw_front("linear", 10, 3, 0), 2)
    assert len(workspace.idle) == 1
    kernel.hypervolume(draw_front("linear", 10_000, 3, 0), 2)
    assert all(block.size <= 100_000 for block in workspace.idle)


@pytest.mark.parametrize(("n", "k"), [(100_000, 3), (10_000, 8)])
def test_memory_stays_near_linear(kernel, n, k):
    kernel.engine(k)
    points = draw_front("concave", n, k, 0)
    options = {} if k == 3 else {"budget": 1e6}
    tracemalloc.start()  # NumPy reports its arrays, and the C back end has no other memory.
    try:
        total = kernel.hypervolume(points, 1.1, **options)
        if (kernel.backend, k) == ("numpy", 8):
            points, n = points[:1500], 1500  # The time is quadratic, and this many already overflow a batch.
        each = kernel.contributions(points, 1.1, **options)
        survivors = kernel.select(points, n - 1, **options)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert 0 < each.lower.sum() < total.upper and len(survivors) == n - 1
    assert peak < 40 * points.nbytes + 64e6  # One byte for each pair of points would be more.
