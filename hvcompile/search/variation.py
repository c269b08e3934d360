"""The genetic operators of GPTIPS 2 (Searson 2015), on DEAP's trees."""

import random
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from deap import gp, tools

from hvcompile.model import OPERATORS
from hvcompile.search.genes import Child, Gene, Genome, is_number
from hvcompile.search.settings import Settings

WHOLE_GENE_SHARE = 0.2  # of crossovers
SUBTREE_SHARE, INPUT_SHARE = 0.9, 0.05  # of mutations; the rest nudge a constant
CONSTANT_SHARE = 0.1  # of new leaves
CONSTANT_STEP = 0.1
ATTEMPTS = 10  # to make a child within the depth limit, before the parent is copied


class _Ranked(NamedTuple):
    fitness: int
    genome: Genome


class Breeder:
    """Makes genomes. All its chance comes from `rng`.

    DEAP's random operators are not called, since they draw from the global generator, which the caller and
    other threads (a Dask worker's) use too.
    """

    def __init__(self, settings: Settings, rng: random.Random) -> None:
        self.settings, self.rng = settings, rng

    def first_generation(self, known: Sequence[Genome] = ()) -> list[Genome]:
        """Those of the `known` genomes that keep to the settings, and random ones."""
        settings = self.settings
        allowed = {*settings.features, *settings.functions}
        genomes = [
            self._genome(genome)
            for genome in known
            if all(token in allowed or is_number(token) for gene in genome for token in gene.split(" "))
        ][: settings.population]
        while len(genomes) < settings.population:
            count = self.rng.randint(1, settings.genes)
            genomes.append(self._genome([_gene(self._grow(settings.depth)) for _ in range(count)]))
        return genomes

    def next_generation(self, ranked: Sequence[Genome]) -> list[Child]:
        """`ranked` lists the population, best first."""
        settings = self.settings
        entrants = [_Ranked(-rank, genome) for rank, genome in enumerate(ranked)]

        def parent() -> Genome:
            return tools.selBest([self.rng.choice(entrants) for _ in range(settings.tournament)], 1)[0].genome

        children = [Child(genome) for genome in list(dict.fromkeys(ranked))[: settings.elites]]
        seen = set(map(Child, ranked))
        while len(children) < settings.population:
            if self.rng.random() >= settings.crossover:
                brood = [self.mutate(parent())]
            elif self.rng.random() < WHOLE_GENE_SHARE:
                brood = self.swap_genes(parent(), parent())
            else:
                brood = self.swap_subtrees(parent(), parent())
            for child in brood:
                # Tournaments of 20 soon mate near-twins, and a copy of either would be a wasted place.
                children.append(self.mutate(child.genome) if child in seen else child)
                seen.add(children[-1])
        return children[: settings.population]

    def swap_genes(self, first: Genome, second: Genome) -> list[Child]:
        """Each gene changes sides with probability one half. A child with too many loses some at random."""
        sides: tuple[list[Gene], list[Gene]] = ([], [])
        for gene in first + second:
            sides[self.rng.getrandbits(1)].append(gene)
        return [Child(self._genome(sides[0]) or first), Child(self._genome(sides[1]) or second)]

    def swap_subtrees(self, first: Genome, second: Genome) -> list[Child]:
        """Unlike DEAP's one-point crossover this may cut at a root, so that one-leaf genes take part."""
        a, b = _tree(self.rng.choice(first)), _tree(self.rng.choice(second))
        for _ in range(ATTEMPTS):
            cut_a = a.searchSubtree(self.rng.randrange(len(a)))
            cut_b = b.searchSubtree(self.rng.randrange(len(b)))
            new_a, new_b = _grafted(a, cut_a, b[cut_b]), _grafted(b, cut_b, a[cut_a])
            if max(new_a.height, new_b.height) < self.settings.depth:
                return [_child(first, a, new_a), _child(second, b, new_b)]
        return [Child(first), Child(second)]

    def mutate(self, genome: Genome) -> Child:
        """A gene with no input or constant to change gets a new subtree instead."""
        tree = _tree(self.rng.choice(genome))
        draw = self.rng.random()
        if draw >= SUBTREE_SHARE:
            constant = draw >= SUBTREE_SHARE + INPUT_SHARE
            places = [i for i, node in enumerate(tree) if not node.arity and is_number(node.name) == constant]
            if places:
                place = self.rng.choice(places)
                if constant:
                    leaf = _constant(float(tree[place].name) + self.rng.gauss(0.0, CONSTANT_STEP))
                else:
                    leaf = _node(self.rng.choice(self.settings.features))
                return _child(genome, tree, _grafted(tree, slice(place, place + 1), [leaf]))
        for _ in range(ATTEMPTS):
            cut = tree.searchSubtree(self.rng.randrange(len(tree)))
            mutant = _grafted(tree, cut, self._grow(self.settings.depth))
            if mutant.height < self.settings.depth:
                return _child(genome, tree, mutant)
        return Child(genome)

    def _grow(self, depth: int) -> list[Any]:
        """Koza's ramped half-and-half: a full tree, or one whose branches each stop half of the time."""
        full, height = self.rng.choice((False, True)), self.rng.randint(0, depth - 1)
        nodes, levels = [], [0]
        while levels:
            level = levels.pop()
            stops = level == height or (not full and self.rng.random() < 0.5)
            node = _node(self.rng.choice(self.settings.functions))
            nodes.append(None if stops else node)
            levels += [level + 1] * (0 if stops else node.arity)
        return [node or self._leaf() for node in nodes]

    def _leaf(self) -> Any:
        if self.rng.random() < CONSTANT_SHARE:
            return _constant(self.rng.uniform(-self.settings.constants, self.settings.constants))
        return _node(self.rng.choice(self.settings.features))

    def _genome(self, genes: Sequence[Gene]) -> Genome:
        distinct = sorted(set(genes))
        if len(distinct) > self.settings.genes:
            distinct = sorted(self.rng.sample(distinct, self.settings.genes))
        return tuple(distinct)


@lru_cache(maxsize=4096)
def _node(token: str) -> Any:
    if token in OPERATORS:
        return gp.Primitive(token, [object] * OPERATORS[token].arity, object)
    return gp.Terminal(token, True, object)


def _constant(value: float) -> Any:
    return _node(repr(round(value, 4) + 0.0))


@lru_cache(maxsize=4096)
def _tree(gene: Gene) -> Any:
    """Shared between callers, who must not change it."""
    return gp.PrimitiveTree(map(_node, gene.split(" ")))


def _grafted(tree: Any, cut: slice, branch: Sequence[Any]) -> Any:
    return gp.PrimitiveTree([*tree[: cut.start], *branch, *tree[cut.stop :]])


def _gene(nodes: Sequence[Any]) -> Gene:
    return " ".join([node.name for node in nodes])


def _child(genome: Genome, origin: Sequence[Any], nodes: Sequence[Any]) -> Child:
    gene = _gene(nodes)
    return Child(genome, None if gene in genome else gene, _gene(origin))
