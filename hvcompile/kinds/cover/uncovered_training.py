"""How the `uncovered` formula is trained: on cells where sampled passes stopped, and then by its fronts."""

from collections.abc import Iterator, Sequence

import numpy as np

import hvcompile as hv
from hvcompile.kinds.cover.cells import log_uniform, sample_by_size
from hvcompile.kinds.cover.constants import CELL_WORK, FIRST_SAMPLES, SAMPLED_WORK
from hvcompile.kinds.cover.training import COVERED
from hvcompile.kinds.cover.uncovered_features import FEATURES
from hvcompile.model import Model
from hvcompile.optimize.problems import get_problem
from hvcompile.search.dataset import Array, Dataset
from hvcompile.search.fronts import Plan
from hvcompile.search.labelling import extractor
from hvcompile.search.sample import Sample
from hvcompile.search.settings import Settings
from hvcompile.search.task import ModelFront, Regression

CONTRIBUTIONS = 12  # to a front
MOST_SAMPLES = 50  # in a pass whose cells are exported
LABEL_BUDGET = 1e7  # Most labels are then exact, and the rest far closer than a formula comes on its own.

# The finalists are the best few within this factor of the least held-out error. Each selects in these runs.
FINALISTS, FINALIST_ERROR = 3, 1.02
TRIAL_PROBLEMS, TRIAL_OBJECTIVES, TRIAL_SEEDS = ("dtlz2", "wfg4", "inverted-dtlz2"), 9, (1, 2, 3)
TRIAL_EVALUATIONS, TRIAL_BUDGET = 4000, 1  # the first pass alone, where the formula matters most
TRIAL_SLACK = 0.01  # The cheapest wins whose hypervolumes are within this share of the best.


def _budget(samples: float, n: int, k: int) -> float:
    return samples * 2 * SAMPLED_WORK * k * (n + CELL_WORK)


def true_share(model: Model, points: Array, lower: Array, upper: Array) -> float:
    """The share of a cell that the points leave uncovered."""
    inside = points[(points < upper).all(axis=1)]
    left = hv.improvement(inside, lower[None], upper, model=model, budget=LABEL_BUDGET, threads=1).value[0]
    return float(left / np.prod(upper - lower))


def final_hypervolume(model: Model) -> float:
    """The mean logarithm of what the trial runs reach, at a near and at a far reference."""
    scores = []
    for name in TRIAL_PROBLEMS:
        problem = get_problem(name, TRIAL_OBJECTIVES)
        for seed in TRIAL_SEEDS:
            arguments = problem, problem.lower, problem.upper, 100, TRIAL_EVALUATIONS, seed
            front = hv.sms_emoa(*arguments, model=model, budget=TRIAL_BUDGET).f / problem.nadir
            scores += [hv.hypervolume(front / ref, 1.0, model=model, budget=3e7).value for ref in (1.1, 2.0)]
    return float(np.log(scores).mean())


class WeightedSample(Sample):
    """A cell counts by the root of its part in the contribution.

    Fitting logarithms alone would give estimates that are too low on average. This weight leans towards the
    cells that are larger than they look, and for log-normal errors by just enough to make up for that.
    """

    ridge = 1e-5

    def __init__(self, dataset: Dataset) -> None:
        super().__init__(dataset)
        weights = np.sqrt(dataset.columns["part"]) * dataset.columns["stands_for"]
        self.weights = weights / weights.mean()


class Uncovered(Regression):
    # The formula also runs on cells unlike any in training, so its functions have no poles, and it has no
    # `dimension`, whose powers go astray with more objectives. Walls and rays would cost more than they add.
    settings = Settings(
        generations=100,
        genes=16,
        depth=3,
        constants=3.0,
        functions=("add", "sub", "mul", "min", "max"),
        features=tuple(name for name in FEATURES if name not in ("dimension", "log_walls", "log_rays")),
    )
    plan = Plan(size=100, generations=50, every=100, fronts=6, cells=4)
    columns = ("log_share", "part", "stands_for")
    row_noun = result_noun = "cell"
    quantity = "logarithm of the uncovered share"
    no_rows = COVERED.no_rows

    def check_objectives(self, counts: Sequence[int]) -> None:
        COVERED.check_objectives(counts)

    def rows(
        self, front: Array, rng: np.random.Generator, model: Model, cells: int
    ) -> Iterator[dict[str, Array]]:
        n, k = front.shape
        kernel = extractor(model, k, "uncovered")
        for row in rng.choice(n, min(n, CONTRIBUTIONS), replace=False).tolist():
            ref = np.full(k, 1.0 + log_uniform(rng, 0.1, 1.0))
            samples = log_uniform(rng, FIRST_SAMPLES, MOST_SAMPLES)
            found = kernel.export_cells(front, ref, row, budget=_budget(samples, n, k))
            if not len(found.features):
                continue
            whole = true_share(model, np.delete(front, row, axis=0), front[row], ref)
            sizes = found.low * found.gap / (whole * np.prod(ref - front[row]))
            chosen, shares = sample_by_size(np.ones(len(sizes)), cells, rng)
            others = np.delete(front, row, axis=0)
            left = np.array([true_share(model, others, found.lower[i], found.upper[i]) for i in chosen])
            yield {
                "features": found.features[chosen],
                "log_share": np.log(left),
                "part": np.minimum(sizes[chosen] * left, 1.0),
                "stands_for": shares,
            }

    def label(self, dataset: Dataset) -> Array:
        return dataset.columns["log_share"]

    def check(self, dataset: Dataset) -> None:
        if min(dataset.columns[key].min() for key in ("part", "stands_for")) < 0:
            raise ValueError("has a cell with a negative weight")

    def sample(self, dataset: Dataset, settings: Settings) -> Sample:
        return WeightedSample(dataset)

    def choose(self, front: ModelFront, held: Dataset) -> ModelFront:
        """A better fit does not always select better, so the fronts that the finalists leave decide."""
        errors = [model.formula("uncovered").provenance["scores"]["held_out"] for model in front.models]
        close = [number for number, error in enumerate(errors) if error <= FINALIST_ERROR * errors[-1]]
        finalists = sorted({close[round(place)] for place in np.linspace(0, len(close) - 1, FINALISTS)})
        if len(finalists) == 1:
            return front._replace(choice=finalists[0])
        scores = np.array([final_hypervolume(front.models[number]) for number in finalists])
        return front._replace(choice=finalists[np.argmax(scores >= scores.max() - TRIAL_SLACK)])


UNCOVERED = Uncovered()
