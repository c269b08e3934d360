"""How the search judges a formula."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from hvcompile.kinds import FeatureSet
from hvcompile.model import Formula
from hvcompile.search.cost import Pricer
from hvcompile.search.genes import Child, Genome, to_expr


class Fit(NamedTuple):
    """A genome's weights, and its error with them."""

    error: float  # positive, and less is better; infinite for a formula that must not win
    bias: float
    weights: tuple[float, ...]


UNDEFINED = Fit(math.inf, 0.0, ())


class Fitness(ABC):
    """Judges genomes on one dataset. The same genome must always get the same fit, so that searches resume.

    A subclass needs only `error`. Every gene then has the weight 1, and constants evolve inside the genes.
    """

    resolution = 0.0  # errors closer than this are equal, so the cheaper formula wins
    parsimony = 1e-5  # in ranking, a cost of 1,000 must lower the error by 1%
    polish = False  # whether fits are so cheap that the winner can be offered thousands of small genes

    def __init__(self, features: FeatureSet) -> None:
        self.features = features
        self.cost = Pricer(features)
        self._fits: dict[Genome, Fit] = {}

    @abstractmethod
    def error(self, genome: Genome, fit: Fit) -> float:
        """The error with these weights, which may have been fitted to other data."""

    def fit(self, genomes: Sequence[Genome]) -> list[Fit]:
        for genome in genomes:
            if genome not in self._fits:
                self._fits[genome] = self.with_weights(genome, 0.0, (1.0,) * len(genome))
        return [self._fits[genome] for genome in genomes]

    def with_weights(self, genome: Genome, bias: float, weights: tuple[float, ...]) -> Fit:
        """What `fit` would give, had it found these weights."""
        return Fit(self.error(genome, Fit(math.inf, bias, weights)), bias, weights)

    def admit(self, children: Sequence[Child]) -> list[Genome]:
        """Each genome with its newcomer, which takes the place of the gene that it was made from."""
        return [
            tuple(sorted({*child.genome, child.newcomer} - {child.origin}))
            if child.newcomer
            else child.genome
            for child in children
        ]

    def formula(self, genome: Genome, fit: Fit) -> Formula:
        """What a model must hold to compute what was judged."""
        return Formula(self.features, fit.bias, zip(fit.weights, map(to_expr, genome), strict=True))

    def close(self) -> None:
        """Frees the caches."""
        self._fits.clear()
