"""A dataset as least squares sees it: columns, and the rule that turns rows into whole results."""

from collections.abc import Iterable

import numpy as np

from hvcompile.search.dataset import Array, Dataset
from hvcompile.search.genes import Gene, Genome, to_expr


class Sample:
    """A formula is fitted by least squares: `combine(its values)` against `target`, with `weights`.

    Here each row is a result, and the formula should give its label. A subclass may have any other rule that
    is linear in the formula, and may fit more targets after the dataset's, which `error` leaves out.
    """

    ridge = 1e-9  # added to the genes' correlations, so that equivalent genes share a weight
    copies = 1  # terms that a gene becomes in the model
    always: Genome = ()  # what `terms` adds to every formula, for its cost

    def __init__(self, dataset: Dataset) -> None:
        self.columns = dict(zip(dataset.names, np.ascontiguousarray(dataset.features.T), strict=True))
        self.features, self.rows = dataset.feature_set, len(dataset)
        self.truth = self.target = dataset.label.astype(np.float64)
        self.weights = np.ones(len(dataset))

    def combine(self, values: Array) -> Array:
        """From a gene's value on each row to its part in each result."""
        return values

    def results(self, values: Array) -> Array:
        """What a kernel makes of a formula's values, to compare with `truth`."""
        return self.combine(values)

    def in_units(self, results: Array) -> Array:
        """Results as the volumes that a user sees."""
        return results

    def terms(
        self, bias: float, genes: Iterable[tuple[float, Gene]]
    ) -> tuple[float, list[tuple[float, str]]]:
        """The bias and terms of a model that computes what this rule makes of these weighted genes."""
        return bias, [(weight, to_expr(gene)) for weight, gene in genes]

    def error(self, values: Array) -> float:
        """RMSE of the results; infinite if the formula is undefined anywhere."""
        if not np.isfinite(values).all():
            return np.inf
        with np.errstate(over="ignore"):
            squares = (self.results(values) - self.truth) ** 2
            return float(np.sqrt(np.mean(self.weights[: len(squares)] * squares)))
