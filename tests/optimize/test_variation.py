import numpy as np
import pytest

from hvcompile.optimize import Variation
from hvcompile.optimize.space import as_space
from hvcompile.optimize.variation import Breeder, draw_plan, random_stream


def test_each_child_comes_from_the_parents_of_its_own_moment():
    lower, upper, size = np.full(400, -1.0), np.full(400, 3.0), 7
    rng = np.random.default_rng(0)
    parents = rng.uniform(lower, upper, (size, 400))
    space = as_space(lower, upper, None)
    breeder = Breeder(parents.copy(), space, Variation(), seed=5)
    plans = [draw_plan(random_stream(5, block), 40, size, space, Variation()) for block in (1, 2, 3)]
    for plan in plans:
        for first, second, blend, shift in zip(*plan, strict=True):
            a, b = parents[first], parents[second]
            expected = np.clip(a + blend * (b - a) + shift, lower, upper)
            if np.array_equal(expected, a):
                continue
            child = breeder.child()
            np.testing.assert_allclose(child, expected, atol=1e-14)
            if rng.random() < 0.5:
                slot = int(rng.integers(size))
                parents[slot] = child
                breeder.replace(slot, child)


def test_operators_have_their_published_distributions():
    plan = draw_plan(
        np.random.default_rng(1), 40_000, 5, as_space([0] * 4, 2, None), Variation(0.8, 3, 0.1, 9)
    )
    assert (plan.first != plan.second).all()
    np.testing.assert_allclose(np.bincount(plan.second) / 40_000, 0.2, atol=0.01)
    spread = abs(2 * plan.blend[plan.blend != 0] - 1)
    assert len(spread) / plan.blend.size == pytest.approx(0.4, abs=0.01)
    assert np.mean(spread <= 0.8) == pytest.approx(0.5 * 0.8**4, abs=0.01)
    assert np.mean(spread > 1.25) == pytest.approx(0.5 / 1.25**4, abs=0.01)
    assert np.mean(plan.blend[plan.blend != 0] > 0.5) == pytest.approx(0.5, abs=0.01)
    step = plan.shift[plan.shift != 0] / 2
    assert len(step) / plan.shift.size == pytest.approx(0.1, abs=0.005)
    assert [np.mean(step > 0.1), np.mean(step < -0.1)] == pytest.approx([0.5 * 0.9**10] * 2, abs=0.01)


def test_copies_are_passed_over_but_cannot_hang_the_run():
    parents = np.full((3, 2), 0.5)
    breeder = Breeder(parents, as_space([0, 0], 1, None), Variation(), seed=1)
    assert not any(np.array_equal(breeder.child(), parents[0]) for _ in range(200))
    stuck = Breeder(parents, as_space([0, 0], 1, None), Variation(mutation=0), seed=1)
    np.testing.assert_array_equal(stuck.child(), parents[0])


@pytest.mark.parametrize(
    "setting", [{"crossover": 1.5}, {"mutation": -1}, {"crossover_eta": np.nan}, {"crossover": "sbx"}]
)
def test_bad_settings_are_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        Variation(**setting)
