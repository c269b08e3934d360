"""The seven statistics per objective of Sandoval et al. (2022), on min-max normalised points.

They follow MATLAB, as the authors' tables do: `std` divides by n - 1, skewness and kurtosis are the biased
ones, kurtosis is not excess, and quartiles are Hazen's.
"""

from functools import cache

from hvcompile.kinds.base import Feature, FeatureSet

QUANTILES = ("q1", "median", "q3")

# Central sums from power sums about any shift. `{j}` stands for the objective.
_D = "(sum1_{j} * share)"
_M2 = f"(sum2_{{j}} - {_D} * sum1_{{j}})"
_M3 = f"(sum3_{{j}} - {_D} * (3 * sum2_{{j}} - 2 * ({_D} * sum1_{{j}})))"
_M4 = f"(sum4_{{j}} - {_D} * (4 * sum3_{{j}} - {_D} * (6 * sum2_{{j}} - 3 * ({_D} * sum1_{{j}}))))"

_ACCUMULATORS = {
    "shift_{j}": "the value that objective {j}'s sums are taken about",
    "sum1_{j}": "sum of objective {j} less its shift",
    "sum2_{j}": "sum of the squares",
    "sum3_{j}": "sum of the cubes",
    "sum4_{j}": "sum of the fourth powers",
    "q1_at_{j}": "objective {j} a quarter of the way through its sorted column",
    "median_at_{j}": "half of the way",
    "q3_at_{j}": "three quarters of the way",
}

# In the order of the authors' tables.
_FEATURES = {
    "mean": Feature(f"shift_{{j}} + {_D}", "mean of objective {j}"),
    "median": Feature("median_at_{j}", "median of objective {j}"),
    "std": Feature(f"sqrt({_M2} * bessel)", "standard deviation of objective {j}"),
    "q1": Feature("q1_at_{j}", "first quartile of objective {j}"),
    "q3": Feature("q3_at_{j}", "third quartile of objective {j}"),
    "kurt": Feature(f"{_M4} / ({_M2} * ({_M2} * share))", "kurtosis of objective {j}"),
    "skew": Feature(f"{_M3} / ({_M2} * sqrt({_M2} * share))", "skewness of objective {j}"),
}


@cache
def describe(objectives: int | None) -> FeatureSet:
    """The set for fronts with this many objectives."""
    if objectives is None:
        raise ValueError("the moments features need a number of objectives")
    columns = range(1, objectives + 1)
    accumulators = {"share": "1 / n, for n points", "bessel": "1 / (n - 1)"}
    accumulators |= {
        name.format(j=j): meaning.format(j=j) for j in columns for name, meaning in _ACCUMULATORS.items()
    }
    features = {
        f"{name}_{j}": Feature(feature.expr.format(j=j), feature.meaning.format(j=j))
        for name, feature in _FEATURES.items()
        for j in columns
    }
    return FeatureSet(accumulators, features)
