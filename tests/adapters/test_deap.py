import random
from functools import partial

import numpy as np
import pytest
from deap import base, benchmarks, cma, tools

import hvcompile as hv
from hvcompile.adapters.deap import hypervolume_indicator, sel_hypervolume


def kind_of_individual(weights, fitness=base.Fitness):
    class Individual(list):
        def __init__(self, genes=()):
            super().__init__(genes)
            self.fitness = type("Fitness", (fitness,), {"weights": weights})()

    return Individual


def evaluated(rows, weights):
    individuals = [kind_of_individual(weights)([i]) for i in range(len(rows))]
    for individual, row in zip(individuals, rows, strict=True):
        individual.fitness.values = tuple(row)
    return individuals


@pytest.mark.parametrize("ref", [None, [1.5, -0.1, 3]])
def test_weights_give_directions_and_ref_is_in_the_users_units(ref):
    f = np.random.default_rng(0).random((60, 3))
    individuals = evaluated(f, (-1.0, 4.0, -0.5))
    chosen = sel_hypervolume(individuals, 8, ref)
    assert sorted(i[0] for i in chosen) == hv.select(f, 8, ref, maximize=[False, True, False]).tolist()
    assert all(i is individuals[i[0]] for i in chosen)


def test_the_best_front_comes_first_as_with_selnsga2():
    individuals = evaluated([(3, 3), (1, 2), (2, 2), (2, 1)], (-1.0, -1.0))
    assert sel_hypervolume(individuals, 9) == [[1], [3], [2], [0]]
    assert sel_hypervolume(individuals, 0) == sel_hypervolume([], 3) == []


def test_an_unevaluated_individual_is_refused():
    individuals = evaluated([(1, 2), (2, 1)], (-1.0, -1.0))
    del individuals[1].fitness.values
    with pytest.raises(ValueError, match="individual 1 has not been evaluated"):
        sel_hypervolume(individuals, 1)


def test_a_constrained_maximising_run_with_deaps_tournament():
    random.seed(1)
    individual = kind_of_individual((-1.0, 1.0), base.ConstrainedFitness)

    def evaluate(genes):
        made = individual(genes)
        made.fitness.constraint_violation = [max(0.0, 0.9 - genes[0])]
        if genes[0] >= 0.9:
            f1, f2 = benchmarks.zdt1(genes)
            made.fitness.values = f1, -f2
        return made

    population = sel_hypervolume([evaluate([random.random() * 0.8 for _ in range(3)]) for _ in range(20)], 20)
    assert [i[0] for i in population] == sorted((i[0] for i in population), reverse=True)
    for _ in range(60):
        parents = tools.selTournamentDCD(population, 20)
        children = [evaluate(tools.mutPolynomialBounded(list(p), 10, 0, 1, 0.5)[0]) for p in parents]
        population = sel_hypervolume(population + children, 20)
    f1, f2 = np.array([i.fitness.values for i in population]).T
    assert f1.min() >= 0.9 and np.abs(-f2 - (1 - np.sqrt(f1))).max() < 0.02


def test_the_indicator_steers_cma_exactly_as_deaps_own():
    individual = kind_of_individual((-1.0, 1.0, -1.0))

    def evaluate(individuals):
        for i in individuals:
            i.fitness.values = [
                s * np.sum((np.array(i) - c) ** 2) for s, c in zip((1, -1, 1), np.eye(3), strict=True)
            ]
        return individuals

    def final(**indicator):
        np.random.seed(4)
        start = evaluate([individual(x) for x in np.random.random((12, 3))])
        strategy = cma.StrategyMultiObjective(start, sigma=0.3, mu=12, lambda_=12, **indicator)
        for _ in range(25):
            strategy.update(evaluate(strategy.generate(individual)))
        return strategy.parents

    assert final(indicator=hypervolume_indicator) == final()
    assert final(indicator=partial(hypervolume_indicator, model="paper_k3")) != final()


@pytest.mark.parametrize("penalty", [np.inf, 1e300])
def test_cma_goes_on_after_a_penalty(penalty):
    individual, penalised = kind_of_individual((-1.0, -1.0)), []

    def evaluate(individuals):
        for i in individuals:
            i.fitness.values = (penalty, penalty) if i[1] < 0 else (i[0] ** 2 + i[1], (1 - i[0]) ** 2 + i[1])
            penalised.append(i[1] < 0)
        return individuals

    np.random.seed(1)
    start = evaluate([individual(x) for x in np.random.random((8, 2))])
    strategy = cma.StrategyMultiObjective(start, sigma=0.3, mu=8, lambda_=8, indicator=hypervolume_indicator)
    for _ in range(30):
        strategy.update(evaluate(strategy.generate(individual)))
    assert any(penalised) and all(parent[1] >= 0 for parent in strategy.parents)
    assert np.median([parent[1] for parent in strategy.parents]) < 0.1


def test_a_good_infinity_ranks_first():
    individuals = evaluated([(1, 1), (5, np.inf), (np.inf, 9), (0.5, 3)], (-1.0, 1.0))
    assert sel_hypervolume(individuals, 4) == [[1], [3], [0], [2]]
