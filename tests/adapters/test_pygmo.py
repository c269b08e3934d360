import pickle

import numpy as np
import pytest

import hvcompile as hv
from hvcompile.adapters.pygmo import SMSEMOA, HypervolumeEmigration, HypervolumeImmigration

pg = pytest.importorskip("pygmo")


def constrained_problem():
    class Constrained:  # Local, so that it travels to an island's process by value.
        def fitness(self, x):
            return [x[0], 1 - x[0] + x[1], x[2] - 0.5, 0.6 - x[0]]

        def get_bounds(self):
            return [0] * 3, [1] * 3

        def get_nobj(self):
            return 2

        def get_nec(self):
            return 1

        def get_nic(self):
            return 1

    problem = pg.problem(Constrained())
    problem.c_tol = [0.05, 0]
    return problem


def test_it_converges_and_evaluates_each_solution_once():
    start = pg.population(pg.dtlz(2, dim=12, fdim=3), size=30, seed=1)
    pop = pg.algorithm(SMSEMOA(gen=100, seed=1)).evolve(start)
    assert (start.problem.get_fevals(), pop.problem.get_fevals()) == (30, 30 + 3000)
    assert hv.hypervolume(pop.get_f(), 1.1).value > 0.69
    np.testing.assert_array_equal(pop.get_f(), [pop.problem.fitness(x) for x in pop.get_x()])


def test_constraints_and_their_tolerances():
    pop = pg.algorithm(SMSEMOA(gen=40, seed=1)).evolve(pg.population(constrained_problem(), size=12, seed=1))
    assert all(pop.problem.feasibility_f(f) for f in pop.get_f())
    assert np.ptp(pop.get_f()[:, 0]) > 0.3 and np.abs(pop.get_f()[:, 2]).max() > 0.001
    np.testing.assert_array_equal(pop.get_f(), [pop.problem.fitness(x) for x in pop.get_x()])


def test_seeds_repeat_calls_differ_and_a_pickle_goes_on():
    start, algorithm = pg.population(pg.zdt(1), size=10, seed=1), pg.algorithm(SMSEMOA(gen=3, seed=7))
    first = algorithm.evolve(start).get_x()
    twin = pickle.loads(pickle.dumps(algorithm))
    second = algorithm.evolve(start).get_x()
    assert not np.array_equal(first, second)
    np.testing.assert_array_equal(twin.evolve(start).get_x(), second)
    algorithm.set_seed(7)
    np.testing.assert_array_equal(algorithm.evolve(start).get_x(), first)


def test_one_objective_is_refused():
    with pytest.raises(ValueError, match="two or more objectives"):
        pg.algorithm(SMSEMOA()).evolve(pg.population(pg.rosenbrock(), size=5))


def test_integer_variables_stay_whole():
    start = pg.population(pg.zdt(5, 11), size=10, seed=1)
    pop = pg.algorithm(SMSEMOA(gen=50, seed=1)).evolve(start)
    assert np.isin(pop.get_x(), [0, 1]).all()
    assert hv.hypervolume(pop.get_f(), [32, 30]).value > 1.03 * hv.hypervolume(start.get_f(), [32, 30]).value


def test_migration_keeps_the_best_and_admits_no_copies():
    shape = (1, 0, 2, 0, 1, np.zeros(1))
    f = np.array([[0.0, 1, 0], [1, 0, 0], [2, 2, 0], [3, 3, 0], [0.5, 0.5, 0], [0, 0, 1], [0, 1, 0]])
    ids, x = np.arange(7, dtype=np.uint64), np.array([[0.0], [1], [2], [3], [4], [5], [0]])
    assert HypervolumeEmigration(3).select((ids[:6], x[:6], f[:6]), *shape)[0].tolist() == [0, 1, 4]
    kept = HypervolumeImmigration().replace((ids[:4], x[:4], f[:4]), *shape, (ids[4:], x[4:], f[4:]))
    assert kept[0].tolist() == [0, 1, 2, 4]


def test_a_constrained_archipelago_migrates():
    pg.mp_island.init_pool(1)
    try:
        archipelago = pg.archipelago(
            n=2,
            t=pg.ring(),
            algo=SMSEMOA(gen=10, seed=1),
            prob=constrained_problem(),
            pop_size=10,
            seed=1,
            udi=pg.mp_island(),
            r_pol=HypervolumeImmigration(),
            s_pol=HypervolumeEmigration(3),
        )
        for _ in range(4):
            archipelago.evolve()
            archipelago.wait_check()
    finally:
        pg.mp_island.shutdown_pool()
    assert len(archipelago.get_migration_log()) > 0
    for island in archipelago:
        pop = island.get_population()
        assert len(pop) == 10 and all(pop.problem.feasibility_f(f) for f in pop.get_f())
