"""The kinds of model. Each has a folder here, and the rest of the package knows it only by its record."""

from hvcompile.kinds import cover, moments
from hvcompile.kinds.base import Feature, FeatureSet, Kind, Role

__all__ = ["BARE_TABLE_KIND", "DEFAULT_KIND", "KINDS", "Feature", "FeatureSet", "Kind", "Role", "get_kind"]

KINDS = {kind.name: kind for kind in (cover.KIND, moments.KIND)}
DEFAULT_KIND = cover.KIND
BARE_TABLE_KIND = moments.KIND  # of a dataset that names none, as the paper's tables do not


def get_kind(name: str) -> Kind:
    if name not in KINDS:
        raise ValueError(f"unknown feature set {name!r}; the sets are {' and '.join(KINDS)}")
    return KINDS[name]
