"""What a formula costs to evaluate, counted in additions."""

from functools import lru_cache

from hvcompile.kinds import FeatureSet
from hvcompile.model import OPERATORS, parse
from hvcompile.model.tree import variables
from hvcompile.search.genes import Gene, Genome

TERM = 2  # a weight's product and sum


class Pricer:
    """Counts each gene `copies` times and each accumulator once. Every formula has the `always` genes."""

    def __init__(self, features: FeatureSet, copies: int = 1, always: Genome = ()) -> None:
        self._copies, self._always, self._costs = copies, always, features.costs
        self._needs = {
            name: variables(parse(feature.expr, tuple(features.accumulators))) & features.costs.keys()
            for name, feature in features.features.items()
        }
        self._gene = lru_cache(1 << 14)(self._price)

    def __call__(self, genome: Genome) -> int:
        prices = list(map(self._gene, genome + self._always))
        needed = frozenset().union(*[needs for _, needs in prices])
        return self._copies * sum([price for price, _ in prices]) + sum(self._costs[name] for name in needed)

    def _price(self, gene: Gene) -> tuple[int, frozenset[str]]:
        tokens = gene.split(" ")
        price = TERM + sum(OPERATORS[token].cost for token in tokens if token in OPERATORS)
        return price, frozenset().union(*[self._needs.get(token, ()) for token in tokens])
