"""One search, a generation at a time."""

import math
import random
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from hvcompile.kinds import get_kind
from hvcompile.model import Model
from hvcompile.search.dataset import Dataset
from hvcompile.search.genes import Genome
from hvcompile.search.labelling import base_model
from hvcompile.search.settings import Settings
from hvcompile.search.variation import Breeder


@dataclass(frozen=True)
class State:
    """All that a search needs to go on."""

    random: tuple[Any, ...]
    generation: int = -1  # the first population is generation 0
    population: tuple[Genome, ...] = ()  # best first
    archive: dict[int, tuple[float, Genome]] = field(default_factory=dict)  # the least error at each cost

    @classmethod
    def start(cls, seed: int, search: int) -> "State":
        return cls(random.Random(f"{seed}/{search}").getstate())

    @property
    def error(self) -> float:
        return min((error for error, _ in self.archive.values()), default=math.inf)


class Evolution:
    """Holds the caches for one set of rows. They change the time that a step takes, and nothing else."""

    def __init__(self, rows: Dataset, settings: Settings, model: Model | None = None) -> None:
        self.settings, self.task = settings, rows.task
        self.model = base_model(get_kind(rows.kind), rows.objectives, model)
        self.scorer = self.task.fitness(rows, settings, self.model)

    def __enter__(self) -> "Evolution":
        return self

    def __exit__(self, *error: object) -> None:
        self.scorer.close()

    def advance(self, state: State, generations: int) -> State:
        """The state after this many more generations, or after the last one."""
        rng = random.Random()
        rng.setstate(state.random)
        breeder = Breeder(self.settings, rng)
        population, archive = list(state.population), dict(state.archive)
        last = min(max(state.generation, 0) + generations, self.settings.generations)
        for generation in range(state.generation + 1, last + 1):
            if generation:
                population = self.scorer.admit(breeder.next_generation(population))
            else:
                population = breeder.first_generation(self.task.first_genomes(self.model))
            scores = self.score(population, archive)
            population.sort(key=scores.__getitem__)
        return State(rng.getstate(), last, tuple(population), archive)

    def score(
        self, genomes: Iterable[Genome], archive: dict[int, tuple[float, Genome]]
    ) -> dict[Genome, float]:
        """Each genome's error, charged for its cost. The best of each cost goes into the archive."""
        distinct = list(dict.fromkeys(genomes))
        scores = {}
        for genome, fit in zip(distinct, self.scorer.fit(distinct), strict=True):
            cost, error = self.scorer.cost(genome), fit.error
            scores[genome] = error * (1.0 + self.scorer.parsimony * cost)
            if error < archive.get(cost, (math.inf,))[0]:
                archive[cost] = error, genome
        return scores
