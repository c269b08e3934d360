import copy
import importlib
import pickle

import numpy as np
import pytest

import hvcompile as hv
from hvcompile import oracle

pytest.importorskip("pymoo")
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.algorithms.moo.sms import SMSEMOA
from pymoo.core.population import Population
from pymoo.core.problem import Problem
from pymoo.optimize import minimize
from pymoo.problems import get_problem
from pymoo.util.ref_dirs import get_reference_directions

from hvcompile.adapters.pymoo import HypervolumeSurvival


def test_survivors_and_ranks_are_the_oracles():
    rng = np.random.default_rng(2)
    f, g = rng.random((40, 3)), rng.random((40, 1)) - 0.6
    f[5, 1] = np.nan
    problem, violation = Problem(n_var=1, n_obj=3, n_ieq_constr=1), np.maximum(g[:, 0], 0)
    for keep in (40, 30, 6):
        pop = Population.new(X=np.arange(40)[:, None], F=f, G=g)
        survivors = HypervolumeSurvival(ref=[2, 2, 2]).do(problem, pop, n_survive=keep)
        rows = np.arange(40)
        while len(rows) > keep:
            rows = np.delete(rows, oracle.evict(f[rows], np.full(3, 2.0), violation[rows]))
        kept = survivors.get("X")[:, 0]
        assert sorted(kept) == rows.tolist()
        assert survivors.get("rank").tolist() == list(oracle.ranks(f[kept], violation[kept]))
        assert (np.diff(survivors.get("rank")) >= 0).all()


@pytest.mark.parametrize("algorithm", [SMSEMOA, NSGA2])
def test_a_run_is_as_good_as_with_pymoos_own_survival(algorithm):
    def quality(**survival):
        result = minimize(get_problem("dtlz2"), algorithm(pop_size=30, **survival), ("n_eval", 3000), seed=1)
        return hv.hypervolume(result.F, 1.1).value

    assert quality(survival=HypervolumeSurvival()) > max(0.68, 0.99 * quality())


@pytest.mark.parametrize("offspring", [None, 1])
def test_constraints_are_met(offspring):
    algorithm = SMSEMOA(pop_size=20, n_offsprings=offspring, survival=HypervolumeSurvival())
    result = minimize(get_problem("tnk"), algorithm, ("n_eval", 500), seed=1)
    assert (result.pop.get("G") <= 0).all() and len(result.F) >= 10


def test_it_is_copied_and_pickled_with_a_kernel_inside():
    survival = HypervolumeSurvival(model=hv.load("paper_k3"))
    f = np.random.default_rng(0).dirichlet(np.ones(3), 12)
    for twin in (copy.deepcopy(survival), pickle.loads(pickle.dumps(survival))):
        kept = twin.do(get_problem("dtlz2"), Population.new(F=f), n_survive=6)
        np.testing.assert_array_equal(kept.get("F"), f[hv.select(f, 6, model="paper_k3")])


@pytest.mark.parametrize("options", [{"eps": 10}, {"budget": "lots"}, {"model": "no_such_model"}])
def test_bad_options_are_refused_at_once(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        HypervolumeSurvival(**options)


def algorithm_named(name):
    module, _, kind = name.partition(".")
    directions = [get_reference_directions("das-dennis", 3, n_partitions=4)] * (module in WITH_DIRECTIONS)
    size = {} if directions else {"pop_size": 15}
    made = getattr(importlib.import_module(f"pymoo.algorithms.moo.{module}"), kind)
    return made(*directions, survival=HypervolumeSurvival(), **size)


WITH_DIRECTIONS = ("nsga3", "unsga3", "rvea", "nsder", "ctaea")


@pytest.mark.parametrize(
    "name",
    ["nsga3.NSGA3", "unsga3.UNSGA3", "rvea.RVEA", "spea2.SPEA2", "gde3.GDE3", "nsde.NSDE", "nsder.NSDER"],
)
def test_other_algorithms_converge(name):
    result = minimize(get_problem("dtlz2", n_var=4, n_obj=3), algorithm_named(name), ("n_eval", 600), seed=1)
    assert len(result.F) == 15 and hv.hypervolume(result.F, 1.1).value > 0.55


def test_two_archives_are_refused():
    with pytest.raises(ValueError, match="CTAEA"):
        minimize(get_problem("dtlz2"), algorithm_named("ctaea.CTAEA"), ("n_gen", 2))
