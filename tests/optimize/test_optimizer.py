import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import hvcompile as hv
from hvcompile.optimize import get_problem

PROBLEM = get_problem("dtlz2", 3)


def optimizer(size=10, **options):
    return hv.Optimizer(PROBLEM.lower, PROBLEM.upper, size, 1, archive=True, **options)


def step(each, count):
    for _ in range(count):
        x = each.ask()
        each.tell(x, PROBLEM(x))
    return each.result()


def test_asking_and_telling_in_turn_is_sms_emoa():
    expected = hv.sms_emoa(PROBLEM, PROBLEM.lower, PROBLEM.upper, 10, 300, 1, archive=True)
    result = step(optimizer(), 300)
    np.testing.assert_equal(vars(result.archive), vars(expected.archive))
    np.testing.assert_equal(vars(result.population), vars(expected.population))
    np.testing.assert_equal(result.history, expected.history)


def test_results_may_come_in_any_order_fail_or_never_come():
    rng, each, lost, failed = np.random.default_rng(0), optimizer(30), [], 0
    running = list(each.ask(40))
    for _ in range(5000):
        x, luck = running.pop(rng.integers(len(running))), rng.random()
        if luck < 0.1:
            lost.append(x)
        else:
            failed += luck < 0.2
            each.tell(x, np.nan if luck < 0.2 else PROBLEM(x))
        running.append(each.ask())
    result = each.result()
    assert (result.evaluations, result.failures) == (5000 - len(lost), failed)
    assert {tuple(x) for x in each.pending} == {tuple(x) for x in lost + running}
    np.testing.assert_array_equal(result.f, [PROBLEM(x) for x in result.x])
    assert hv.hypervolume(result.f, 1.1).value > 0.69


def test_known_results_take_the_place_of_a_random_start():
    known = np.random.default_rng(0).uniform(0.49, 0.51, (10, 12))
    each = optimizer()
    each.tell(known, PROBLEM(known))
    assert np.median(abs(each.ask(50) - 0.5)) < 0.02


def test_failures_before_the_first_answer_are_kept():
    each = optimizer()
    first = each.ask(3)
    each.tell(first[:2], [np.nan, np.nan])
    with pytest.raises(ValueError, match="no result yet"):
        each.result()
    each = pickle.loads(pickle.dumps(each))
    each.tell(first[2], [1, 2, 3])
    result = each.result()
    np.testing.assert_array_equal(result.archive.f, [[np.nan] * 3, [np.nan] * 3, [1, 2, 3]])
    assert result.failures == 2 and result.f.tolist() == [[1, 2, 3]]


def test_constraints_and_directions():
    each = hv.Optimizer([0], [9], 4, maximize=[True, False])
    each.tell([[1], [2], [3], [4]], [[1, 1], [2, 1], [9, 0], np.nan], [[-1, 0], [0, 0], [1, 2], [0, 0]])
    assert each.result().x.tolist() == [[2]]
    assert each.result().population.violation.tolist() == [0, 0, 3, 0]


def test_it_keeps_no_array_of_the_callers():
    each = optimizer()
    for x in (each.ask(), np.full(12, 0.25)):
        f, before = PROBLEM(x), x.copy()
        each.tell(x, f)
        x[:] = f[:] = -7
        np.testing.assert_array_equal(each.result().archive.x[-1], before)
    assert (each.result().archive.f >= 0).all()


@pytest.mark.parametrize("told", [0, 4, 57])
@pytest.mark.parametrize("integers", [None, [False] * 11 + [True]])
def test_a_pickle_and_a_checkpoint_go_on_as_the_original(told, integers, tmp_path):
    options = {"integers": integers, "initial": np.zeros((1, 12))}
    original = optimizer(**options)
    saving = optimizer(checkpoint=tmp_path / "run.npz", **options)
    for each in (original, saving):
        for x in [each.ask() for _ in range(told)]:
            each.tell(x, PROBLEM(x))
        unanswered = each.ask(3)
    copies = [
        pickle.loads(pickle.dumps(original)),
        optimizer(checkpoint=tmp_path / "run.npz", resume=True, integers=integers),
    ]
    expected = step(original, 20)
    for twin in copies:
        np.testing.assert_array_equal(twin.pending, unanswered)
        np.testing.assert_equal(vars(step(twin, 20).archive), vars(expected.archive))


def test_threads_may_share_it():
    each = optimizer()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(step, [each] * 4, [200] * 4))
    result = each.result()
    assert result.evaluations == 800
    np.testing.assert_array_equal(result.f, [PROBLEM(x) for x in result.x])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([0.5, 2], [1, 2]), "has 2.0 for variable 1"),
        (([0.5], [1, 2]), "1 columns, but 2"),
        (([0.5, 0.5], [1, 2, 3]), "3 values, but there were 2"),
        (([0.5, 0.5], None), "real numbers"),
        (([0.5, 0.5], [1, 2], True), "not True or False"),
        (([[0, 0], [1, 1]], [[1, 2]]), "f has 1 rows, but x has 2"),
        (([[0, 0], [1, 1]], [[1, 2], [1, 2, 3]]), "some have 3"),
        (([[0, 0], [1, 1]], [[1, 2], [2, 1]], [0]), "constraints has 1 rows"),
    ],
)
def test_a_refused_result_changes_nothing(arguments, message):
    each = hv.Optimizer([0, 0], [1, 1], seed=1)
    each.tell(each.ask(), [1, 1])
    before = pickle.dumps(each)
    with pytest.raises(ValueError, match=message):
        each.tell(*arguments)
    assert pickle.dumps(each) == before


def test_labelled_arguments_are_matched_by_label(tmp_path):
    pd = pytest.importorskip("pandas")
    options = {"checkpoint": tmp_path / "run.npz", "resume": True, "archive": True}
    bounds = {"a": 0, "b": 10}, pd.Series({"b": 20, "a": 1})
    each = hv.Optimizer(*bounds, integers={"b": True, "a": False}, **options)
    each.tell({"b": 11, "a": 0.5}, {"cost": 1, "mass": 9})
    each = hv.Optimizer([0, 10], {"b": 20, "a": 1}, integers=[False, True], **options)
    each.tell(pd.DataFrame({"b": [12], "a": [0.25]}), pd.DataFrame({"mass": [8], "cost": [2]}))
    assert each.result().x.tolist() == [[0.5, 11], [0.25, 12]]
    assert each.result().f.tolist() == [[1, 9], [2, 8]]
    with pytest.raises(ValueError, match="labels of the objectives"):
        each.tell([0, 10], {"price": 1, "mass": 1})
