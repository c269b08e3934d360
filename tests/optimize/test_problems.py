import pickle

import numpy as np
import pytest

from hvcompile.optimize.problems import NAMES, get_problem


def pymoo_problem(ours, monkeypatch):
    problems = pytest.importorskip("pymoo.problems")
    if ours.name.startswith("dtlz"):
        return problems.get_problem(ours.name, n_var=ours.variables, n_obj=ours.objectives)
    # pymoo refuses fewer than four position variables, although its formulas hold for any number.
    monkeypatch.setattr("pymoo.problems.many.wfg.WFG.validate", lambda *_: None)
    return problems.get_problem(ours.name, n_var=ours.variables, n_obj=ours.objectives, k=ours.objectives - 1)


@pytest.mark.parametrize("objectives", [2, 3, 5, 8])
@pytest.mark.parametrize("name", NAMES)
def test_values_are_pymoos_inside_on_the_bounds_and_at_the_optimum(name, objectives, monkeypatch):
    problem = get_problem(name, objectives)
    rng = np.random.default_rng(1)
    unit = rng.random((90, problem.variables))
    unit[30:60] = rng.choice([0, 0.35, 0.5, 1], (30, problem.variables))
    unit[60:, objectives - 1 :] = 0.35
    x = unit * problem.upper
    theirs = pymoo_problem(problem, monkeypatch)
    expected = theirs.evaluate(x)
    np.testing.assert_array_equal([problem.lower, problem.upper], [theirs.xl, theirs.xu])
    np.testing.assert_allclose(problem(x), expected, rtol=1e-9, atol=1e-9, equal_nan=False)
    np.testing.assert_allclose([problem(row) for row in x], expected, rtol=1e-9, atol=1e-9)


@pytest.mark.parametrize("objectives", [2, 3, 4])
@pytest.mark.parametrize(
    ("name", "optimum"),
    [(f"dtlz{n}", 0.5) for n in range(1, 6)] + [("dtlz6", 0), ("dtlz7", 0), ("wfg2", 0.35), ("wfg6", 0.35)],
)
def test_ideal_and_nadir_enclose_the_optimal_points(name, optimum, objectives):
    moocore = pytest.importorskip("moocore")
    problem = get_problem(name, objectives)
    steps = np.append(np.linspace(0, 1, 11), 0.8594)
    grid = np.stack(np.meshgrid(*[steps] * (objectives - 1)), axis=-1).reshape(-1, objectives - 1)
    unit = np.full((len(grid), problem.variables), float(optimum))
    unit[:, : objectives - 1] = grid
    front = moocore.filter_dominated(problem(unit * problem.upper).round(12))
    np.testing.assert_allclose(front.min(axis=0), problem.ideal, atol=1e-5)
    np.testing.assert_allclose(front.max(axis=0), problem.nadir, atol=1e-5)


def test_variable_counts_and_names_in_any_case():
    counts = {name: get_problem(name, 3).variables for name in ("DTLZ1", "dtlz2", "Dtlz7", "WFG4")}
    assert counts == {"DTLZ1": 7, "dtlz2": 12, "Dtlz7": 22, "WFG4": 12}


def test_a_problem_pickles():
    problem = get_problem("wfg9", 4)
    x = problem.upper / 3
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(problem))(x), problem(x))


def test_refusals_name_the_cause():
    with pytest.raises(ValueError, match="no problem called 'zdt1'"):
        get_problem("zdt1", 2)
    with pytest.raises(ValueError, match="2 to 32 objectives"):
        get_problem("dtlz2", 1)
    with pytest.raises(ValueError, match="takes 12 variables"):
        get_problem("dtlz2", 3)(np.zeros(5))
