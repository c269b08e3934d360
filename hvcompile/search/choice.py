"""From what the searches found to the front of held-out error against cost."""

import math
import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

from hvcompile.model import OPERATORS
from hvcompile.search.dataset import Dataset
from hvcompile.search.evolution import Evolution, State
from hvcompile.search.fitness import Fit, Fitness
from hvcompile.search.genes import ARITY, Child, Gene, Genome
from hvcompile.search.settings import Settings

SLACK = 0.01  # the default choice is the cheapest within this share of the least error
SWEEPS, SHORTLIST = 2, 100

Weighted = tuple[Genome, Fit]


class Candidate(NamedTuple):
    cost: int
    held_out: float
    fitted: float
    genome: Genome
    fit: Fit


def find_front(evolution: Evolution, states: Sequence[State], held: Dataset) -> list[Candidate]:
    """By rising cost and falling held-out error. The first has no genes.

    With several searches, the mean of their choices competes too: their errors partly cancel.
    """
    scorer, settings = evolution.scorer, evolution.settings
    judge = evolution.task.fitness(held, settings, evolution.model)

    def front_of(formulas: Iterable[Weighted]) -> list[Candidate]:
        scored = [(scorer.cost(f[0]), judge.error(*f), *f) for f in formulas]
        if settings.screen and scored:
            # Among hundreds of formulas, the least held-out error is largely luck. So the front ends at the
            # one that does best on the fitted rows, the held-out rows and the screen together.
            last = min(scored, key=lambda s: (math.hypot(s[1], s[3].error), s[0]))
            scored = [each for each in scored if each is last or (each[0] < last[0] and each[1] > last[1])]
        front: list[Candidate] = []
        for cost, error, genome, fit in sorted(scored):
            if error < (front[-1].held_out - scorer.resolution if front else math.inf):
                front.append(Candidate(cost, error, scorer.error(genome, fit), genome, fit))
        return front

    fronts = [front_of(_formulas(evolution, state)) for state in states]
    formulas = [(member.genome, member.fit) for front in fronts for member in front]
    if len(fronts) > 1 and all(fronts):
        formulas.append(_mean(scorer, [front[default_choice(front)] for front in fronts]))
    pooled = front_of(formulas)
    judge.close()
    return pooled


def default_choice(front: Sequence[Candidate]) -> int:
    return next(i for i, member in enumerate(front) if member.held_out <= front[-1].held_out * (1 + SLACK))


def _formulas(evolution: Evolution, state: State) -> list[Weighted]:
    archive = dict(state.archive)
    if evolution.scorer.polish:
        _polish(evolution, state.population[0], archive)
    _prune(evolution, archive)
    genomes = sorted({(), *(genome for _, genome in archive.values())})
    return list(map(_without_idle_genes, genomes, evolution.scorer.fit(genomes)))


def _mean(scorer: Fitness, members: Sequence[Candidate]) -> Weighted:
    weights: defaultdict[Gene, float] = defaultdict(float)
    for member in members:
        for gene, weight in zip(member.genome, member.fit.weights, strict=True):
            weights[gene] += weight / len(members)
    bias = sum(member.fit.bias for member in members) / len(members)
    return tuple(weights), scorer.with_weights(tuple(weights), bias, tuple(weights.values()))


def _small_genes(settings: Settings) -> list[Gene]:
    """The features, and one operator over them: all, or about twenty generations' worth."""
    genes = [
        " ".join((name, *inputs))
        for name in (settings.functions if settings.depth > 1 else ())
        for inputs in product(settings.features, repeat=ARITY[name])
        if not OPERATORS[name].commutes or inputs[0] <= inputs[1]
    ]
    return [*settings.features, *random.Random(0).sample(genes, min(len(genes), 20 * settings.population))]


def _polish(evolution: Evolution, genome: Genome, archive: dict[int, tuple[float, Genome]]) -> None:
    """Offers the winner every small gene, and takes in the best for as long as that helps.

    Once it has a long approximation of log(x), the search seldom comes upon log(x) itself.
    """
    best = evolution.score([genome], archive)[genome]
    for _ in range(SWEEPS):
        offered, start = _small_genes(evolution.settings), genome
        for _ in range(evolution.settings.genes):
            offered = [gene for gene in offered if gene not in genome]
            children = evolution.scorer.admit([Child(genome, gene) for gene in offered])
            scores = evolution.score(children, archive)
            ranked = sorted(zip(map(scores.__getitem__, children), children, offered, strict=True))
            if not ranked or ranked[0][0] >= best:
                break
            best, genome, _gene = ranked[0]
            offered = [gene for _, _, gene in ranked[:SHORTLIST]]
        if genome == start:
            return


def _prune(evolution: Evolution, archive: dict[int, tuple[float, Genome]]) -> None:
    """Adds what is left of each leading genome as it loses its least useful gene, again and again.

    The search only ever asks for less error, so its cheap genomes are its early, poor ones.
    """
    least = math.inf
    for _, (error, genome) in sorted(archive.items()):
        if error < least:
            least = error
            while len(genome) > 1:
                scores = evolution.score([genome[:i] + genome[i + 1 :] for i in range(len(genome))], archive)
                genome = min(scores, key=scores.__getitem__)


def _without_idle_genes(genome: Genome, fit: Fit) -> Weighted:
    kept = [i for i, weight in enumerate(fit.weights) if weight]
    return tuple(genome[i] for i in kept), fit._replace(weights=tuple(fit.weights[i] for i in kept))
