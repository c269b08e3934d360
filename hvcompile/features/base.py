"""What a feature set is."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple


class Feature(NamedTuple):
    """A formula over the extractor's accumulators, in the language of a model's `expr`.

    It is kept as text so that a model can be read without sympy, which only the compiler needs.
    """

    expr: str
    meaning: str


@dataclass(frozen=True)
class FeatureSet:
    """The accumulators that an extractor fills (name to meaning), and the features made from them."""

    accumulators: Mapping[str, str]
    features: Mapping[str, Feature]

    @property
    def names(self) -> tuple[str, ...]:
        """The features in the order of a row of data."""
        return tuple(self.features)
