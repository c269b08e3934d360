"""Sampling the region that points leave, however small a part of its box that is."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from hvcompile.face.results import Floats

_COOLING = 1.3  # Each stage raises the power by this factor.
_FINAL_SWEEPS = 8


def sample_uncovered(
    ranks: NDArray[np.uint32], logs: Floats, inner: float, chains: int
) -> tuple[float, Floats]:
    """Estimates of the uncovered volume's logarithm, and of its derivatives by `logs`.

    `logs` has the logarithm of each rank's level, a row for each axis, and ends with 0 for the reference.
    The volume is known to be at least exp(`inner`).

    This is sequential Monte Carlo (Del Moral, Doucet and Jasra 2006). The levels are raised to a power that
    is at first so small that much of the box is uncovered, and grows to 1. At each stage the chains are
    resampled, and then redraw one coordinate at a time below the wall that the points set on that axis. The
    derivative by a level is the chance that it is such a wall.
    """
    (n, k), random = ranks.shape, np.random.default_rng(0)
    columns = ranks.T.astype(np.min_scalar_type(n + 1))[:, :, None]
    stages = math.ceil(math.log(max(-inner, 1.0), _COOLING))
    power = _COOLING**-stages
    places = -random.standard_exponential((k, chains)) / power  # the chains' logarithmic coordinates

    def beyond(axis: int) -> NDArray[np.uint8]:
        """For each point and chain, whether the point lies beyond the chain on this axis."""
        first = logs[axis].searchsorted(places[axis], "right").astype(columns.dtype)
        return (columns[axis] >= first).view(np.uint8)

    counts = np.zeros((n, chains), np.uint8)  # of such axes; a point with none covers the chain
    for axis in range(k):
        counts += beyond(axis)
    with np.errstate(divide="ignore"):
        weights = np.log(counts.all(axis=0) * 1.0)
    estimate, slopes = -k * math.log(power), np.zeros(logs.shape)
    for stage in range(-stages, _FINAL_SWEEPS):
        totals = np.exp(weights - weights.max()).cumsum()
        estimate += weights.max() + math.log(totals[-1] / chains)
        parents = totals.searchsorted((np.arange(chains) + 0.5) / chains * totals[-1])
        places, counts = places.take(parents, axis=1), counts.take(parents, axis=1)
        for axis in range(k):
            counts -= beyond(axis)
            walls = np.maximum(columns[axis], (counts > 0) * columns.dtype.type(n + 1)).min(
                axis=0, initial=n + 1
            )
            places[axis] = logs[axis, walls] - random.standard_exponential(chains) / power
            counts += beyond(axis)
            if stage >= 0:
                slopes[axis] += np.bincount(walls, None, n + 2) / (chains * _FINAL_SWEEPS)
        raised = _COOLING ** min(stage + 1, 0)
        weights, power = (raised - power) * places.sum(axis=0), raised
    return estimate, slopes
