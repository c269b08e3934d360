"""How the `pivot` and `axis_order` formulas are trained: by the work that exact searches take under them."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from hvcompile.kinds.cover.constants import FEWEST_RANKED_AXES
from hvcompile.kinds.cover.work import Candidate, weighted_trees
from hvcompile.model import Model
from hvcompile.search.dataset import Array, Dataset
from hvcompile.search.fitness import Fit, Fitness
from hvcompile.search.fronts import Plan
from hvcompile.search.genes import Genome, to_gene
from hvcompile.search.settings import Settings
from hvcompile.search.task import Simulation

ROWS = 3  # points of each front whose contributions are found
MOST_WORK = 1e6  # for those; a front that needs more loses points until it fits
HOPELESS = 4  # A candidate is charged at most this many times the model's work on a front.
# A candidate is judged on the fronts so far once its log ratio to the model exceeds this over the root of
# their number. Most children are far worse than their parents, and are then dropped after a front or two.
CLEARLY_WORSE = 0.6


class Work(Fitness):
    """The geometric mean over the fronts of a formula's work, as a share of that of the model's own."""

    parsimony = 1e-4  # The work includes the formula's cost, so this only breaks near ties.

    def __init__(self, fronts: Sequence[Array], model: Model, name: str) -> None:
        super().__init__(model.formula(name).feature_set)
        self._model, self._name = model, name
        own = Candidate(model, name)
        order = np.random.default_rng(0).permutation(len(fronts))  # so that the first few are of all sorts
        self._fronts = [fronts[i] for i in order]
        self._own = [own.total(front, ROWS) for front in self._fronts]

    def error(self, genome: Genome, fit: Fit) -> float:
        candidate = Candidate(self._model, self._name, self.formula(genome, fit))
        logs: list[float] = []
        for front, own in zip(self._fronts, self._own, strict=True):
            logs.append(math.log(min(candidate.total(front, ROWS, HOPELESS * own) / own, HOPELESS)))
            if sum(logs) > CLEARLY_WORSE * math.sqrt(len(logs)):
                break
        return math.exp(sum(logs) / len(logs))


class Splitting(Simulation):
    # These functions round alike everywhere, so that both targets reach the same cells.
    settings = Settings(
        population=60,
        generations=25,
        crossover=0.5,
        tournament=4,
        genes=3,
        depth=5,
        constants=3.0,
        functions=("add", "sub", "mul", "div", "min", "max"),
    )
    plan = Plan(size=100, generations=20, every=100, draws=6, points=(range(40, 201),), subsets=19, fronts=20)
    measure = "relative work"

    def __init__(self, name: str, *known: str) -> None:
        self.name, self._known = name, [(gene,) for gene in known]

    def first_genomes(self, model: Model) -> Sequence[Genome]:
        """The model's own formula competes, so that training does not make it worse."""
        return [tuple(map(to_gene, weighted_trees(model.formula(self.name)))), *self._known]

    def check_objectives(self, counts: Sequence[int]) -> None:
        if counts[0] < FEWEST_RANKED_AXES:
            raise ValueError(
                f"the {self.name} formula is used from {FEWEST_RANKED_AXES} objectives, so fronts with "
                f"{counts[0]} teach it nothing"
            )

    def rows(
        self, front: Array, rng: np.random.Generator, model: Model, cells: int
    ) -> Iterator[dict[str, Array]]:
        front, own = rng.permutation(front), Candidate(model, self.name)
        while own.count(front, ROWS, MOST_WORK).work > MOST_WORK:
            front = front[: len(front) * 7 // 8]
        return super().rows(front, rng, model, cells)

    def digest(self, dataset: Dataset, model: Model) -> str:
        return dataset.digest(repr((self.name, model.fingerprint)))

    def fitness(self, dataset: Dataset, settings: Settings, model: Model) -> Fitness:
        return Work(self.fronts(dataset), model, self.name)


# The search starts from random formulas and from these: the defaults, and the plainest rules on ranks.
PIVOT = Splitting("pivot", "sub 0.0 volume", "rank", "mul rank rank")
AXIS_ORDER = Splitting("axis_order", "passing", "add rank face")
