"""Whole runs beside pymoo's NSGA-II, and each adapter beside what it replaces."""

from __future__ import annotations

import random
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.algorithms.moo.sms import SMSEMOA

import hvcompile as hv
from benchmarks.markdown import print_table
from benchmarks.optimisers.runs import our_run, run_pymoo, share_of_box
from benchmarks.optimisers.study import Record, Study
from benchmarks.timing import Stopwatch
from hvcompile.adapters.deap import hypervolume_indicator, sel_hypervolume
from hvcompile.adapters.pymoo import HypervolumeSurvival
from hvcompile.face.results import Floats
from hvcompile.optimize import Problem, get_problem


def _alone(problem: Problem, ours: bool, size: int, evaluations: int, seed: int) -> Floats:
    if ours:
        return our_run(problem.name, problem.objectives, size, evaluations, seed)["f"]
    return run_pymoo(problem, NSGA2(pop_size=size), evaluations, seed)


def _pymoo(problem: Problem, ours: bool, size: int, evaluations: int, seed: int) -> Floats:
    survival = {"survival": HypervolumeSurvival()} if ours else {}
    return run_pymoo(problem, SMSEMOA(pop_size=size, **survival), evaluations, seed)


def _deap_individuals(problem: Problem) -> tuple[type, Callable[[list[Any]], list[Any]]]:
    from deap import base

    class Fitness(base.Fitness):
        weights = (-1.0,) * problem.objectives

    class Individual(list[float]):
        def __init__(self, genes: Any) -> None:
            super().__init__(genes)
            self.fitness = Fitness()

    def evaluate(individuals: list[Any]) -> list[Any]:
        for individual, f in zip(individuals, problem(np.clip(individuals, 0, 1)).tolist(), strict=True):
            individual.fitness.values = f
        return individuals

    return Individual, evaluate


def _deap(problem: Problem, ours: bool, size: int, evaluations: int, seed: int) -> Floats:
    from deap import tools

    random.seed(seed)
    individual, evaluate = _deap_individuals(problem)
    select = sel_hypervolume if ours else partial(tools.selNSGA2, nd="log")
    start = np.random.default_rng(seed).random((size, problem.variables)).tolist()
    population = select(evaluate([individual(x) for x in start]), size)
    for _ in range(evaluations // size - 1):
        children = [individual(parent) for parent in tools.selTournamentDCD(population, size)]
        for a, b in zip(children[::2], children[1::2], strict=True):
            tools.cxSimulatedBinaryBounded(a, b, 15, 0, 1)
        for child in children:
            tools.mutPolynomialBounded(child, 20, 0, 1, 1 / problem.variables)
        population = select(population + evaluate(children), size)
    return np.array([member.fitness.values for member in population])


def _cma(problem: Problem, ours: bool, size: int, evaluations: int, seed: int) -> Floats:
    from deap import cma

    np.random.seed(seed)
    individual, evaluate = _deap_individuals(problem)
    start = evaluate([individual(x) for x in np.random.random((size, problem.variables))])
    indicator = {"indicator": hypervolume_indicator} if ours else {}
    strategy = cma.StrategyMultiObjective(start, sigma=0.1, mu=size, lambda_=size, **indicator)
    for _ in range(evaluations // size - 1):
        strategy.update(evaluate(strategy.generate(individual)))
    return np.array([member.fitness.values for member in strategy.parents])


def _pygmo(problem: Problem, ours: bool, size: int, evaluations: int, seed: int) -> Floats:
    import pygmo

    from hvcompile.adapters.pygmo import SMSEMOA as Ours

    start = pygmo.population(pygmo.dtlz(2, problem.variables, problem.objectives), size=size, seed=seed)
    algorithm = (Ours if ours else pygmo.nsga2)(gen=evaluations // size - 1, seed=seed)
    return pygmo.algorithm(algorithm).evolve(start).get_f()


def _optuna(problem: Problem, ours: bool, size: int, evaluations: int, seed: int) -> Floats:
    import optuna

    from hvcompile.adapters.optuna import HypervolumeElite

    optuna.logging.set_verbosity(optuna.logging.WARNING)
    warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)
    elite = HypervolumeElite(size) if ours else None
    sampler = optuna.samplers.NSGAIISampler(
        population_size=size, elite_population_selection_strategy=elite, seed=seed
    )
    study = optuna.create_study(directions=["minimize"] * problem.objectives, sampler=sampler)
    names = [f"x{i}" for i in range(problem.variables)]
    study.optimize(lambda trial: problem([trial.suggest_float(x, 0, 1) for x in names]).tolist(), evaluations)
    return np.array([trial.values for trial in sampler.get_parent_population(study, evaluations // size)])


HOSTS = {
    "alone": (_alone, "`sms_emoa` / pymoo's NSGA-II"),
    "pymoo": (_pymoo, "pymoo's `SMSEMOA`"),
    "deap": (_deap, "DEAP, for `selNSGA2`"),
    "cma": (_cma, "DEAP's MO-CMA-ES"),
    "optuna": (_optuna, "Optuna's `NSGAIISampler`"),
    "pygmo": (_pygmo, "pygmo, for its `nsga2`"),
}

# Host, objectives, size and evaluations. Where the host's own way is slow, the run is short.
CASES = [
    ("alone", 3, 300, 36_000),
    ("alone", 5, 300, 36_000),
    ("pymoo", 3, 100, 20_000),
    ("pymoo", 5, 100, 3_000),
    ("deap", 3, 100, 10_000),
    ("deap", 5, 100, 10_000),
    ("cma", 3, 50, 2_000),
    ("cma", 5, 50, 2_000),
    ("optuna", 3, 50, 1_500),
    ("optuna", 5, 50, 1_500),
    ("pygmo", 3, 100, 20_000),
    ("pygmo", 5, 100, 20_000),
]


def hosted_run(host: str, objectives: int, size: int, evaluations: int, ours: bool, seed: int) -> Record:
    problem, run = get_problem("dtlz2", objectives), HOSTS[host][0]
    hv.Selector(size, objectives)  # Imports, and loading the kernel, are not timed.
    run(problem, ours, 8, 24, seed)
    with Stopwatch() as watch:
        f = run(problem, ours, size, evaluations, seed)
    return {"seconds": watch.seconds, "share": share_of_box(f, problem)}


def hosts(study: Study) -> None:
    """The time is that of the first seed, and the quality is the mean of all."""
    seeds, sides = range(1, study.seeds + 1), (True, False)
    records = study.records(hosted_run, [(*case, ours, 1) for case in CASES for ours in sides], timed=True)
    records |= study.records(hosted_run, [(*c, ours, s) for c in CASES for ours in sides for s in seeds[1:]])
    rows = []
    for case in CASES:
        ours, theirs = (records[(*case, side, 1)]["seconds"] for side in sides)
        shares = [f"{np.mean([records[(*case, side, s)]['share'] for s in seeds]):.3f}" for side in sides]
        times = f"{ours:.2f}", f"{theirs:.2f}", f"{theirs / ours:.1f}"
        rows.append([HOSTS[case[0]][1], *(f"{n:,}" for n in case[1:]), *times, *shares])
    header = ["Where", "Objectives", "Size", "Evaluations", "Ours, s", "Theirs, s", "Speed-up"]
    print_table(f"DTLZ2, quality over {study.seeds} seeds", [*header, "Our quality", "Their quality"], rows)
