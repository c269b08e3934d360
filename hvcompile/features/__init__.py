"""The feature sets. Each is defined here once, and the compiler prints it into both targets."""

from functools import cache

from hvcompile.features import cover, moments
from hvcompile.features.base import Feature, FeatureSet

__all__ = ["KINDS", "Feature", "FeatureSet", "feature_set"]

KINDS = ("cover", "moments")


@cache
def feature_set(kind: str, objectives: int | None = None) -> FeatureSet:
    """The set called `kind`. Only `moments` depends on the number of objectives."""
    if kind == "cover":
        return FeatureSet(cover.ACCUMULATORS, cover.FEATURES)
    if kind != "moments":
        raise ValueError(f"unknown feature set {kind!r}; the sets are {' and '.join(KINDS)}")
    if objectives is None:
        raise ValueError("the moments features need a number of objectives")
    return moments.describe(objectives)
