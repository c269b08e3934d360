"""How a moments formula is trained: on one row to a front, labelled by its exact hypervolume."""

from collections.abc import Iterable, Iterator

import numpy as np

import hvcompile as hv
from hvcompile.face.engine import MARGIN
from hvcompile.kinds.moments.screen import make_screen
from hvcompile.model import Model
from hvcompile.search.dataset import Array, Dataset
from hvcompile.search.genes import Gene, to_expr
from hvcompile.search.labelling import extractor
from hvcompile.search.sample import Sample
from hvcompile.search.settings import Settings
from hvcompile.search.task import Regression

SCREEN_WEIGHT = 0.5  # of all the screen's fronts, relative to all the dataset's


class FrontSample(Sample):
    """A symmetric formula averages each gene over the cyclic shifts of the objectives.

    A screened one is also fitted to the fronts of `make_screen`, whose rows follow the dataset's.
    """

    def __init__(self, dataset: Dataset, symmetric: bool, screen: bool) -> None:
        super().__init__(dataset)
        k = dataset.objectives or 1
        if screen and k > 1:
            features, volumes = make_screen(dataset, k)
            extra = dict(zip(self.features.names, features.T, strict=True))
            self.columns = {name: np.append(values, extra[name]) for name, values in self.columns.items()}
            self.target = np.append(self.target, volumes)
            self.weights = np.append(
                self.weights, np.full(len(volumes), SCREEN_WEIGHT * self.rows / len(volumes))
            )
        self.copies = k if symmetric else 1
        parts = [name.rpartition("_") for name in dataset.names]
        self._renamings = [
            {f"{stem}_{j}": f"{stem}_{(int(j) - 1 + shift) % k + 1}" for stem, _, j in parts}
            for shift in range(self.copies)
        ]
        self.columns = {
            name: np.concatenate([self.columns[renamed[name]] for renamed in self._renamings])
            for name in dataset.names
        }
        self.rows = len(self.target) * self.copies

    def combine(self, values: Array) -> Array:
        return values if self.copies == 1 else values.reshape(self.copies, -1).mean(axis=0)

    def results(self, values: Array) -> Array:
        return self.combine(values)[: len(self.truth)]

    def terms(
        self, bias: float, genes: Iterable[tuple[float, Gene]]
    ) -> tuple[float, list[tuple[float, str]]]:
        return bias, [
            (weight / self.copies, to_expr(gene, renamed))
            for weight, gene in genes
            for renamed in self._renamings
        ]


class Hypervolume(Regression):
    settings = Settings(screen=True)
    switches = ("symmetric", "screen")
    columns = ("hv",)
    row_noun = result_noun = "front"
    quantity = "hypervolume"

    def rows(
        self, front: Array, rng: np.random.Generator, model: Model, cells: int
    ) -> Iterator[dict[str, Array]]:
        k = front.shape[1]
        volume = hv.hypervolume(front, np.full(k, 1 + MARGIN), budget=None).value
        yield {"features": extractor(model, k).export_features(front)[None], "hv": np.array([volume])}

    def label(self, dataset: Dataset) -> Array:
        return dataset.columns["hv"]

    def sample(self, dataset: Dataset, settings: Settings) -> Sample:
        return FrontSample(dataset, settings.symmetric, settings.screen)


HYPERVOLUME = Hypervolume()
