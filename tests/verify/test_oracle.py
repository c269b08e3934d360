"""The oracle is checked against definitions that are plainer still."""

import itertools
import math
import sys
from fractions import Fraction

import numpy as np
import pytest

from hvcompile import oracle

NAN, INF = math.nan, math.inf


def by_inclusion_exclusion(points, ref):
    total = Fraction(0)
    for size in range(1, len(points) + 1):
        for subset in itertools.combinations(points, size):
            corner = np.max(subset, axis=0)
            sides = (max(Fraction(end) - Fraction(start), 0) for start, end in zip(corner, ref, strict=True))
            total -= (-1) ** size * math.prod(sides)
    return total


@pytest.mark.parametrize("k", [1, 2, 3, 4, 7])
@pytest.mark.parametrize("grid", [False, True])
def test_rational_answers_equal_inclusion_exclusion(k, grid):
    rng = np.random.default_rng(k)
    for n in range(7):
        points = rng.integers(0, 5, (n, k)) / 4 if grid else rng.random((n, k)) * 1.1
        ref = np.ones(k)
        total = by_inclusion_exclusion(points, ref)
        parts = [total - by_inclusion_exclusion(np.delete(points, row, axis=0), ref) for row in range(n)]
        assert oracle.rational_hypervolume(points, ref) == total
        assert oracle.rational_contributions(points, ref) == parts


@pytest.mark.parametrize("k", [1, 2, 3, 4, 6])
def test_wfg_equals_rational_with_ties_duplicates_and_dominated_points(k):
    rng = np.random.default_rng(k)
    for n in [0, 1, 2, 3, 5, 9, 20] * 5:
        points, ref = rng.integers(0, 7, (n, k)), np.full(k, 6)
        assert oracle.hypervolume(points, ref) == oracle.rational_hypervolume(points, ref)
        assert list(oracle.contributions(points, ref)) == oracle.rational_contributions(points, ref)


def test_wfg_survives_scales_whose_partial_products_overflow():
    scale = np.array([1e200, 1e200, 1e-200, 1e-200])
    points = np.array([[1, 2, 4, 1], [2, 4, 1, 1], [3, 1, 2, 1]]) * scale
    ref = np.array([5, 5, 5, 2]) * scale
    assert oracle.hypervolume(points, ref) == pytest.approx(35)
    assert oracle.contributions(points, ref) == pytest.approx([5, 5, 14])


def test_bad_points_are_named():
    with pytest.raises(ValueError, match="row 1"):
        oracle.hypervolume([[1, 1], [NAN, 0]], [2, 2])
    with pytest.raises(ValueError, match="one value per column"):
        oracle.contributions([[1, 1]], [2, 2, 2])


def test_without_pygmo_the_message_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pygmo", None)
    with pytest.raises(ImportError, match="conda-forge"):
        oracle.hypervolume([[1, 1]], [2, 2])


def test_ranks_order_fronts_then_violations_then_failures():
    points = [[1, 2], [2, 1], [2, 1], [3, 3], [0, 0], [0, 0], [9, 9], [INF, 0], [0, 0]]
    violation = [0, -1, 0, 0, 2, 0.5, 2, 0.5, NAN]
    assert list(oracle.ranks(points, violation)) == [0, 0, 0, 1, 3, 2, 3, 4, 4]


@pytest.mark.parametrize(
    ("points", "violation", "allowed"),
    [
        ([[1, 4], [2, 2], [5, 1]], None, [2]),
        ([[1, 5], [3, 3], [5, 1]], None, [0, 2]),
        ([[0, 0], [2, 5], [4, 2], [5.9, -1]], None, [1]),
        ([[NAN, 0], [1, 1], [0, -INF], [9, 9]], [0, 0, 0, 3], [2]),
        ([[0, 0], [1, 1], [2, 2], [3, 3]], [2, 2, 1, 0], [1]),
    ],
)
def test_eviction_rule(points, violation, allowed):
    assert list(oracle.evictable(points, [6, 6], violation)) == allowed
    assert oracle.evict(points, [6, 6], violation) == allowed[-1]


def test_a_tolerance_widens_the_choice():
    assert list(oracle.evictable([[1, 4], [2, 2], [5, 1]], [6, 6], tolerance=1.0)) == [0, 2]


@pytest.mark.parametrize(
    ("size", "margin"), [(1, 1), (5, 1), (6, 1 / 2), (14, 1 / 3), (15, 1 / 4), (500, 0.1)]
)
def test_selection_reference(size, margin):
    points = [[0, 4, 7], [2, 0, 7], [50, 50, 50], [NAN, 99, 99]]
    ref = oracle.selection_reference(points, size, [0, 0, 1, 0])
    assert ref == pytest.approx([2 + 2 * margin, 4 + 4 * margin, 7 + margin])
