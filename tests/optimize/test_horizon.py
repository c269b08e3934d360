import numpy as np
import pytest

import hvcompile as hv
from hvcompile import oracle
from hvcompile.optimize import get_problem, horizon, loop

PROBLEM = get_problem("dtlz2", 3)


@pytest.fixture
def three_is_many(monkeypatch):
    monkeypatch.setattr(horizon, "FEWEST_OBJECTIVES", 3)


def run(objective=PROBLEM, evaluations=1500, **options):
    return hv.sms_emoa(objective, PROBLEM.lower, PROBLEM.upper, 15, evaluations, 1, **options)


def test_more_objectives_keep_their_ranges(monkeypatch):
    def objectives_alive():
        problem = get_problem("dtlz2", 10)
        runs = [
            hv.sms_emoa(problem, problem.lower, problem.upper, 20, 800, s, budget=None) for s in range(48)
        ]
        return np.mean([np.count_nonzero(np.ptp(each.f, axis=0) > 0.1) for each in runs])

    kept = objectives_alive()
    monkeypatch.setattr(horizon, "FEWEST_OBJECTIVES", 99)
    assert kept >= objectives_alive() + 1


def test_the_margin_closes_from_ten_ranges_to_the_selectors_own(three_is_many):
    first = run(evaluations=16, archive=True)
    start = first.archive.f[:15]
    np.testing.assert_allclose(first.ref, start.max(axis=0) + 10 * np.ptp(start, axis=0))
    last = run(evaluations=3000)
    nadir = last.f.max(axis=0)
    np.testing.assert_allclose(last.ref - nadir, oracle.selection_reference(last.f, 15) - nadir, rtol=0.3)


def test_units_and_directions_do_not_matter(three_is_many):
    scale = np.array([1024, -1, 2.0**-20])
    np.testing.assert_array_equal(run(lambda x: PROBLEM(x) * scale, maximize=scale < 0).x, run().x)


def test_a_given_reference_and_a_moments_model_are_left_alone(three_is_many):
    assert run(ref=3).ref.tolist() == [3, 3, 3]
    assert run(model="paper_k3").horizon is None


def test_a_constant_objective_and_a_penalty_do_no_harm(three_is_many):
    result = run(lambda x: [1e300] * 3 if x[2] > 0.5 else [x[0], 1 - x[0] + x[1], 7])
    assert len(result.f) == 15 and np.diff(np.sort(result.f[:, 0])).max() < 0.15


def test_it_carries_over_to_a_resumed_run_and_to_the_next(three_is_many, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "_ANCHOR_ENTRIES", 37)
    half = run(evaluations=300, checkpoint=tmp_path / "run.npz")
    np.testing.assert_array_equal(run(checkpoint=tmp_path / "run.npz", resume=True).x, run().x)
    assert run(initial=half, evaluations=30).horizon.generations == half.horizon.generations + 2 == 21
