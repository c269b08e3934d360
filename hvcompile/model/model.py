"""A model, and its file: format 1."""

import json
import math
import numbers
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hvcompile.face.engine import MAX_OBJECTIVES
from hvcompile.features import KINDS, FeatureSet, feature_set
from hvcompile.files import write_atomic
from hvcompile.model import limits
from hvcompile.model.errors import ModelError, quote, suggest
from hvcompile.model.parser import parse
from hvcompile.model.tree import Call, Tree, evaluate, unparse, variables, walk

FORMAT = 1


class Term(NamedTuple):
    weight: float
    expr: str


@dataclass(frozen=True, init=False)
class Model:
    """`bias + sum(weight * expr)` over a named feature set. Making one checks it."""

    name: str
    features: str
    bias: float
    terms: tuple[Term, ...]
    objectives: int | None
    provenance: dict[str, Any] = field(hash=False, repr=False)
    # What to call it on a command line: a bundled name, or a file's name without its directory.
    source: str | None = field(compare=False, repr=False)
    trees: tuple[Tree, ...] = field(init=False, compare=False, repr=False)

    def __init__(
        self,
        name: str,
        features: str,
        bias: float,
        terms: Iterable[tuple[float, str]] = (),
        objectives: int | None = None,
        provenance: Mapping[str, Any] | None = None,
        source: str | None = None,
    ) -> None:
        vars(self).update(
            name=check_identifier(name),
            features=features,
            objectives=_check_objectives(features, objectives),
            bias=_check_number("bias", bias),
            terms=_check_terms(list(terms)),
            provenance=_check_provenance({} if provenance is None else provenance),
            source=source,
        )
        vars(self).update(trees=_parse_terms(self.terms, self.feature_names))

    @property
    def feature_set(self) -> FeatureSet:
        return feature_set(self.features, self.objectives)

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

    def rounded(self, digits: int) -> "Model":
        """The same with its numbers cut to so many significant digits, for reading."""

        def cut(tree: Any) -> Any:
            if isinstance(tree, Call):
                return Call(tree.operator, tuple(map(cut, tree.args)))
            return tree if isinstance(tree, str) else float(f"{tree:.{digits}g}")

        terms = [
            (cut(term.weight), unparse(cut(tree))) for term, tree in zip(self.terms, self.trees, strict=True)
        ]
        return Model(self.name, self.features, cut(self.bias), terms, self.objectives, self.provenance)

    def to_dict(self) -> dict[str, Any]:
        data: dict[str, Any] = {"format": FORMAT, "name": self.name, "features": self.features}
        if self.objectives is not None:
            data["objectives"] = self.objectives
        data |= {"bias": self.bias, "terms": [term._asdict() for term in self.terms]}
        if self.provenance:
            data["provenance"] = _check_provenance(self.provenance)
        return data

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=2) + "\n"

    def save(self, path: str | os.PathLike[str]) -> None:
        text = self.to_json()
        _check_size(len(text))
        write_atomic(path, text)

    @classmethod
    def from_dict(cls, data: Any, source: str | None = None) -> "Model":
        if not isinstance(data, dict):
            raise ModelError(f"a model is a JSON object, not {quote(data)}")
        _check_format(data)
        _check_fields("", data, ("format", "name", "features", "bias", "terms"), ("objectives", "provenance"))
        if not isinstance(data["terms"], list):
            raise ModelError(f"terms: must be a list, not {quote(data['terms'])}")
        for index, term in enumerate(data["terms"]):
            if not isinstance(term, dict):
                raise ModelError(f"terms[{index}]: must be an object with weight and expr, not {quote(term)}")
            _check_fields(f"terms[{index}].", term, Term._fields, ())
        terms = [(term["weight"], term["expr"]) for term in data["terms"]]
        optional = data.get("objectives"), data.get("provenance")
        return cls(data["name"], data["features"], data["bias"], terms, *optional, source)

    @classmethod
    def from_json(cls, text: str | bytes, source: str | None = None) -> "Model":
        _check_size(len(text))
        try:
            data = json.loads(text, object_pairs_hook=_unique_keys)
        except ModelError:
            raise
        except RecursionError:
            raise ModelError("the JSON is nested too deeply") from None
        except ValueError as error:
            raise ModelError(f"not JSON: {error}") from None
        return cls.from_dict(data, source)


def check_identifier(name: Any) -> str:
    """`name`, if it can begin every name in a C file."""
    if not isinstance(name, str) or not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name):
        raise ModelError(
            f"name: {quote(name)} is not a C identifier; use a letter, then letters, digits and underscores"
        )
    if len(name) > limits.MAX_NAME_LENGTH:
        raise ModelError(f"name: has {len(name)} characters, and the limit is {limits.MAX_NAME_LENGTH}")
    return name


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    data: dict[str, Any] = {}
    for key, value in pairs:
        if key in data:
            raise ModelError(f"the field {quote(key)} appears twice")
        data[key] = value
    return data


def _check_size(size: int) -> None:
    if size > limits.MAX_FILE_BYTES:
        raise ModelError(f"a model file may hold at most {limits.MAX_FILE_BYTES:,} bytes")


def _check_format(data: dict[str, Any]) -> None:
    if "format" not in data:
        raise ModelError(f'format: is missing; a model file has "format": {FORMAT}')
    version = data["format"]
    if type(version) is not int or version < 1:
        raise ModelError(f"format: must be {FORMAT}, not {quote(version)}")
    if version > FORMAT:
        raise ModelError(
            f"format: {quote(version)} is newer than this release reads ({FORMAT}); upgrade hvcompile"
        )


def _check_fields(
    path: str, data: dict[str, Any], needed: tuple[str, ...], optional: tuple[str, ...]
) -> None:
    known = needed + optional
    for key in data:
        if key not in known:
            place = f"{path[:-1]}: " if path else ""
            raise ModelError(f"{place}unknown field {quote(key)}{suggest(str(key), known)}")
    for key in needed:
        if key not in data:
            raise ModelError(f"{path}{key}: is missing")


def _check_objectives(kind: Any, count: Any) -> int | None:
    if kind not in KINDS:
        raise ModelError(f"features: must be {' or '.join(map(repr, KINDS))}, not {quote(kind)}")
    if kind == "cover":
        if count is not None:
            raise ModelError("objectives: is for moments models only; a cover model serves every count")
        return None
    if count is None:
        raise ModelError("objectives: is missing, and a moments model needs it")
    if isinstance(count, bool) or not isinstance(count, int | np.integer) or not 1 <= count <= MAX_OBJECTIVES:
        raise ModelError(f"objectives: must be a whole number from 1 to {MAX_OBJECTIVES}, not {quote(count)}")
    return int(count)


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
