import tracemalloc

import numpy as np
import pytest

import hvcompile as hv
from hvcompile import oracle
from hvcompile.optimize import Solutions, Variation, get_problem

PROBLEM = get_problem("dtlz2", 3)


def run(objective=PROBLEM, size=20, evaluations=600, seed=1, **options):
    return hv.sms_emoa(objective, PROBLEM.lower, PROBLEM.upper, size, evaluations, seed, **options)


def polynomial(x):
    """The same bits for one solution and for rows of them."""
    a, b, c = x[..., 0], x[..., 1], x[..., 2]
    return np.stack([a + c, b + c * c, 2 - a - b * b], axis=-1)


def test_it_finds_the_sphere():
    result = run(size=50, evaluations=6000)
    assert result.f.shape == (50, 3)
    assert np.linalg.norm(result.f, axis=1).max() < 1.01
    assert hv.hypervolume(result.f, 1.1).value > 0.72
    np.testing.assert_array_equal(result.f, [PROBLEM(x) for x in result.x])
    assert result.exact


def test_each_eviction_is_the_oracles_choice():
    ref, members = np.full(3, 4.0), {}

    def check(state):
        members[state.evaluations - 1] = state.offspring
        if state.evicted is not None:
            assert list(members).index(state.evicted) in oracle.evictable(np.array([*members.values()]), ref)
            del members[state.evicted]
        np.testing.assert_array_equal(state.population.f, [*members.values()])

    assert run(evaluations=200, ref=ref, callback=check).evaluations == 200
    assert len(members) == 20


@pytest.mark.parametrize(
    "options", [{}, {"batch": 7}, {"batch": 7, "vectorized": True}, {"vectorized": True}]
)
def test_the_function_runs_as_often_as_counted_and_the_archive_has_every_call(options):
    calls = []

    def objective(x):
        calls.extend(np.atleast_2d(x).copy())
        return polynomial(x)

    result = run(objective, evaluations=4500, archive=True, **options)
    assert result.evaluations == len(calls) == 4500
    np.testing.assert_array_equal(result.archive.x, calls)
    np.testing.assert_array_equal(result.archive.f, polynomial(np.array(calls)))
    assert (result.archive.x >= 0).all() and (result.archive.x <= 1).all()


def test_a_seed_repeats_a_run_and_a_run_without_one_reports_its_own():
    first = run(seed=None)
    np.testing.assert_array_equal(run(seed=first.seed).x, first.x)
    assert not np.array_equal(run(seed=first.seed + 1).x, first.x)


@pytest.mark.parametrize("options", [{"vectorized": True}, {"jobs": 2}, {"jobs": 2, "vectorized": True}])
def test_the_way_of_evaluating_does_not_change_the_result(options):
    common = {"evaluations": 100, "batch": 9, "constraints": lambda x: x[..., 0] - 0.5}

    def objective(x):
        return np.stack([x[..., 0] + x[..., 2], x[..., 1], 2 - x[..., 0] - x[..., 1]], axis=-1)

    expected = run(objective, **common).population
    np.testing.assert_equal(vars(run(objective, **common, **options).population), vars(expected))


def test_maximising_mirrors_minimising():
    signs = np.array([1, -1, -1])
    mirrored = run(lambda x: PROBLEM(x) * signs, maximize=[False, True, True], ref=3 * signs)
    plain = run(ref=3)
    np.testing.assert_array_equal(mirrored.f, plain.f * signs)
    assert [e.value for e in mirrored.convergence()] == pytest.approx([e.value for e in plain.convergence()])


@pytest.mark.parametrize("options", [{"maximize": {"up": True, "down": False}}, {"jobs": 2, "batch": 4}])
def test_labelled_objectives_are_matched_by_label(options):
    def objective(x):
        return {"down": x[0], "up": 5 + x[1]} if x[2] < 0.5 else {"up": 5 + x[1], "down": x[0]}

    up = run(objective, evaluations=40, archive=True, **options).archive.f >= 5
    assert (up == up[0]).all() and (up[0, 0] or "jobs" in options)


def test_constraints_hold_in_either_form():
    def limits(x):
        return [0.9 - x[0], x[1] - 0.2]

    apart = run(constraints=limits, archive=True)
    assert apart.population.feasible.all() and (apart.x[:, 0] >= 0.9).all() and (apart.x[:, 1] <= 0.2).all()
    expected = [np.maximum(limits(x), 0).sum() for x in apart.archive.x]
    np.testing.assert_array_equal(apart.archive.violation, expected)
    np.testing.assert_array_equal(run(lambda x: (PROBLEM(x), limits(x)), constraints=True).x, apart.x)


def test_with_nothing_feasible_the_front_is_empty():
    result = run(constraints=lambda x: 1 + x[0])
    assert result.x.shape == (0, 12) and result.f.shape == (0, 3)
    assert result.population.violation.max() < 1.01
    with pytest.raises(ValueError, match="no solution is feasible"):
        result.convergence()


@pytest.mark.parametrize("failure", [np.nan, [np.nan, 0, 0], [-np.inf, 0, 0]])
def test_failures_rank_last_and_are_counted(failure):
    result = run(lambda x: failure if x[0] < 0.6 else PROBLEM(x), evaluations=5000, archive=True)
    assert result.failures == np.count_nonzero(result.archive.x[:, 0] < 0.6) > 20
    assert not result.population.failed.any()


def test_a_nan_constraint_is_a_failure():
    result = run(constraints=lambda x: np.nan if x[0] < 0.6 else -1, archive=True)
    assert result.failures == np.count_nonzero(result.archive.x[:, 0] < 0.6) > 0


def test_a_function_may_spoil_its_argument_and_reuse_its_answer():
    buffer = np.empty(3)

    def careless(x):
        buffer[:] = PROBLEM(x)
        x[:] = -7
        return buffer

    np.testing.assert_equal(vars(run(careless, archive=True).archive), vars(run(archive=True).archive))


@pytest.mark.parametrize("rows", [3, 20, 31])
def test_a_starting_population_is_evaluated_first(rows):
    initial = np.random.default_rng(0).random((rows, 12))
    before = initial.copy()
    result = run(initial=initial, archive=True)
    np.testing.assert_array_equal(result.archive.x[:rows], before)
    np.testing.assert_array_equal(initial, before)


def test_an_earlier_result_is_not_evaluated_again():
    first = run()
    np.testing.assert_array_equal(run(initial=first, evaluations=0).x, first.x)
    second = run(initial=first, size=25, seed=2, archive=True, ref=3)
    assert not (second.archive.x[:, None] == first.x).all(axis=2).any()
    assert hv.hypervolume(second.f, 3).value > hv.hypervolume(first.f, 3).value


def test_a_callback_stops_the_run_once_the_batch_is_in():
    assert run(callback=lambda state: state.evaluations == 50).evaluations == 50
    assert run(callback=lambda state: state.evaluations == 50, batch=8).evaluations == 52


def test_history_is_even_and_bounded_and_rises_under_a_fixed_reference():
    result = run(evaluations=5003, ref=3)
    steps = [then.evaluations for then in result.history]
    assert steps == [*range(80, 5003, 80), 5003]
    values = [each.value for each in result.convergence(3)]
    assert (np.diff(values) >= -1e-12).all() and values[0] < values[-1]


def test_memory_does_not_grow_with_the_run():
    def peak(evaluations):
        tracemalloc.start()
        run(lambda x: x[:3], evaluations=evaluations)
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return used

    run()
    assert peak(60_000) < 8e6  # A log of every evaluation would take over 30 MB.


def test_progress_is_drawn_only_on_request(capsys):
    run()
    assert capsys.readouterr().err == ""
    run(progress=True)
    assert "600/600" in capsys.readouterr().err


@pytest.mark.parametrize(("model", "backend"), [("paper_k3", "c"), ("default", "numpy")])
def test_any_model_and_back_end(model, backend):
    result = run(model=hv.load(model, backend), evaluations=300)
    curve = result.convergence(3)
    assert result.exact == (model == "default")
    assert curve[-1].value > curve[0].value


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"lower": 0, "upper": 1}, "one bound for each variable"),
        ({"lower": [0, 2]}, "variable 1 is 2.0, above"),
        ({"upper": [1, np.inf]}, "must be finite"),
        ({"upper": [1, 1, 1]}, "upper has 3 values"),
        ({"size": 1}, "size must be"),
        ({"evaluations": 5}, "first population alone takes 10"),
        ({"seed": -1}, "seed must be"),
        ({"jobs": 2}, "need a batch"),
        ({"asynchronous": True, "batch": 2}, "no batches"),
        ({"variation": "sbx"}, "variation must be a Variation"),
        ({"variation": Variation}, "variation must be a Variation"),
        ({"integers": [0, 1]}, "True or False for each of the 2 variables"),
        ({"integers": [True] * 3}, "True or False for each of the 2 variables"),
        ({"integers": True, "lower": [0, 0.2], "upper": [1, 0.8]}, "variable 1 is an integer"),
        ({"integers": True, "upper": [1, 1e17]}, "variable 1 is an integer"),
        ({"integers": True, "initial": [[1, 0.5]]}, "0.5 for variable 1, an integer"),
        ({"objective": lambda x: np.nan, "asynchronous": True}, "first 10 evaluations returned a single NaN"),
        ({"resume": True}, "needs a checkpoint"),
        ({"tolerance": -1}, "tolerance"),
        ({"initial": [[0.5, 1.5]]}, "row 0 of initial has 1.5 for variable 1"),
        ({"initial": Solutions(np.zeros((2, 2)), np.zeros((1, 2)), np.zeros(2))}, "initial.f has 1 rows"),
        ({"constraints": [abs]}, "one function"),
        ({"constraints": lambda x: x[0] < 1}, "not True or False"),
        ({"constraints": True, "objective": lambda x: x}, r"\(objectives, constraints\)"),
        ({"objective": lambda x: None}, "real numbers, not None"),
        ({"objective": lambda x: x.sum()}, "two or more numbers"),
        ({"objective": lambda x: np.nan}, "one NaN for each objective"),
        ({"objective": lambda x: [1, 2] + [3] * int(x[0] > 0.5)}, "values, but there were"),
        ({"objective": lambda x: x.T, "vectorized": True}, "one row for each of the 10"),
        ({"maximize": [True] * 3}, "3 flags"),
    ],
)
def test_refusals_name_the_cause(arguments, message):
    usual = {
        "objective": lambda x: x,
        "lower": [0, 0],
        "upper": [1, 1],
        "size": 10,
        "evaluations": 30,
        "seed": 1,
    }
    with pytest.raises(ValueError, match=message):
        hv.sms_emoa(**usual | arguments)
