"""Contributions and selection under a cap, where sampled passes and the `uncovered` formula estimate."""

import numpy as np
import pytest

import hvcompile as hv
from hvcompile.model import load_model
from hvcompile.optimize.shapes import draw_front

K = 10
FRONT = draw_front("mixed", 80, K, seed=5)


@pytest.fixture(scope="module")
def truth():
    return hv.contributions(FRONT, 1.1, budget=None).value


def holds(estimate, truth):
    return ((estimate.lower <= truth * (1 + 1e-9)) & (truth * (1 - 1e-9) <= estimate.upper)).all()


@pytest.mark.parametrize(("budget", "error"), [(0, 0.2), ("fast", 0.06), (4e7, 0.02)])
def test_errors_are_small_and_no_positive_contribution_is_0(truth, budget, error):
    estimate = hv.contributions(FRONT, 1.1, budget=budget)
    assert holds(estimate, truth) and (estimate.lower > 0).all()
    assert np.abs(estimate.value / truth - 1).mean() < error


def test_the_evolved_formula_beats_the_plain_one(truth):
    def error(formula):
        model = load_model("default")
        model = model if formula is None else model.with_formula("uncovered", formula)
        estimate = hv.load(model, backend="numpy").contributions(FRONT, 1.1, budget=3e6)
        assert holds(estimate, truth)
        return np.abs(np.log(estimate.value / truth)).mean()

    assert error(None) < 0.7 * error("log_walls")


@pytest.mark.parametrize("formula", ["1000", "-1000", "log(0 - dimension)", "log_rays"])
def test_bounds_hold_for_any_formula(truth, formula):
    kernel = hv.load(load_model("default").with_formula("uncovered", formula), backend="numpy")
    estimate = kernel.contributions(FRONT, 1.1, budget=0)
    assert holds(estimate, truth) and (estimate.value > 0).all()


def test_a_pass_that_opens_every_cell_by_chance_is_exact():
    """Its cells then count once each, and not by the weights that they had in the estimate."""
    settled = 0
    for seed in range(40):
        points = draw_front("degenerate", 10, K, seed)
        points[:, 3:] = 0.5
        estimate = hv.contributions(points, 1.001, budget=2e4)
        assert holds(estimate, hv.contributions(points, 1.001, budget=None).value)
        settled += estimate.exact
    assert settled


def test_dominated_points_hand_their_share_on():
    rng = np.random.default_rng(0)
    archive = np.vstack([FRONT, FRONT[rng.integers(len(FRONT), size=4000)] + 1])
    assert hv.contributions(FRONT, 3.0, budget=1e9).exact
    estimate = hv.contributions(archive, 3.0, budget=1e9)
    assert estimate.exact and not estimate.value[len(FRONT) :].any()


def test_auto_is_exact_on_an_archive():
    points = np.random.default_rng(0).random((30_000, 6))
    estimate = hv.contributions(points, 1.1)
    assert estimate.exact
    np.testing.assert_allclose(estimate.value, hv.contributions(points, 1.1, budget=None).value, rtol=1e-9)


@pytest.mark.parametrize("budget", ["fast", 1e8, 3e8])
def test_threads_change_no_bit(budget):
    one, three = (hv.contributions(FRONT, 1.1, budget=budget, threads=threads) for threads in (1, 3))
    assert (one.value == three.value).all() and (one.upper == three.upper).all()


def test_fast_evicts_a_point_near_the_least_and_both_targets_agree():
    stream = draw_front("concave", 130, K, seed=6)
    selectors = [hv.load(backend=name).Selector(50, K, 1.5, budget="fast") for name in ("c", "numpy")]
    evicted, same = (selector.push_many(stream).tolist() for selector in selectors)
    assert evicted == same and not selectors[0].exact
    members, ranks = list(range(50)), []
    for row in range(50, len(stream)):
        members.append(row)
        if row % 4 == 0:
            exact = hv.contributions(stream[members], 1.5, budget=None).value
            ranks.append(1 + (exact < exact[members.index(evicted[row])]).sum())
        members.remove(evicted[row])
    assert np.mean(ranks) < 3


def test_a_twin_that_is_left_alone_is_not_taken_for_the_least(kernel, truth):
    front = kernel.Front(FRONT, 1.1, budget=0)
    twin = FRONT[truth.argmax()] + np.r_[1e-9, -1e-9, np.zeros(K - 2)]
    slot = front.add(twin)
    assert front.least_contributor() in (slot, truth.argmax())
    front.remove(int(truth.argmax()))
    assert front.least_contributor() != slot


def test_fast_survives_saving(kernel):
    selector = kernel.Selector(40, K, budget="fast")
    selector.push_many(FRONT[:60])
    resumed = hv.Selector.from_state(selector.state(), model=kernel)
    assert resumed.push_many(FRONT[60:]).tolist() == selector.push_many(FRONT[60:]).tolist()


def test_both_targets_check_and_confirm_the_same_estimates():
    stream = draw_front("convex", 110, K, seed=7)
    selectors = [hv.load(backend=name).Selector(100, K, 1.5) for name in ("c", "numpy")]
    evicted, same = (selector.push_many(stream).tolist() for selector in selectors)
    assert evicted == same and not selectors[0].exact


def test_estimates_keep_up_with_a_population_that_turns_over():
    """Where objectives span many decades, bites are hard to judge and a few paths miss most of a volume."""
    ratios = []
    for seed in range(1, 9):
        stream, members = draw_front("convex", 200, K, seed), list(range(50))
        evicted = hv.Selector(50, K, 1.5, budget=1.5e7).push_many(stream).tolist()
        for row in range(50, len(stream)):
            members.append(row)
            if row % 5 == 0:
                exact = hv.contributions(stream[members], 1.5, budget=None).value
                ratios.append(exact[members.index(evicted[row])] / exact.min())
            members.remove(evicted[row])
    assert np.mean(ratios) < 1.05


@pytest.mark.parametrize("seed", [7, 8])
def test_one_hard_eviction_does_not_end_a_series_of_proofs(seed):
    selector = hv.Selector(50, K, 1.5)
    selector.push_many(draw_front("convex", 200, K, seed=seed))
    assert selector.exact


def test_a_cell_that_the_formula_overrates_is_split(truth):
    """This formula answers with the upper bound, so only further splits bring the values down."""
    kernel = hv.load(load_model("default").with_formula("uncovered", "0"), backend="numpy")
    first, later = (kernel.contributions(FRONT, 1.1, budget=budget).value / truth for budget in (0, 3e7))
    assert np.median(later) < np.median(first) / 2


@pytest.mark.parametrize("shape", ["concave", "inverted"])
def test_the_formula_holds_with_more_points_than_in_training(shape):
    points, candidates = np.split(draw_front(shape, 20_020, 7, seed=1), [20_000])
    exact, first = (hv.improvement(points, candidates, 1.5, budget=budget).value for budget in (None, 0))
    assert np.abs(np.log(first / exact)).mean() < np.log(2)


@pytest.mark.parametrize("shape", ["concave", "inverted"])
def test_the_formula_holds_with_more_objectives_than_in_training(shape):
    points, kernel = draw_front(shape, 30, 32, seed=1), hv.load(backend="numpy")
    first, long = (kernel.contributions(points, 1.5, budget=budget).value for budget in (0, 3e7))
    assert np.abs(np.log(first / long)).mean() < 0.5
