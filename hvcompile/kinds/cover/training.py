"""How the `covered` formula is trained: on cells at which a kernel stopped, each with its true cover."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from hvcompile.kinds.cover.cells import MIDPOINT, label_cells
from hvcompile.kinds.cover.constants import FORMULA_LIMIT
from hvcompile.kinds.cover.features import CLAMPED, GATE, PROBE
from hvcompile.model import Model, load_model
from hvcompile.search.dataset import Array, Dataset
from hvcompile.search.fronts import Plan
from hvcompile.search.genes import Gene
from hvcompile.search.labelling import extractor
from hvcompile.search.sample import Sample
from hvcompile.search.settings import Settings
from hvcompile.search.task import Regression


class CellSample(Sample):
    """A result is the mean over its cells, weighted by their gaps.

    Its error is what is left after the cells' errors have cancelled, as a share of the width of the bounds.
    An anchored formula corrects the rays where cells are few: t = PROBE + GATE * (CLAMPED - PROBE + formula).
    """

    ridge = 1e-3  # Large weights that cancel on the training cells would not on others.

    def __init__(self, dataset: Dataset, anchored: bool = False) -> None:
        super().__init__(dataset)
        self._anchored, self._starts, self._shares = anchored, dataset.starts, dataset.shares
        self._start, self._span = (dataset.columns[key][self._starts] for key in ("start", "span"))
        self._base, self._gate = np.zeros(self.rows), np.ones(self.rows)
        if anchored:
            if not {PROBE, CLAMPED, GATE} <= self.columns.keys():
                raise ValueError(f"anchored needs the features {PROBE}, {CLAMPED} and {GATE}")
            probe, self._gate, self.always = self.columns[PROBE], self.columns[GATE], (PROBE,)
            self._base = probe + self._gate * (self.columns[CLAMPED] - probe)
        self._gated = self._shares * self._gate
        self.truth, self.target = self._mean(dataset.label), self._mean(dataset.label - self._base)
        self.weights = self._weigh(dataset.columns["chance"], dataset.columns["probe"])

    def combine(self, values: Array) -> Array:
        return np.add.reduceat(values * self._gated, self._starts)

    def results(self, values: Array) -> Array:
        places = np.nan_to_num(self._base + self._gate * values, nan=0.5)
        return np.clip(self._mean(np.clip(places, -FORMULA_LIMIT, FORMULA_LIMIT)), 0.0, 1.0)

    def in_units(self, results: Array) -> Array:
        return self._start + self._span * results

    def terms(
        self, bias: float, genes: Iterable[tuple[float, Gene]]
    ) -> tuple[float, list[tuple[float, str]]]:
        if not self._anchored:
            return super().terms(bias, genes)
        gated = [(weight, f"mul {GATE} {gene}") for weight, gene in [(1.0, f"sub {CLAMPED} {PROBE}"), *genes]]
        return super().terms(0.0, [(1.0, PROBE), (bias, GATE), *gated])

    def _weigh(self, chance: Array, probe: Array) -> Array:
        """How much each result counts in the fit."""
        # A mean of many cells is less noisy than one of few, and so counts for more: by the fourth root
        # of the cells sampled times those that they stand for. Any more would leave lone cells unfitted.
        weights = self._mean(self._shares * np.sqrt(chance)) ** -0.5
        # A ray estimate far outside its bounds is clamped in use, so it must not steer the fit.
        weights /= 1.0 + self._mean(self._shares * (probe - 0.5) ** 4)
        # Where the bounds are wider than the value, the same share of their width is a larger error.
        width, value = np.abs(self._span), np.abs(self.in_units(np.clip(self.truth, 0.0, 1.0)))
        weights *= np.sqrt(width / np.clip(value, width / 400, width))
        return weights / weights.mean()

    def _mean(self, values: Array) -> Array:
        return np.add.reduceat(values * self._shares, self._starts)


class Covered(Regression):
    # The formula runs on every cell, also on cells unlike any in training. So its functions have no poles,
    # and its features are bounded whatever the numbers of points and objectives.
    settings = Settings(
        generations=100,
        genes=8,
        depth=4,
        constants=1.0,
        functions=("add", "sub", "mul", "min", "max"),
        features=(
            *("lead", "outside", "tightness", "scarcity", "flatness", "focus", "level", "reach", "likeness"),
            *("bulk", "filling", "apart", "shallowness", CLAMPED),
        ),
        anchored=True,
    )
    switches = ("anchored",)
    plan = Plan(fronts=20, cells=64)
    columns = ("result", "share", "chance", "cover", "low", "gap", "probe", "exact", "start", "span")
    row_noun, result_noun = "cell", "whole result"
    quantity = "place between the bounds"
    no_rows = " and is too large for a closed form"

    def check_objectives(self, counts: Sequence[int]) -> None:
        if counts[0] <= 3:
            raise ValueError(
                f"with {counts[0]} objectives a cover kernel is always exact, so there is nothing to learn; "
                "use 4 or more, or the moments features"
            )

    def rows(
        self, front: Array, rng: np.random.Generator, model: Model, cells: int
    ) -> Iterator[dict[str, Array]]:
        kernel = extractor(model.with_formula(None, MIDPOINT.formula()), front.shape[1])
        return label_cells(kernel, front, rng, cells)

    def label(self, dataset: Dataset) -> Array:
        """The cover's place in its gap.

        A sampled cell stands for others, whose ray estimates are right on average. So its own is corrected
        only as far as it stands for itself. Otherwise a fit would trade bias, which adds up over a result's
        many cells, against the scatter of a small sample, which does not.
        """
        columns = dataset.columns
        place, probe = (columns["cover"] - columns["low"]) / columns["gap"], columns["probe"]
        return probe + columns["chance"] * (place - probe)

    def check(self, dataset: Dataset) -> None:
        if min(dataset.columns[key].min() for key in ("gap", "share", "chance")) <= 0:
            raise ValueError("has a cell whose gap, share or chance is not positive")
        if not dataset.columns["span"].all():
            raise ValueError("has a result whose span is 0")

    def baselines(self) -> dict[str, Model]:
        return {"midpoint": load_model("default").with_formula(None, MIDPOINT.formula())}

    def summary(self, dataset: Dataset) -> str:
        exact = dataset.columns["exact"].mean()
        return f"{len(dataset):,} cells ({exact:.0%} labelled exactly) of {super().summary(dataset)}"

    def sample(self, dataset: Dataset, settings: Settings) -> Sample:
        return CellSample(dataset, settings.anchored)


COVERED = Covered()
