import numpy as np
import pytest

import hvcompile as hv
from hvcompile.face import dominance


def test_one_reference_for_all_sets():
    assert hv.reference_point([[0, 7]], [], [[10, 7], [np.inf, 0]]).tolist() == [11, 7.1]
    assert hv.reference_point([[0, 0], [10, 20]], maximize=[True, False]).tolist() == [-1, 22]
    assert hv.reference_point([[0, 10], [50, 50]], [[10, 0]], nondominated=True).tolist() == [11, 11]


@pytest.mark.parametrize("points", [[[1e20], [1e20]], [[-1.5e308], [1.5e308]], [[1.0], [1 + 2e-16]]])
def test_the_reference_is_finite_and_beyond_the_nadir(points):
    assert points[1][0] < hv.reference_point(points)[0] < np.inf


@pytest.mark.parametrize(
    ("sets", "message"),
    [
        ([], "at least one finite point"),
        ([[[np.inf, 0]]], "at least one finite point"),
        ([[[1, 2]], [[1, 2, 3]]], "set 1: points has 3 columns, but 2 are expected"),
        ([[[1, 2]], [[1, 2], [np.nan, 2]]], "set 1: row 1"),
    ],
)
def test_refusals(sets, message):
    with pytest.raises(ValueError, match=message):
        hv.reference_point(*sets)


@pytest.mark.parametrize("k", [1, 2, 3, 6])
@pytest.mark.parametrize("levels", [4, 1000])
def test_ranks_equal_peeling(monkeypatch, k, levels):
    monkeypatch.setattr(dominance, "_LEAF", 5)
    points = np.random.default_rng(k).integers(levels, size=(300, k)).astype(float)
    beats = (points[:, None] <= points).all(axis=2) & (points[:, None] < points).any(axis=2)
    expected, rank = np.full(300, -1), 0
    while (left := expected < 0).any():
        expected[left & ~beats[left].any(axis=0)] = rank
        rank += 1
    assert dominance.front_ranks(points).tolist() == expected.tolist()
