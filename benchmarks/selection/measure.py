"""Times a step and a call, by means that every version of the package has."""

import time
from typing import Any

import hvcompile as hv

SETTLING = 40  # pushes before the timed ones


def push(population: Any, stream: Any, ref: Any, **options: Any) -> tuple[float, Any]:
    """The seconds of a step, and the ids that left."""
    selector = hv.Selector(len(population), population.shape[1], ref, **options)
    selector.push_many(population)
    settled = selector.push_many(stream[:SETTLING])
    start = time.perf_counter()
    evicted = selector.push_many(stream[SETTLING:])
    return (time.perf_counter() - start) / len(evicted), [*settled, *evicted]


def contributions(points: Any, ref: Any, **options: Any) -> tuple[float, Any]:
    hv.contributions(points[:2], ref, **options)  # Loading the kernel is not timed.
    start = time.perf_counter()
    values = hv.contributions(points, ref, **options).value
    return time.perf_counter() - start, values.tolist()
