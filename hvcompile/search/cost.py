"""What a formula costs to evaluate, counted in additions."""

from functools import lru_cache

from hvcompile.kinds import FeatureSet
from hvcompile.model import OPERATORS, parse
from hvcompile.model.tree import variables
from hvcompile.search.genes import Gene, Genome
from hvcompile.search.sample import PROBE

TERM = 2  # a weight's product and sum

#: The accumulators that a kernel fills only for a formula that needs them.
PROBES = {"sampled": 400}


class Pricer:
    def __init__(self, features: FeatureSet, views: int, anchored: bool = False) -> None:
        self._views = views
        self._always = (PROBE,) if anchored else ()
        self._probes = {
            name: variables(parse(feature.expr, tuple(features.accumulators))) & PROBES.keys()
            for name, feature in features.features.items()
        }
        self._gene = lru_cache(1 << 14)(self._price)

    def __call__(self, genome: Genome) -> int:
        prices = list(map(self._gene, genome + self._always))
        probes = frozenset().union(*[needs for _, needs in prices])
        return self._views * sum([price for price, _ in prices]) + sum(PROBES[name] for name in probes)

    def _price(self, gene: Gene) -> tuple[int, frozenset[str]]:
        tokens = gene.split(" ")
        price = TERM + sum(OPERATORS[token].cost for token in tokens if token in OPERATORS)
        return price, frozenset().union(*[self._probes.get(token, ()) for token in tokens])
