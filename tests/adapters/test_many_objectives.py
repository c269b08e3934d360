"""Each way of optimising gets selection's rules for many objectives."""

import itertools
from types import SimpleNamespace

import numpy as np
import pytest

import hvcompile as hv
from hvcompile.optimize import Solutions, get_problem

K, SIZE = 10, 12


def by_sms_emoa(f):
    given = Solutions(np.arange(len(f))[:, None], f, np.zeros(len(f)))
    return hv.sms_emoa(abs, [0], [len(f)], SIZE, 0, initial=given).population.f


def by_pymoo(f):
    pytest.importorskip("pymoo")
    from pymoo.core.population import Population
    from pymoo.core.problem import Problem

    from hvcompile.adapters.pymoo import HypervolumeSurvival

    return HypervolumeSurvival().do(Problem(n_var=1, n_obj=K), Population.new(F=f), n_survive=SIZE).get("F")


def by_deap(f):
    from deap import base

    from hvcompile.adapters.deap import sel_hypervolume

    fitness = type("Fitness", (base.Fitness,), {"weights": (-1.0,) * K})
    individuals = [SimpleNamespace(fitness=fitness(tuple(row))) for row in f]
    return [individual.fitness.values for individual in sel_hypervolume(individuals, SIZE)]


def by_optuna(f):
    optuna = pytest.importorskip("optuna")
    from hvcompile.adapters.optuna import HypervolumeElite

    trials = [optuna.trial.create_trial(values=list(row)) for row in f]
    return [
        each.values
        for each in HypervolumeElite(SIZE)(optuna.create_study(directions=["minimize"] * K), trials)
    ]


def by_pygmo(f):
    pg = pytest.importorskip("pygmo")
    from hvcompile.adapters.pygmo import SMSEMOA

    rows = itertools.cycle(f)

    class Replay:
        def fitness(self, x):
            return next(rows)

        def get_bounds(self):
            return [0], [1]

        def get_nobj(self):
            return K

    return pg.algorithm(SMSEMOA(gen=1, seed=1)).evolve(pg.population(Replay(), size=SIZE, seed=1)).get_f()


@pytest.mark.parametrize("survivors", [by_sms_emoa, by_pymoo, by_deap, by_optuna, by_pygmo])
def test_the_point_on_each_axis_survives(survivors):
    # The others lie in front of the axis points, and contribute more than some of them.
    axes = np.eye(K)
    f = np.vstack([axes, np.random.default_rng(0).dirichlet(np.ones(K), 2 * SIZE - K) * 0.4])
    assert not set(range(K)) <= set(hv.select(f, SIZE, 1.1).tolist())
    assert {tuple(row) for row in axes} <= {tuple(row) for row in survivors(f)}


def test_a_run_gets_inside_a_reference_that_no_point_has_reached():
    pytest.importorskip("pymoo")
    pytest.importorskip("moocore")
    from pymoo.algorithms.moo.sms import SMSEMOA

    from benchmarks.optimisers.runs import run_pymoo
    from hvcompile.adapters.pymoo import HypervolumeSurvival

    algorithm = SMSEMOA(pop_size=20, survival=HypervolumeSurvival(ref=1.0))
    assert (run_pymoo(get_problem("dtlz1", K), algorithm, 6000, 2) < 1).all()
