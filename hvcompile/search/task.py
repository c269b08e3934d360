"""What a kind tells the search about one of its formulas: the data, the settings and the fitness."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hvcompile.model import Model
from hvcompile.search.dataset import Array, Dataset
from hvcompile.search.fitness import Fitness
from hvcompile.search.fronts import Plan
from hvcompile.search.genes import Genome
from hvcompile.search.least_squares import Scorer
from hvcompile.search.sample import Sample
from hvcompile.search.settings import Settings


class ModelFront(NamedTuple):
    """Models by rising cost and falling held-out error. The evolved formula's provenance has both."""

    models: list[Model]
    choice: int  # unless the task knows better, the cheapest within 1% of the least error

    def pick(self, number: int | None = None) -> Model:
        if number is not None and not 0 <= number < len(self.models):
            raise ValueError(f"the front has models 0 to {len(self.models) - 1}, and no {number}")
        return self.models[self.choice if number is None else number]


class Task(ABC):
    """How one formula is trained. Its `Role` names an instance, which holds no state."""

    settings: Settings  # the defaults
    switches: tuple[str, ...] = ()  # the true-or-false settings that apply
    plan = Plan()  # how many fronts to take from problems, shapes and files
    columns: tuple[str, ...]  # with one entry to a row, besides `features` and `source`
    has_features = True  # whether a dataset's rows hold the formula's features
    row_noun: str
    result_noun: str  # rows with the same `result` make one; without that column each row does
    least_results = 8  # to fit
    measure = "RMSE"  # what the error is called
    stretch = 5  # generations between checkpoints
    no_rows = ""  # why a front of enough points may give no rows, as the end of a sentence

    def check_objectives(self, counts: Sequence[int]) -> None:  # noqa: B027
        """Refuses fronts with these ascending numbers of objectives, if they teach nothing."""

    @abstractmethod
    def rows(
        self, front: Array, rng: np.random.Generator, model: Model, cells: int
    ) -> Iterator[dict[str, Array]]:
        """The features and columns of each result on a front that spans [0, 1], but for `result` itself.

        `model` gives the other formulas, and `cells` is the most rows to label in a result.
        """

    @abstractmethod
    def label(self, dataset: Dataset) -> Array:
        """What the formula should give on each row."""

    def check(self, dataset: Dataset) -> None:  # noqa: B027
        """Refuses a file whose columns cannot be right."""

    def summary(self, dataset: Dataset) -> str:
        return f"{len(dataset.starts):,} {self.result_noun}{'s' * (len(dataset.starts) != 1)}"

    def digest(self, dataset: Dataset, model: Model) -> str:
        """Stands for all that the fitness depends on, so that a checkpoint resumes only its own search."""
        return dataset.digest()

    @abstractmethod
    def fitness(self, dataset: Dataset, settings: Settings, model: Model) -> Fitness:
        """The judge of formulas on these rows. `model` gives the other formulas."""

    def first_genomes(self, model: Model) -> Sequence[Genome]:
        """Known good ones, for the first generation."""
        return ()

    def baselines(self) -> dict[str, Model]:
        """Simple models, by name, that `evaluate` shows beside the one that it scores."""
        return {}

    def choose(self, front: ModelFront, held: Dataset) -> ModelFront:
        """Has the last word on the finalists, and may judge them in ways too slow for the search."""
        return front


class Regression(Task):
    """A formula that is fitted to labelled rows by least squares."""

    quantity: str  # what a result is

    def sample(self, dataset: Dataset, settings: Settings) -> Sample:
        """With the switches off, it must score a model's formula as it stands."""
        return Sample(dataset)

    def fitness(self, dataset: Dataset, settings: Settings, model: Model) -> Fitness:
        return Scorer(self.sample(dataset, settings), settings.genes)


class Simulation(Task):
    """A formula that is judged by running it on fronts. A dataset holds those, one coordinate to a row."""

    columns = ("result", "objectives", "value")
    has_features = False
    row_noun = "unlabelled point"
    result_noun = "front"
    stretch = 1

    def rows(
        self, front: Array, rng: np.random.Generator, model: Model, cells: int
    ) -> Iterator[dict[str, Array]]:
        objectives = np.full(front.size, front.shape[1])
        yield {"features": np.empty((front.size, 0)), "objectives": objectives, "value": front.ravel()}

    def label(self, dataset: Dataset) -> Array:
        return dataset.columns["value"]

    def fronts(self, dataset: Dataset) -> list[Array]:
        counts = dataset.columns["objectives"][dataset.starts].astype(int)
        parts = np.split(dataset.columns["value"].astype(np.float64), dataset.starts[1:])
        return [values.reshape(-1, k) for values, k in zip(parts, counts, strict=True)]

    def check(self, dataset: Dataset) -> None:
        self.fronts(dataset)

    def digest(self, dataset: Dataset, model: Model) -> str:
        return dataset.digest(repr((dataset.formula, model.with_formula(dataset.formula, "0").fingerprint)))
