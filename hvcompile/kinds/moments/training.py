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


class FrontSample(Sample):
    """A symmetric formula averages each gene over the cyclic shifts of the objectives.

    A screened one is also computed on the fronts of `Screen`, whose rows follow those that are fitted.
    """

    def __init__(self, dataset: Dataset, symmetric: bool, screen: bool) -> None:
        super().__init__(dataset)
        k = dataset.objectives or 1
        if screen and k > 1:
            self._screen = make_screen(dataset, k)
            extra = dict(zip(self.features.names, self._screen.features.T, strict=True))
            self.columns = {name: np.append(values, extra[name]) for name, values in self.columns.items()}
            self.screened = len(self._screen.features)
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
        self.rows = (self.rows + self.screened) * self.copies

    def combine(self, values: Array) -> Array:
        return self._average(values, slice(len(self.target)))

    def on_screen(self, values: Array) -> Array:
        return self._average(values, slice(len(self.target), None))

    def risk(self, results: Array) -> Array:
        """The root of the RMS miss, so that it counts for half as much as the fitted error."""
        miss = results - np.clip(results, self._screen.low, self._screen.high)
        return (1e-12 + (miss * miss).mean(axis=1)) ** 0.25

    def _average(self, values: Array, rows: slice) -> Array:
        return values[rows] if self.copies == 1 else values.reshape(self.copies, -1)[:, rows].mean(axis=0)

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
