"""Sizes at which the kernels change method: other sorts, full corner lists, a store that runs short."""

import numpy as np
import pytest

import hvcompile as hv
from hvcompile import oracle
from hvcompile.verify.strategies import fronts
from hvcompile.verify.suite import draw_trials

SIZES = {2: 5000, 3: 5000, 4: 2400, 5: 1300, 8: 110}


def contribution(points, ref, row):
    """In a form that costs the oracle one small hypervolume."""
    alone = oracle.hypervolume(points[[row]], ref)
    shared = np.maximum(np.delete(points, row, axis=0), points[row])
    return alone - oracle.hypervolume(shared, ref)


@pytest.mark.parametrize(("backend", "count"), [("c", 5), ("numpy", 1)])
@pytest.mark.parametrize("k", SIZES)
def test_exact_answers(k, backend, count):
    kernel, rng = hv.load(backend=backend), np.random.default_rng(k)
    for trial in draw_trials(fronts(k, most=SIZES[k], least=SIZES[k] * 2 // 3), count, seed=k):
        points, ref = trial.minimised(trial.points), trial.minimised(trial.ref)
        total = oracle.hypervolume(points, ref)
        assert kernel.hypervolume(points, ref, budget=None).value == pytest.approx(total, rel=1e-10, abs=0)
        parts = kernel.contributions(points, ref, budget=None).value
        for row in [parts.argmax(), *rng.integers(0, len(points), 2)]:
            assert parts[row] == pytest.approx(contribution(points, ref, row), abs=1e-12 * total)
        assert parts[kernel.least_contributor(points, ref, budget=None)] <= parts.min() * (1 + 1e-9)


@pytest.mark.parametrize(("backend", "size", "pushes"), [("c", 120, 1500), ("numpy", 40, 200)])
@pytest.mark.parametrize("k", [2, 3, 4, 5])
def test_a_long_run_evicts_what_a_fresh_call_would(k, backend, size, pushes):
    """Children lie close to their parents, so cached bounds are worn down as in a real optimiser."""
    kernel, rng = hv.load(backend=backend), np.random.default_rng(k)
    selector = kernel.Selector(size, k)
    selector.push_many(np.sqrt(rng.dirichlet(np.ones(k), size)))
    for _ in range(pushes):
        ids, points = np.append(selector.ids, selector.pushes), selector.points
        child = np.abs(points[rng.integers(size)] + rng.normal(0, 10 ** rng.uniform(-6, 0), k))
        child *= (1 + 0.01 * rng.random() ** 8) / np.linalg.norm(child)
        evicted = selector.push(child)
        points = np.vstack([points, child])
        ranks = oracle.ranks(points)
        worst = ranks == ranks.max()
        assert evicted in ids[worst]
        if worst.sum() > 1:
            parts = hv.contributions(points[worst], selector.ref).value
            assert parts[ids[worst] == evicted] <= parts.min() * (1 + 1e-9)
    assert selector.exact


@pytest.mark.parametrize(("backend", "steps"), [("c", 600), ("numpy", 40)])
@pytest.mark.parametrize(("tolerance", "budget"), [(0, None), (0.1, None), (0, 3e5), (0.5, 2e5)])
@pytest.mark.parametrize("k", [4, 8])
def test_a_long_lived_front_proves_only_what_is_true(k, tolerance, budget, backend, steps):
    rng, ref = np.random.default_rng(k), np.full(k, 1.1)
    start = np.sqrt(rng.dirichlet(np.ones(k), 30))
    front = hv.load(backend=backend).Front(start, ref, tolerance=tolerance, budget=budget)
    proofs = 0
    for _ in range(steps):
        child = np.abs(rng.choice(front.points) + rng.normal(0, 10 ** rng.uniform(-3, 0.5), k))
        front.add(child / np.linalg.norm(child))
        choice = front.least_contributor(details=True)
        if choice.proven:
            parts = hv.contributions(front.points, ref).value
            assert parts[front.ids == choice.index] <= parts.min() * (1 + tolerance) * (1 + 1e-9)
            proofs += 1
        front.remove(choice.index if rng.random() < 0.7 else rng.choice(front.ids))
    assert proofs >= (steps if budget is None else 1)
