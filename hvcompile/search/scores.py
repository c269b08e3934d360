"""How well a model's formula predicts a dataset."""

import math
from typing import NamedTuple

import numpy as np

from hvcompile.model import Model
from hvcompile.search.dataset import Array, Dataset, describe
from hvcompile.search.labelling import describe_model
from hvcompile.search.settings import Settings
from hvcompile.search.task import Regression


class Scores(NamedTuple):
    """Over whole results."""

    quantity: str
    predicted: Array
    true: Array
    undefined: int  # rows on which the formula is NaN or infinite; such a result is left out
    rmse: float
    pearson: float
    relative: float  # mean of |error| / true value, in the result's own units


def score(model: Model, dataset: Dataset) -> Scores:
    if (model.features, model.objectives) != (dataset.kind, dataset.objectives):
        raise ValueError(f"{describe_model(model)}, but {describe(dataset)}")
    if not isinstance(task := dataset.task, Regression):
        raise ValueError(f"{describe(dataset)}, so there is nothing to predict")
    formula = model.formula(dataset.formula)
    names, used = formula.feature_names, formula.used_features
    rows = np.zeros((len(dataset), len(names)))
    rows[:, [names.index(name) for name in used]] = dataset.select(used)
    values = formula.predict(rows)
    sample = task.sample(dataset, Settings())
    predicted, true = sample.results(values), sample.truth
    with np.errstate(all="ignore"):
        relative = np.abs(sample.in_units(predicted) / sample.in_units(true) - 1)
        defined = np.isfinite(predicted)
        predicted, true = predicted[defined], true[defined]
        varies = len(true) > 1 and np.ptp(predicted) > 1e-12 and np.ptp(true) > 0
        return Scores(
            task.quantity,
            predicted,
            true,
            undefined=int((~np.isfinite(values)).sum()),
            rmse=math.sqrt(_mean(sample.weights[defined] * (predicted - true) ** 2)),
            pearson=float(np.corrcoef(predicted, true)[0, 1]) if varies else math.nan,
            relative=_mean(relative[np.isfinite(relative)]),
        )


def _mean(values: Array) -> float:
    return float(values.mean()) if len(values) else math.nan
