"""How well a model's formula predicts a dataset."""

import math
from typing import NamedTuple

import numpy as np

from hvcompile.model import Model
from hvcompile.search.dataset import Array, Dataset, describe
from hvcompile.search.sample import Sample


class Scores(NamedTuple):
    """Over fronts for `moments`. For `cover`, over whole results, as places between their bounds."""

    predicted: Array
    true: Array
    undefined: int  # rows on which the formula is NaN or infinite; such a front is left out
    rmse: float
    pearson: float
    relative: float  # mean of |error| / true value, in the result's own units


def score(model: Model, dataset: Dataset) -> Scores:
    if (model.features, model.objectives) != (dataset.kind, dataset.objectives):
        count = f" for {model.objectives} objectives" if model.objectives else ""
        raise ValueError(
            f"{model.source or model.name} is a {model.features} model{count}, but {describe(dataset)}"
        )
    rows = np.zeros((len(dataset), len(model.feature_names)))
    rows[:, [model.feature_names.index(name) for name in model.used_features]] = dataset.select(
        model.used_features
    )
    values = model.predict(rows)
    sample = Sample(dataset)
    predicted, true = sample.results(values), sample.truth
    start, span = np.zeros(1), np.ones(1)
    if dataset.kind == "cover":
        start, span = (dataset.columns[key][dataset.starts] for key in ("start", "span"))
    with np.errstate(all="ignore"):
        relative = np.abs(span * (predicted - true) / (start + span * true))
        defined = np.isfinite(predicted)
        predicted, true = predicted[defined], true[defined]
        varies = len(true) > 1 and np.ptp(predicted) > 1e-12 and np.ptp(true) > 0
        return Scores(
            predicted,
            true,
            undefined=int((~np.isfinite(values)).sum()),
            rmse=math.sqrt(_mean(sample.weights[defined] * (predicted - true) ** 2)),
            pearson=float(np.corrcoef(predicted, true)[0, 1]) if varies else math.nan,
            relative=_mean(relative[np.isfinite(relative)]),
        )


def _mean(values: Array) -> float:
    return float(values.mean()) if len(values) else math.nan
