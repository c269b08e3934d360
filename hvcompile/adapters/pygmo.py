"""SMS-EMOA as a pygmo algorithm, and migration policies that accept constraints."""

from __future__ import annotations

import copy
import secrets
from typing import Any

import numpy as np
from numpy.typing import NDArray

import hvcompile as hv
from hvcompile.adapters.common import checked
from hvcompile.face.checks import as_count
from hvcompile.face.results import Floats
from hvcompile.optimize import Optimizer, Solutions, Variation
from hvcompile.optimize.evaluation import violation_of
from hvcompile.optimize.variation import as_variation

Group = tuple[NDArray[np.uint64], Floats, Floats]  # ids, decision vectors and fitness vectors


class SMSEMOA:
    """For `pygmo.algorithm`. Each `evolve` makes `gen` evaluations for each member of the population.

    The options are `ref`, `model`, `tolerance`, `budget` and `threads`, as for `Selector`.
    """

    def __init__(
        self, gen: int = 1, seed: int | None = None, variation: Variation | None = None, **options: Any
    ) -> None:
        self.gen = as_count(gen, "gen", 0)
        self.variation = as_variation(variation)
        self.options = checked(options)
        self.set_seed(secrets.randbits(32) if seed is None else seed)

    def set_seed(self, seed: int) -> None:
        self.seed = as_count(seed, "seed", 0)
        self._seeds = np.random.default_rng(self.seed)

    def get_name(self) -> str:
        return "SMS-EMOA (hvcompile)"

    def get_extra_info(self) -> str:
        return f"\tGenerations: {self.gen}\n\tSeed: {self.seed}"

    def evolve(self, pop: Any) -> Any:
        pop = copy.copy(pop)  # pygmo hands over the caller's own population.
        problem, size = pop.problem, len(pop)
        objectives, equalities, tolerances = problem.get_nobj(), problem.get_nec(), problem.c_tol
        if objectives < 2 or problem.is_stochastic():
            raise ValueError("SMSEMOA needs two or more objectives, and a problem without a seed")
        (lower, upper), fitness = problem.get_bounds(), pop.get_f()
        optimizer = Optimizer(
            lower,
            upper,
            size=size,
            seed=int(self._seeds.integers(2**63)),
            integers=np.arange(problem.get_nx()) >= problem.get_ncx(),
            initial=Solutions(pop.get_x(), *_split(fitness, objectives, equalities, tolerances)),
            variation=self.variation,
            **self.options,
        )

        run = optimizer.run  # pygmo has checked the sizes and types, so the checks of `tell` are skipped.
        members = dict(enumerate(fitness))  # by id, since pygmo wants whole fitness vectors back
        for newcomer in range(size, size + self.gen * size):
            if (x := run.propose()) is None:
                break
            members[newcomer] = vector = problem.fitness(x)
            f, violation = (
                _split(vector, objectives, equalities, tolerances) if len(tolerances) else (vector, 0.0)
            )
            run.admit((x, f, violation))
            del members[run.evicted]  # type: ignore[arg-type]

        vacated = (place for place in range(size) if place not in members)
        for (member, vector), x in zip(members.items(), run.population.x, strict=True):
            if member >= size:
                pop.set_xf(next(vacated), x, vector)
        return pop


class HypervolumeEmigration:
    """For `s_pol`: offers other islands the `count` individuals that selection would keep longest."""

    def __init__(self, count: int = 5, **options: Any) -> None:
        self.count = as_count(count, "count", 0)
        self.options = checked(options)

    def select(self, inds: Group, nx: int, nix: int, nobj: int, nec: int, nic: int, tol: Floats) -> Group:
        return _keep(inds, self.count, nobj, nec, tol, self.options)

    def get_name(self) -> str:
        return "Hypervolume emigration (hvcompile)"


class HypervolumeImmigration:
    """For `r_pol`: migrants compete with the residents, and the population keeps its size."""

    def __init__(self, **options: Any) -> None:
        self.options = checked(options)

    def replace(
        self, inds: Group, nx: int, nix: int, nobj: int, nec: int, nic: int, tol: Floats, mig: Group
    ) -> Group:
        if not len(mig[0]):
            return inds
        ids, x, fitness = (np.concatenate(pair) for pair in zip(inds, mig, strict=True))
        # A migrant that is here already would otherwise push out a point of a worse front.
        first = np.unique(x, axis=0, return_index=True)[1]
        rows = np.union1d(np.arange(len(inds[0])), first)
        return _keep((ids[rows], x[rows], fitness[rows]), len(inds[0]), nobj, nec, tol, self.options)

    def get_name(self) -> str:
        return "Hypervolume immigration (hvcompile)"


def _split(fitness: Floats, objectives: int, equalities: int, tolerances: Floats) -> tuple[Floats, Any]:
    """The objectives and the violation of one fitness vector, or of rows of them."""
    g = fitness[..., objectives:].copy()
    g[..., :equalities] = abs(g[..., :equalities])
    return fitness[..., :objectives], violation_of(g - tolerances)


def _keep(
    group: Group, count: int, objectives: int, equalities: int, tolerances: Floats, options: dict[str, Any]
) -> Group:
    ids, x, fitness = group
    if not len(ids):
        return group
    f, violation = _split(fitness, objectives, equalities, tolerances)
    rows = hv.select(f, count, violation=violation, **options)
    return ids[rows], x[rows], fitness[rows]
