"""select(method="greedy") and select(method="swap")."""

import numpy as np
import pytest

import hvcompile as hv
from hvcompile import oracle

METHODS = ["greedy", "swap"]


def sphere(n, k, seed=0):
    points = np.abs(np.random.default_rng(seed).standard_normal((n, k)))
    return points / np.linalg.norm(points, axis=1, keepdims=True)


def whole_numbers(n, k):
    """A linear front with duplicates and equal gains."""
    return np.random.default_rng(0).multinomial(8, np.full(k, 1 / k), n) / 8


def brute_force_greedy(points, keep, ref):
    chosen = []
    for _ in range(keep):
        volumes = [oracle.rational_hypervolume(points[[*chosen, row]], ref) for row in range(len(points))]
        chosen.append(volumes.index(max(volumes)))
    return sorted(chosen)


@pytest.mark.parametrize("make", [sphere, whole_numbers])
@pytest.mark.parametrize("k", [2, 3, 5])
def test_greedy_is_the_brute_force_greedy(kernel, make, k):
    points, ref = make(40, k), np.full(k, 1.25)
    found = kernel.select(points, 6, ref, method="greedy", details=True)
    assert found.proven and found.survivors.tolist() == brute_force_greedy(points, 6, ref)


@pytest.mark.parametrize("make", [sphere, whole_numbers])
def test_greedy_on_bounds_is_proven_only_when_it_is_right(kernel, make):
    points = make(150, 5)
    exact = hv.select(points, 30, 1.25, method="greedy")
    ample = kernel.select(points, 30, 1.25, method="greedy", budget=1e12, details=True)
    assert ample.proven and ample.survivors.tolist() == exact.tolist()
    rough = kernel.select(points, 30, 1.25, method="greedy", budget=1, details=True)
    assert len(set(rough.survivors)) == 30 and (make is whole_numbers or not rough.proven)
    assert not rough.proven or rough.survivors.tolist() == exact.tolist()
    assert (
        hv.hypervolume(points[rough.survivors], 1.25).value > 0.98 * hv.hypervolume(points[exact], 1.25).value
    )


@pytest.mark.parametrize("make", [sphere, lambda n, k: 1 - sphere(n, k)])
def test_swap_beats_the_other_ways(make):
    points, selector = make(4000, 3), hv.Selector(40, 3, 1.1)
    selector.push_many(points)
    found = hv.select(points, 40, 1.1, method="swap", details=True)
    others = hv.select(points, 40, 1.1), hv.select(points, 40, 1.1, method="greedy"), selector.ids
    best_other = max(hv.hypervolume(points[rows], 1.1).value for rows in others)
    assert found.proven and hv.hypervolume(points[found.survivors], 1.1).value > best_other


def test_swap_is_the_same_on_both_targets_and_any_threads():
    points = 1 - sphere(60, 3)
    found = hv.select(points, 6, method="swap", threads=2)
    assert found.tolist() == hv.load(backend="numpy").select(points, 6, method="swap").tolist()
    assert found.tolist() != hv.select(points, 6, method="greedy").tolist()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("ref", [None, [4.5, -4.5, 4.5]])
def test_failed_infeasible_and_dominated_rows_go_first(method, ref):
    rng = np.random.default_rng(3)
    minimised = rng.integers(0, 6, (60, 3)) + rng.permutation(np.eye(3)[np.arange(60) % 3]) * 3.0
    minimised[[5, 17], 1] = np.nan, -np.inf
    violation = np.where(rng.random(60) < 0.2, rng.random(60), 0)
    violation[8] = np.nan
    ranks, points = oracle.ranks(minimised, violation), minimised * [1, -1, 1]
    for keep in range(62):
        found = hv.select(points, keep, ref, violation, method=method, maximize=[0, 1, 0], details=True)
        assert sorted(ranks[found.survivors]) == sorted(ranks)[:keep]
        assert (np.diff(found.survivors) > 0).all() and found.proven
        assert (
            found.ref == hv.select(points, keep, ref, violation, maximize=[0, 1, 0], details=True).ref
        ).all()


@pytest.mark.parametrize("method", METHODS)
def test_a_row_that_is_dominated_by_a_hair_is_never_kept(method):
    front = sphere(300, 3)
    assert hv.select(np.vstack([np.nextafter(front, 2), front]), 20, method=method).min() >= 300


@pytest.mark.parametrize("method", METHODS)
def test_the_scale_does_not_matter(method):
    points = sphere(200, 3)
    expected = hv.select(points, 10, method=method).tolist()
    for scale in (2.0**-600, 2.0**600):
        assert hv.select(points * scale, 10, method=method).tolist() == expected
    penalised = hv.select(np.vstack([points, [1e300] * 3]), 100, method=method, details=True)
    assert len(penalised.survivors) == 100 and 200 not in penalised.survivors and not penalised.proven


def test_refusals():
    with pytest.raises(ValueError, match='method must be "sms", "greedy" or "swap", not \'best\''):
        hv.select([[1, 2, 3]], 1, method="best")
    with pytest.raises(ValueError, match='method="swap" needs a model that takes any ref'):
        hv.select([[1, 2, 3]], 1, method="swap", model="paper_k3")
    with pytest.raises(ValueError, match="ref must be finite"):
        hv.select(sphere(5, 3), 2, np.inf, method="greedy")
