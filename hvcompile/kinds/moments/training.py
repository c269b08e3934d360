"""How a moments formula is trained: on one row to a front, labelled by its exact hypervolume."""

from collections.abc import Iterable, Iterator

import numpy as np

import hvcompile as hv
from hvcompile.face.engine import MARGIN
from hvcompile.model import Model
from hvcompile.search.dataset import Array, Dataset
from hvcompile.search.genes import Gene, to_expr
from hvcompile.search.labelling import extractor
from hvcompile.search.sample import Sample
from hvcompile.search.settings import Settings
from hvcompile.search.task import Regression


class SymmetricSample(Sample):
    """Each gene is averaged over the cyclic shifts of the objectives."""

    def __init__(self, dataset: Dataset) -> None:
        super().__init__(dataset)
        k = self.copies = dataset.objectives or 1
        parts = [name.rpartition("_") for name in dataset.names]
        self._renamings = [
            {f"{stem}_{j}": f"{stem}_{(int(j) - 1 + shift) % k + 1}" for stem, _, j in parts}
            for shift in range(k)
        ]
        self.columns = {
            name: np.concatenate([self.columns[renamed[name]] for renamed in self._renamings])
            for name in dataset.names
        }
        self.rows *= k

    def combine(self, values: Array) -> Array:
        return values.reshape(self.copies, -1).mean(axis=0)

    def terms(
        self, bias: float, genes: Iterable[tuple[float, Gene]]
    ) -> tuple[float, list[tuple[float, str]]]:
        return bias, [
            (weight / self.copies, to_expr(gene, renamed))
            for weight, gene in genes
            for renamed in self._renamings
        ]


class Hypervolume(Regression):
    settings = Settings()
    switches = ("symmetric",)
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
        return SymmetricSample(dataset) if settings.symmetric else Sample(dataset)


HYPERVOLUME = Hypervolume()
