"""The `moments` features straight from their definitions, as an oracle for the generated extractors."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]


def features(points: ArrayLike) -> Floats:
    """The 7k features of minimised points."""
    return _describe(_normalise(points))


def leave_one_out(points: ArrayLike) -> Floats:
    """A row of features for the set without each point, on the scale of the whole set. Takes O(k n^2)."""
    scaled = _normalise(points)
    return np.array([_describe(np.delete(scaled, row, axis=0)) for row in range(len(scaled))])


def _normalise(points: ArrayLike) -> Floats:
    rows = np.asarray(points, dtype=np.float64)
    span = np.ptp(rows, axis=0)
    return (rows - rows.min(axis=0)) / np.where(span > 0, span, 1.0)


def _describe(scaled: Floats) -> Floats:
    n = len(scaled)
    mean = scaled.mean(axis=0)
    centred = scaled - mean
    centred -= centred.mean(axis=0)  # what rounding left of the mean
    m2, m3, m4 = ((centred**power).mean(axis=0) for power in (2, 3, 4))
    q1, median, q3 = np.quantile(scaled, [0.25, 0.5, 0.75], axis=0, method="hazen")
    with np.errstate(all="ignore"):
        return np.concatenate([mean, median, np.sqrt(m2 * n / (n - 1)), q1, q3, m4 / m2**2, m3 / m2**1.5])
