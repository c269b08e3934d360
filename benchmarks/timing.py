"""The benchmarks' timers: for a block, for a call, and for a call that may crash or run too long."""

import math
import multiprocessing
import time
import timeit
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Self

ROUNDS_FOR = 0.02  # seconds
SLOW = 0.02  # A call this slow is timed on one input only.


class Stopwatch:
    """Times a `with` block. `seconds` runs on inside the block, and stands still after it."""

    def __enter__(self) -> Self:
        self._start, self._end = time.perf_counter(), math.inf
        return self

    def __exit__(self, *error: object) -> None:
        self._end = time.perf_counter()

    @property
    def seconds(self) -> float:
        return min(time.perf_counter(), self._end) - self._start


def best_of(call: Callable[[], Any], rounds: int) -> float:
    """The seconds that the fastest of several calls took."""
    return min(timeit.repeat(call, number=1, repeat=rounds))


class Timed(NamedTuple):
    """Seconds for one call on each of the inputs that were tried, and the result on the first."""

    times: list[float]
    result: Any

    def mean(self, count: int | None = None) -> float:
        times = self.times[:count]
        return sum(times) / len(times)


def timed(call: Callable[[Any], Any], inputs: Sequence[Any]) -> Timed:
    """Each input's best time. They take turns, so that the processor cannot learn one input's branches."""
    start = time.perf_counter()
    result = call(inputs[0])
    first = time.perf_counter() - start
    if first > 10 * SLOW:
        return Timed([first], result)
    inputs = inputs[:1] if first > SLOW else inputs
    best = [first, *[math.inf] * (len(inputs) - 1)]
    while True:
        for i, item in enumerate(inputs):
            before = time.perf_counter()
            call(item)
            best[i] = min(best[i], time.perf_counter() - before)
        if time.perf_counter() - start > ROUNDS_FOR:
            return Timed(best, result)


def timed_apart(call: Callable[[Any], Any], inputs: Sequence[Any], limit: float) -> Timed | None:
    """The same in a child process. None if it crashes, or takes over `limit` seconds beyond its rounds."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=lambda: sender.send(timed(call, inputs)))
    child.start()
    sender.close()
    try:
        return receiver.recv() if receiver.poll(limit + 20 * SLOW) else None
    except EOFError:
        return None
    finally:
        child.kill()
        child.join()


def ratio(theirs: Timed, ours: Timed) -> float:
    """Their time over ours, on the inputs that both have tried."""
    count = min(len(theirs.times), len(ours.times))
    return theirs.mean(count) / ours.mean(count)
