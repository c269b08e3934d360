"""What candidates would add, and hypervolume histories, against the oracle."""

import numpy as np
import pandas as pd
import pytest

import hvcompile as hv
from hvcompile import oracle


def sphere(n, k, seed=0):
    points = np.abs(np.random.default_rng(seed).standard_normal((n, k)))
    return points / np.linalg.norm(points, axis=1, keepdims=True)


def grid(n, k, seed=0):
    """Ties, duplicates, dominated points, and points on the reference 1."""
    return np.random.default_rng(seed).integers(0, 6, (n, k)) / 5


@pytest.mark.parametrize("make", [sphere, grid])
@pytest.mark.parametrize("k", [1, 2, 3, 5])
def test_improvement_and_history_are_exact(kernel, make, k):
    rows, ref = make(16, k), np.ones(k)
    points, candidates = rows[:7], rows[5:]
    base = oracle.rational_hypervolume(points, ref)
    gains = [float(oracle.rational_hypervolume([*points, row], ref) - base) for row in candidates]
    found = kernel.improvement(points, candidates, ref)
    assert found.exact and found.value == pytest.approx(gains, rel=1e-12, abs=0)
    history = kernel.hypervolume_history(rows[:9], ref)
    volumes = [float(oracle.rational_hypervolume(rows[:n], ref)) for n in range(1, 10)]
    assert history.exact and history.value == pytest.approx(volumes, rel=1e-12, abs=0)


def test_directions_labels_and_empty_sets(kernel):
    points = pd.DataFrame({"cost": [1, 3], "gain": [1, 3]})
    candidates = pd.DataFrame({"gain": [2, 9, -np.inf], "cost": [2, 4, 0]})
    found = kernel.improvement(points, candidates, {"gain": 0, "cost": 4}, maximize=[False, True])
    assert found.value.tolist() == [1, 0, 0]
    assert kernel.improvement([], [[1, 2]], 4).value.tolist() == [6]
    assert kernel.improvement([[1, 2]], [], 4).value.shape == (0,)
    assert kernel.hypervolume_history(np.empty((0, 2)), 4).value.shape == (0,)


def test_candidates_on_another_scale_than_the_points(kernel):
    found = kernel.improvement([[-1e-200, -1e-200]], [[-1e100, -1e100], [-3e150, -1e-100]], 0)
    assert found.value == pytest.approx([1e200, 3e50], rel=1e-12)
    with pytest.raises(ValueError, match="too large for a double"):
        kernel.improvement([[-1, -1]], [[-1e200, -1e200]], 0)


def test_bad_input_is_named(kernel):
    with pytest.raises(ValueError, match="row 1, column 0 of candidates is NaN"):
        kernel.improvement([[1, 2]], [[1, 1], [np.nan, 1]], 4)
    with pytest.raises(ValueError, match="row 0, column 1 of points is -inf"):
        kernel.improvement([[1, -np.inf]], [[1, 1]], 4)
    with pytest.raises(ValueError, match="candidates has 3 columns, but 2 are expected"):
        kernel.improvement([[1, 2]], [[1, 1, 1]], 4)
    with pytest.raises(ValueError, match="needs a model that takes any ref"):
        hv.hypervolume_history([[1, 2, 3]], 4, model="paper_k3")


@pytest.mark.parametrize("budget", [1, 1e6])
def test_under_a_budget_the_bounds_hold_and_the_targets_agree(budget):
    rows = sphere(2800, 5)  # Enough for C to look for neighbours in a tree.
    for call in (
        lambda kernel, budget: kernel.improvement(rows[:2200], rows[2200:] * 0.9, 1.1, budget=20 * budget),
        lambda kernel, budget: kernel.hypervolume_history(rows[:200], 1.1, budget=budget),
    ):
        truth, found = call(hv.load(), np.inf).value, call(hv.load(backend="c"), budget)
        assert not found.exact
        assert (found.lower <= truth * (1 + 1e-12)).all() and (truth <= found.upper * (1 + 1e-12)).all()
        assert found.value == pytest.approx(call(hv.load(backend="numpy"), budget).value, rel=1e-6)


@pytest.mark.parametrize("k", [2, 3, 5])
def test_a_long_log_with_ties(kernel, k):
    rng = np.random.default_rng(k)
    rows = np.round(sphere(3000, k) * rng.uniform(1, 1.3, (3000, 1)), 2)
    history = kernel.hypervolume_history(rows, 1.1, threads=2)
    counts = [1, 33, 500, 3000]
    volumes = [hv.hypervolume(rows[:n], 1.1).value for n in counts]
    assert history.exact and history.value[np.subtract(counts, 1)] == pytest.approx(volumes, rel=1e-12)
    assert history == kernel.hypervolume_history(rows, 1.1)
