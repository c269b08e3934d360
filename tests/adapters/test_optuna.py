import numpy as np
import pytest

import hvcompile as hv

optuna = pytest.importorskip("optuna")
from hvcompile.adapters.optuna import HypervolumeElite  # noqa: E402

pytestmark = pytest.mark.filterwarnings("ignore::optuna.exceptions.ExperimentalWarning")


def test_directions_and_constraints_come_from_the_study():
    rng = np.random.default_rng(0)
    f, g = rng.random((30, 3)), rng.random((30, 2)) - 0.7
    g[3, 1] = np.nan
    study = optuna.create_study(directions=["minimize", "maximize", "minimize"])
    trials = [optuna.trial.create_trial(values=list(row)) for row in f]
    for number, trial in enumerate(trials):
        trial.number = number
        trial.system_attrs["constraints"] = g[number].tolist()
    for size in (5, 29):
        expected = hv.select(f, size, violation=np.maximum(g, 0).sum(axis=1), maximize=[False, True, False])
        assert [trial.number for trial in HypervolumeElite(size)(study, trials)] == expected.tolist()
        assert 3 not in expected
    assert HypervolumeElite(5)(study, []) == []


def test_a_constrained_maximising_study():
    def objective(trial):
        x, y = trial.suggest_float("x", 0, 1), trial.suggest_float("y", 0, 1)
        trial.set_constraint("least x", 0.5 - x)
        return (x, x - y) if y < 0.9 else (np.inf, 0)

    optuna.logging.set_verbosity(optuna.logging.WARNING)
    sampler = optuna.samplers.NSGAIISampler(
        population_size=10, elite_population_selection_strategy=HypervolumeElite(10), seed=1
    )
    study = optuna.create_study(directions=["minimize", "maximize"], sampler=sampler)
    study.optimize(objective, n_trials=300)
    x, y = np.array([[t.params["x"], t.params["y"]] for t in sampler.get_parent_population(study, 29)]).T
    assert len(x) == 10 and x.min() >= 0.5 and np.ptp(x) > 0.35 and y.max() < 0.1


@pytest.mark.parametrize("ref", [None, [30, -30]])
@pytest.mark.parametrize(
    ("values", "size", "expected"),
    [
        ([(0, 0), (1, 20), (1.5, 20.5), (29.9, np.inf)], 2, {3}),
        ([(1, 1), (0, 0), (3, np.inf), (2, np.inf)], 3, {0, 1, 3}),
        ([(1, 1), (3, np.inf), (3, np.inf), (0, 0)], 3, {0, 3}),
        ([(-np.inf, 0), (1, 1), (2, np.inf)], 2, {0, 2}),
        ([(np.inf, np.inf), (1, 1), (2, 0)], 2, {1, 2}),
    ],
)
def test_a_good_infinity_is_the_best_value(values, size, expected, ref):
    study = optuna.create_study(directions=["minimize", "maximize"])
    trials = [optuna.trial.create_trial(values=list(row)) for row in values]
    for number, trial in enumerate(trials):
        trial.number = number
    elite = {trial.number for trial in HypervolumeElite(size, ref=ref)(study, trials)}
    assert len(elite) == size and elite >= expected
