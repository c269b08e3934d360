"""Scores genomes by least squares, without evaluating any subtree or inner product twice.

A child shares all but one gene with its parent, and that gene all but one path. So a child costs a few
vector operations and one row of the Gram matrix, and a generation's weights are one batched solve.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from hvcompile.model import OPERATORS, Formula
from hvcompile.search.cost import Pricer
from hvcompile.search.dataset import Array
from hvcompile.search.fitness import UNDEFINED, Fit, Fitness
from hvcompile.search.genes import Child, Gene, Genome, arguments, is_number
from hvcompile.search.sample import Sample

CACHE_BYTES = 96 << 20  # for subtrees, and as much again for genes
FLAT = 1e-7  # a gene that varies by less than this is a constant with rounding noise
SPIKE = 0.1  # a gene with this share of its variance in one row sits on a pole, and gets no weight


class _Summary(NamedTuple):
    mean: float
    scale: float  # 1 / the norm of the centred values; 0 for a gene that gets no weight
    target: float  # inner product of the unit vector with the centred target


def _dot(a: Array, b: Array) -> float:
    # Not BLAS, whose rounding depends on its thread count, which is shared by the whole process.
    return float(np.einsum("i,i", a, b))


class Scorer(Fitness):
    """The error is the RMSE. A cached value equals a fresh one bit for bit."""

    polish = True

    def __init__(self, sample: Sample, genes: int) -> None:
        super().__init__(sample.features)
        self.sample = sample
        self.cost = Pricer(sample.features, sample.copies, sample.always)
        self.parsimony /= sample.copies
        self._width = genes  # every system is padded to this, so that its rounding is always the same
        self._ridge = sample.ridge
        self._roots = np.sqrt(sample.weights)
        self._constant = sample.combine(np.ones(sample.rows)) * self._roots
        self._uniform = bool((self._constant == 1).all() and (self._roots == 1).all())
        self._averager = self._constant / _dot(self._constant, self._constant)
        self._mean, self._target = self._about_mean(sample.target)
        self._total = _dot(self._target, self._target)
        self._weight = float(sample.weights.sum())
        self.resolution = 1e-6 * math.sqrt(self._total / self._weight)
        self._spike = max(SPIKE, 50 / len(self._target))
        self._column = lru_cache(max(16, CACHE_BYTES // (8 * sample.rows)))(self._evaluate)
        self._centred = lru_cache(max(32, CACHE_BYTES // (8 * len(self._target))))(self._centre)
        self._summary = lru_cache(1 << 16)(self._summarise)
        self._product = lru_cache(1 << 17)(self._correlate)

    def close(self) -> None:
        """Frees the columns now: the caches refer back to this object."""
        for cache in (self._column, self._centred, self._summary, self._product):
            cache.cache_clear()

    def admit(self, children: Sequence[Child]) -> list[Genome]:
        """Each genome with its newcomer. A full one gives up the gene that it then misses least.

        GPTIPS overwrites the gene that was varied, which is nearly always a loss.
        """
        genomes = [(*child.genome, child.newcomer) if child.newcomer else child.genome for child in children]
        full = [i for i, genome in enumerate(genomes) if len(genome) > self._width]
        gram, summaries, _ = self._systems([genomes[i] for i in full], self._width + 1)
        inverse = np.linalg.inv(gram)
        solution = (inverse * summaries[:, None, :, 2]).sum(axis=2)
        loss = solution**2 / np.diagonal(inverse, axis1=1, axis2=2)
        for i, least in zip(full, loss[:, :-1].argmin(axis=1).tolist(), strict=True):
            genomes[i] = genomes[i][:least] + genomes[i][least + 1 :]
        return [tuple(sorted(genome)) for genome in genomes]

    def fit(self, genomes: Sequence[Genome]) -> list[Fit]:
        gram, summaries, defined = self._systems(genomes, self._width)
        means, scales, targets = summaries.transpose(2, 0, 1)
        solution = np.linalg.solve(gram, targets[..., None])[..., 0]
        squares = self._total - (solution * (targets + self._ridge * solution)).sum(axis=1)
        errors = np.sqrt(np.maximum(squares / self._weight, self.resolution**2)).tolist()
        weights = solution * scales
        biases = (self._mean - (weights * means).sum(axis=1)).tolist()
        return [
            Fit(error, bias, tuple(row[: len(genome)])) if ok else UNDEFINED
            for genome, ok, error, bias, row in zip(
                genomes, defined, errors, biases, weights.tolist(), strict=True
            )
        ]

    def formula(self, genome: Genome, fit: Fit) -> Formula:
        return Formula(self.features, *self.sample.terms(fit.bias, zip(fit.weights, genome, strict=True)))

    def error(self, genome: Genome, fit: Fit) -> float:
        return self.sample.error(self._values(genome, fit.bias, fit.weights))

    def with_weights(self, genome: Genome, bias: float, weights: tuple[float, ...]) -> Fit:
        misses = (self.sample.combine(self._values(genome, bias, weights)) - self.sample.target) * self._roots
        return Fit(math.sqrt(_dot(misses, misses) / self._weight), bias, weights)

    def _values(self, genome: Genome, bias: float, weights: tuple[float, ...]) -> Array:
        total = np.full(self.sample.rows, bias)
        with np.errstate(all="ignore"):
            for gene, weight in zip(genome, weights, strict=True):
                total += weight * self._column(gene)
        return total

    def _systems(self, genomes: Sequence[Genome], width: int) -> tuple[Array, Array, list[bool]]:
        """The genes' correlations and summaries, padded to `width`, and which genomes are defined."""
        lower = np.tril_indices(width, -1)
        summaries = np.zeros((len(genomes), width, 3))
        products = np.zeros((len(genomes), len(lower[0])))
        defined = []
        product = self._product
        with np.errstate(all="ignore"):
            for row, genome in enumerate(genomes):
                known = list(map(self._summary, genome))
                defined.append(None not in known)
                if known and defined[-1]:
                    summaries[row, : len(known)] = known
                    pairs = [
                        product(a, b) if a < b else product(b, a)
                        for i, a in enumerate(genome)
                        for b in genome[:i]
                    ]
                    products[row, : len(pairs)] = pairs
        gram = np.zeros((len(genomes), width, width))
        gram[:, lower[0], lower[1]] = gram[:, lower[1], lower[0]] = products
        return gram + (1.0 + self._ridge) * np.eye(width), summaries, defined

    def _evaluate(self, gene: Gene) -> Any:
        root, branches = arguments(gene)
        if branches:
            return OPERATORS[root].function(*map(self._column, branches))
        return np.float64(root) if is_number(root) else self.sample.columns[root]

    def _centre(self, gene: Gene) -> tuple[float, Array]:
        return self._about_mean(self.sample.combine(self._column(gene)))

    def _about_mean(self, values: Array) -> tuple[float, Array]:
        """The constant formula that comes closest to these results, and what it leaves of them."""
        if not self._uniform:
            values = values * self._roots
            mean = _dot(values, self._averager)
            return mean, values - mean * self._constant
        mean = float(values.sum()) / len(values)
        return mean, values - mean

    def _summarise(self, gene: Gene) -> _Summary | None:
        column = self._column(gene)
        if not math.isfinite(column.sum()):
            return None
        if not column.ndim:
            return _Summary(0.0, 0.0, 0.0)
        mean, values = self._centred(gene)
        squares = _dot(values, values)
        if not math.isfinite(squares):
            return None
        flat = math.sqrt(squares / len(values)) <= FLAT * max(1.0, abs(mean))
        if flat or max(values.max(), -values.min()) ** 2 > self._spike * squares:
            return _Summary(0.0, 0.0, 0.0)
        scale = 1.0 / math.sqrt(squares)
        return _Summary(mean, scale, _dot(values, self._target) * scale)

    def _correlate(self, a: Gene, b: Gene) -> float:
        first, second = self._summary(a), self._summary(b)
        assert first and second
        if not (first.scale and second.scale):
            return 0.0
        return _dot(self._centred(a)[1], self._centred(b)[1]) * first.scale * second.scale
