import itertools

import numpy as np
import pytest

import hvcompile as hv
from hvcompile.optimize import loop


def gear_train(x):
    """RE36 of Tanabe and Ishibuchi (2020)."""
    error = abs(6.931 - x[2] / x[0] * x[3] / x[1])
    return error, max(x), max(0.0, error / 6.931 - 0.5)


def distinct(rows):
    return len(np.unique(rows, axis=0))


@pytest.mark.parametrize("options", [{}, {"batch": 16}, {"asynchronous": True}])
def test_no_design_of_the_gear_train_is_evaluated_twice(options):
    result = hv.sms_emoa(gear_train, [12] * 4, 60, 30, 1500, 1, integers=True, archive=True, **options)
    x = result.archive.x
    assert distinct(x) == 1500 and (x == x.round()).all() and (x.min(), x.max()) == (12, 60)
    assert result.f[:, 0].min() < 0.01 and result.f[:, 1].min() == 12


@pytest.mark.parametrize("options", [{}, {"batch": 7}, {"asynchronous": True}, {"initial": [[0, 1, 4]] * 2}])
@pytest.mark.parametrize("size", [4, 100])
def test_a_run_ends_when_every_design_has_been_evaluated(size, options):
    bounds, integers = ([-2.5, 0, 4], [2.9, 5, 4]), [True, True, False]
    result = hv.sms_emoa(lambda x: x[:2], *bounds, size, 1000, 1, integers=integers, archive=True, **options)
    assert sorted(map(tuple, result.archive.x)) == list(itertools.product(range(-2, 3), range(6), [4]))
    assert result.x.tolist() == [[-2, 0, 4]]


def test_an_optimizer_asks_for_nothing_that_is_known_or_pending():
    optimizer = hv.Optimizer([-1, 0], [1, 1], 2, integers=True)
    optimizer.tell([-0.0, 1], [1, 1])
    assert sorted(optimizer.ask(9).tolist()) == [[-1, 0], [-1, 1], [0, 0], [1, 0], [1, 1]]
    assert optimizer.ask() is None and optimizer.ask(2).shape == (0, 2)


def test_real_variables_stay_real_and_a_narrow_one_can_be_used_up():
    mixed = hv.sms_emoa(lambda x: x, [0, 0], 3, 10, 500, 1, integers=[True, False], archive=True).archive.x
    assert set(mixed[:, 0]) == {0, 1, 2, 3} and distinct(mixed) == 500
    narrow = hv.sms_emoa(lambda x: x, [0, 1], [1, np.nextafter(1, 2)], 2, 500, 1, integers=[True, False])
    assert narrow.evaluations == 4


def test_binary_variables_mutate():
    def ones_and_zeros(x):
        return x[:5].sum() + x[5:].sum(), 5 - x[:5].sum() + x[5:].sum()

    result = hv.sms_emoa(ones_and_zeros, [0] * 60, 1, 6, 2500, 1, integers=True)
    assert not result.x[:, 5:].any()


def test_a_resumed_run_and_a_following_one_repeat_no_design(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "_LOG_ENTRIES", 37)

    def run(evaluations, **options):
        return hv.sms_emoa(
            gear_train, [12] * 4, 20, 10, evaluations, 1, integers=True, archive=True, **options
        )

    first = run(200, checkpoint=tmp_path / "run.npz")
    resumed = run(400, checkpoint=tmp_path / "run.npz", resume=True)
    np.testing.assert_array_equal(resumed.archive.x, run(400).archive.x)
    assert distinct(np.vstack([first.archive.x, run(200, initial=first).archive.x])) == 400


def test_a_front_lists_no_design_twice():
    result = hv.sms_emoa(lambda x: x, [0, 0], 1, 10, 2000, 1)
    assert result.x.tolist() == [[0, 0]] and (result.ranks == 0).sum() > 1
