"""Looks up the features that a formula may use."""

from hvcompile.kinds import FeatureSet, get_kind


def feature_set(kind: str, objectives: int | None = None, formula: str | None = None) -> FeatureSet:
    """The features of a kind's main formula, or of the one named."""
    return get_kind(kind).role(formula).features(objectives)
