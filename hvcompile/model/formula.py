"""One formula of a model: a weighted sum of expressions over a set of features."""

import math
import numbers
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hvcompile.kinds import FeatureSet
from hvcompile.model import limits
from hvcompile.model.errors import ModelError, check_fields, quote
from hvcompile.model.parser import parse
from hvcompile.model.reduce import collect, reduce
from hvcompile.model.tree import Call, Tree, evaluate, unparse, variables, walk


class Term(NamedTuple):
    weight: float
    expr: str


@dataclass(frozen=True, init=False)
class Formula:
    """`bias + sum(weight * expr)`. Making one checks it."""

    feature_set: FeatureSet = field(compare=False, repr=False)
    bias: float
    terms: tuple[Term, ...]
    provenance: dict[str, Any] = field(hash=False, repr=False)
    trees: tuple[Tree, ...] = field(init=False, compare=False, repr=False)

    def __init__(
        self,
        feature_set: FeatureSet,
        bias: float,
        terms: Iterable[tuple[float, str]] = (),
        provenance: Mapping[str, Any] | None = None,
    ) -> None:
        vars(self).update(
            feature_set=feature_set,
            bias=_check_number("bias", bias),
            terms=_check_terms(list(terms)),
            provenance=_check_provenance({} if provenance is None else provenance),
        )
        vars(self).update(trees=_parse_terms(self.terms, self.feature_names))

    @property
    def feature_names(self) -> tuple[str, ...]:
        """Every feature of the set, in the order of a row of data."""
        return self.feature_set.names

    @property
    def used_features(self) -> tuple[str, ...]:
        """Those that the formula mentions, in the same order."""
        used = set().union(*map(variables, self.trees))
        return tuple(name for name in self.feature_names if name in used)

    def predict(self, features: ArrayLike) -> NDArray[np.float64]:
        """The formula as written, on rows in `feature_names` order. It is NaN or infinite where undefined."""
        rows = np.asarray(features, dtype=np.float64)
        names = self.feature_names
        if rows.ndim != 2 or rows.shape[1] != len(names):
            raise ValueError(f"features must be rows of {len(names)} values, not of shape {rows.shape}")
        columns = dict(zip(names, np.ascontiguousarray(rows.T), strict=True))
        total = np.full(len(rows), self.bias)
        with np.errstate(all="ignore"):
            for term, tree in zip(self.terms, self.trees, strict=True):
                total += term.weight * evaluate(tree, columns)
        return total

    def reduced(self) -> "Formula":
        """The same function, without the terms and operations that do nothing."""
        weighted = [(term.weight, reduce(tree)) for term, tree in zip(self.terms, self.trees, strict=True)]
        bias, terms = collect(self.bias, weighted)
        try:
            return Formula(self.feature_set, bias, [(w, unparse(tree)) for w, tree in terms], self.provenance)
        except ModelError:  # With its spaces and digits written out, an expr at the limit may pass it.
            return self

    def rounded(self, digits: int) -> "Formula":
        """The same with its numbers cut to so many significant digits, for reading."""

        def cut(tree: Any) -> Any:
            if isinstance(tree, Call):
                return Call(tree.operator, tuple(map(cut, tree.args)))
            return tree if isinstance(tree, str) else float(f"{tree:.{digits}g}")

        terms = [
            (cut(term.weight), unparse(cut(tree))) for term, tree in zip(self.terms, self.trees, strict=True)
        ]
        return Formula(self.feature_set, cut(self.bias), terms, self.provenance)

    def to_dict(self) -> dict[str, Any]:
        data: dict[str, Any] = {"bias": self.bias, "terms": [term._asdict() for term in self.terms]}
        if self.provenance:
            data["provenance"] = _check_provenance(self.provenance)
        return data

    @classmethod
    def read(cls, feature_set: FeatureSet, data: Any) -> "Formula":
        """From what `to_dict` gives, from a lone `expr`, or from another formula."""
        if isinstance(data, Formula):
            return data if data.feature_set == feature_set else cls.read(feature_set, data.to_dict())
        if isinstance(data, str):
            return cls(feature_set, 0.0, [(1.0, data)])
        if not isinstance(data, dict):
            raise ModelError(f"must be an expr, or an object with bias and terms, not {quote(data)}")
        check_fields("", data, ("bias", "terms"), ("provenance",))
        return cls(feature_set, data["bias"], read_terms(data["terms"]), data.get("provenance"))


def read_terms(terms: Any) -> list[tuple[Any, Any]]:
    """The weight and expr of each term in a file."""
    if not isinstance(terms, list):
        raise ModelError(f"terms: must be a list, not {quote(terms)}")
    for index, term in enumerate(terms):
        if not isinstance(term, dict):
            raise ModelError(f"terms[{index}]: must be an object with weight and expr, not {quote(term)}")
        check_fields(f"terms[{index}].", term, Term._fields, ())
    return [(term["weight"], term["expr"]) for term in terms]


def _check_number(place: str, value: Any) -> float:
    try:
        if isinstance(value, numbers.Real) and not isinstance(value, bool) and math.isfinite(value):
            return float(value)
    except OverflowError:
        pass
    raise ModelError(f"{place}: must be a finite number, not {quote(value)}")


def _check_terms(terms: list[tuple[Any, Any]]) -> tuple[Term, ...]:
    if len(terms) > limits.MAX_TERMS:
        raise ModelError(f"terms: there are {len(terms):,}, and the limit is {limits.MAX_TERMS}")
    checked = []
    for index, (weight, expr) in enumerate(terms):
        if not isinstance(expr, str):
            raise ModelError(f"terms[{index}].expr: must be a string, not {quote(expr)}")
        checked.append(Term(_check_number(f"terms[{index}].weight", weight), expr))
    return tuple(checked)


def _parse_terms(terms: tuple[Term, ...], names: tuple[str, ...]) -> tuple[Tree, ...]:
    trees: list[Tree] = []
    nodes = 0
    for index, term in enumerate(terms):
        try:
            trees.append(parse(term.expr, names))
        except ModelError as error:
            raise ModelError(f"terms[{index}].expr: {error}") from None
        nodes += sum(1 for _ in walk(trees[-1]))
        if nodes > limits.MAX_NODES:
            raise ModelError(f"terms: hold more than {limits.MAX_NODES:,} operators, features and numbers")
    return tuple(trees)


def _check_provenance(provenance: Any) -> dict[str, Any]:
    """A copy in plain JSON types. A score that is not finite becomes null, since JSON cannot hold it."""

    def plain(value: Any, depth: int) -> Any:
        if depth > limits.MAX_PROVENANCE_DEPTH:
            raise ModelError(f"provenance: is nested more than {limits.MAX_PROVENANCE_DEPTH} deep")
        if isinstance(value, np.ndarray | np.generic):
            value = value.tolist()
        if isinstance(value, Mapping):
            return {str(key): plain(item, depth + 1) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [plain(item, depth + 1) for item in value]
        if isinstance(value, float):
            return value if math.isfinite(value) else None
        if value is None or isinstance(value, str | int):
            return value
        raise ModelError(f"provenance: JSON cannot hold a {type(value).__name__}")

    if not isinstance(provenance, Mapping):
        raise ModelError(f"provenance: must be an object, not {quote(provenance)}")
    return plain(provenance, 0)
