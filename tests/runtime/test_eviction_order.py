"""The two rules that come before the contributions: axis points stay, and points outside the reference go."""

import numpy as np
import pytest

import hvcompile as hv
from hvcompile import oracle
from hvcompile.optimize.problems import get_problem


def simplex_with_crowded_corners(k):
    """Rows 0 to k - 1 are the corners. Each has a near twin, so both contribute next to nothing."""
    corners = np.eye(k)
    twins = corners * (1 - 1e-6) + np.roll(corners, 1, axis=1) * 1e-9
    return np.vstack([corners, twins, np.random.default_rng(k).dirichlet(np.ones(k), 4)])


@pytest.mark.parametrize("budget", [None, 0])
def test_axis_points_stay_in_any_units(kernel, budget):
    points = simplex_with_crowded_corners(6) * np.logspace(-9, 9, 6) + 1e-9
    chosen = kernel.select(points, 8, budget=budget, details=True)
    assert chosen.survivors[:6].tolist() == list(range(6))
    assert not set(range(6)) <= set(kernel.select(points, 8, chosen.ref, budget=budget).tolist())
    selector = kernel.Selector(8, 6, budget=budget, maximize=True)
    selector.push_many(-points)
    assert selector.ids[:6].tolist() == list(range(6))


@pytest.mark.parametrize(("k", "keep"), [(5, 8), (6, 6)])
def test_none_is_spared_below_six_objectives_or_with_no_room_for_others(kernel, k, keep):
    points = simplex_with_crowded_corners(k)
    chosen = kernel.select(points, keep, budget=None, details=True)
    assert chosen.survivors.tolist() == kernel.select(points, keep, chosen.ref, budget=None).tolist()


def test_none_is_spared_on_an_inverted_front(kernel):
    points = 1 - np.vstack([np.eye(6), np.random.default_rng(0).dirichlet(np.ones(6), 20)])
    chosen = kernel.select(points, 8, budget=None, details=True)
    assert chosen.survivors.tolist() == kernel.select(points, 8, chosen.ref, budget=None).tolist()
    assert not oracle.precedence(points, None, 8).any()


@pytest.mark.parametrize(("gap", "stays"), [(1e-9, False), (0.06, True)])
def test_a_point_far_out_on_an_axis_is_not_spared_if_a_near_one_is_almost_as_good(kernel, gap, stays):
    """Such a point is left over from early in a run, and would hold the reference far out for good."""
    points = np.vstack([np.eye(6), [[1, gap, 0, 0, 0, 0]], np.random.default_rng(0).dirichlet(np.ones(6), 1)])
    points[0, 0] = 3
    assert (oracle.precedence(points, None, 7)[:6] == [-stays, -1, -1, -1, -1, -1]).all()
    assert (0 in kernel.select(points, 7, budget=None)) == stays


def test_the_least_of_the_others_goes_with_duplicates_and_a_flat_objective(kernel):
    points = np.random.default_rng(3).dirichlet(np.ones(6), 30)[[*range(30), 4, 9, 0]]
    points = np.column_stack([points, np.ones(len(points))])
    selector, rows = kernel.Selector(9, 7, budget=None), list(range(9))
    selector.push_many(points[:9])
    for row in range(9, len(points)):
        rows.append(row)
        evicted, order = selector.push(points[row]), oracle.precedence(points[rows], None, 9)
        assert evicted == rows.pop(oracle.evict(points[rows], selector.ref, order=order))
    assert selector.exact


def test_runs_keep_every_objective():
    """About one run in thirty of this size is slow to widen some range."""
    problem = get_problem("wfg4", 8)
    runs = (hv.sms_emoa(problem, problem.lower, problem.upper, 60, 6000, s, budget=1e4) for s in range(5))
    assert sum((np.ptp(run.population.f, axis=0) > problem.nadir / 2).all() for run in runs) >= 4


@pytest.mark.parametrize("units", [(1, 1), (1e-200, 1e200)])
def test_the_farthest_outside_the_reference_goes_first(kernel, units):
    points = np.array([[0, 9], [0.5, 2], [8, 0.2], [0.9, 0.9], [1.5, 0.5]]) * units
    for keep, kept in [(4, [1, 2, 3, 4]), (3, [1, 3, 4]), (2, [3, 4]), (1, [3])]:
        chosen = kernel.select(points, keep, units, details=True)
        assert (chosen.survivors.tolist(), chosen.proven) == (kept, True)
    selector = kernel.Selector(3, 2, units)
    assert selector.push_many(points).tolist() == [-1, -1, -1, 0, 2]


def test_a_run_reaches_a_reference_that_no_first_point_dominates():
    problem = get_problem("dtlz1", 10)
    result = hv.sms_emoa(problem, problem.lower, problem.upper, 40, 8000, seed=1, ref=1.0, budget=1e4)
    assert (result.population.f < 1).all()
