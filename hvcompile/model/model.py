"""A model, and its file."""

import json
import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hvcompile.face.engine import MAX_OBJECTIVES
from hvcompile.files import write_atomic
from hvcompile.kinds import KINDS, FeatureSet, Kind
from hvcompile.model import limits
from hvcompile.model.errors import ModelError, check_fields, quote
from hvcompile.model.formula import Formula, Term, read_terms
from hvcompile.model.tree import Tree

FORMAT = 2  # which added `formulas`; a model without them is written as format 1


@dataclass(frozen=True, init=False)
class Model:
    """The formulas of one kind of model. Making one checks it.

    `features` names the kind. `bias`, `terms` and `provenance` are those of its main formula. `formulas`
    holds any others by name; each may be given as a `Formula`, as it stands in a file, or as a lone `expr`.
    """

    name: str
    features: str
    bias: float
    terms: tuple[Term, ...]
    objectives: int | None
    provenance: dict[str, Any] = field(hash=False, repr=False)
    # What to call it on a command line: a bundled name, or a file's name without its directory.
    source: str | None = field(compare=False, repr=False)
    formulas: dict[str, Formula] = field(hash=False)
    _main: Formula = field(init=False, compare=False, repr=False)

    def __init__(
        self,
        name: str,
        features: str,
        bias: float,
        terms: Iterable[tuple[float, str]] = (),
        objectives: int | None = None,
        provenance: Mapping[str, Any] | None = None,
        source: str | None = None,
        formulas: Mapping[str, Formula | dict[str, Any] | str] | None = None,
    ) -> None:
        vars(self).update(name=check_identifier(name), features=_check_kind(features), source=source)
        objectives = _check_objectives(self.kind, objectives)
        main = Formula(self.kind.role().features(objectives), bias, terms, provenance)
        vars(self).update(
            objectives=objectives,
            bias=main.bias,
            terms=main.terms,
            provenance=main.provenance,
            formulas=_check_formulas(self.kind, objectives, {} if formulas is None else formulas),
            _main=main,
        )

    def __getstate__(self) -> dict[str, Any]:
        state = {each.name: getattr(self, each.name) for each in fields(self) if each.init}
        return state | {"formulas": {name: formula.to_dict() for name, formula in self.formulas.items()}}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Makes the model anew from a pickle, which an earlier release may have written."""
        given = {each.name: state[each.name] for each in fields(self) if each.init and each.name in state}
        Model.__init__(self, **given)

    @property
    def kind(self) -> Kind:
        return KINDS[self.features]

    def formula(self, name: str | None = None) -> Formula:
        """The main formula, or the one so called: the model's own, or else the kind's default."""
        role = self.kind.role(name)
        if role is self.kind.role():
            return self._main
        return self.formulas.get(role.name) or Formula.read(role.features(self.objectives), role.default)

    def with_formula(self, name: str | None, formula: Formula | dict[str, Any] | str) -> "Model":
        """A copy in which this formula takes the place of the one so called."""
        role = self.kind.role(name)
        if role is not self.kind.role():
            return replace(self, source=None, formulas={**self.formulas, role.name: formula})  # type: ignore[dict-item]
        main = Formula.read(self.feature_set, formula)
        return replace(self, source=None, bias=main.bias, terms=main.terms, provenance=main.provenance)

    @property
    def fingerprint(self) -> tuple[object, ...]:
        """All of the model that bears on results."""
        others = [(name, formula.bias, formula.terms) for name, formula in self.formulas.items()]
        return self.features, self.objectives, self.bias, self.terms, *others

    @property
    def trees(self) -> tuple[Tree, ...]:
        return self._main.trees

    @property
    def feature_set(self) -> FeatureSet:
        return self._main.feature_set

    @property
    def feature_names(self) -> tuple[str, ...]:
        """Every feature that the main formula may use, in the order of a row of data."""
        return self._main.feature_names

    @property
    def used_features(self) -> tuple[str, ...]:
        """Those that it mentions, in the same order."""
        return self._main.used_features

    def predict(self, features: ArrayLike) -> NDArray[np.float64]:
        """The main formula as written, on rows in `feature_names` order."""
        return self._main.predict(features)

    def reduced(self) -> "Model":
        """The same, without the terms and operations that do nothing."""
        return self._changed(Formula.reduced)

    def rounded(self, digits: int) -> "Model":
        """The same with its numbers cut to so many significant digits, for reading."""
        return self._changed(lambda formula: formula.rounded(digits))

    def _changed(self, change: Callable[[Formula], Formula]) -> "Model":
        model = self
        for role in self.kind.roles:
            model = model.with_formula(role.name, change(self.formula(role.name)))
        return model

    def to_dict(self) -> dict[str, Any]:
        version = FORMAT if self.formulas else 1
        data: dict[str, Any] = {"format": version, "name": self.name, "features": self.features}
        if self.objectives is not None:
            data["objectives"] = self.objectives
        data |= self._main.to_dict()
        if self.formulas:
            data["formulas"] = {name: formula.to_dict() for name, formula in self.formulas.items()}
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
        optional = ("objectives", "provenance", "formulas")
        check_fields("", data, ("format", "name", "features", "bias", "terms"), optional)
        given = {key: data.get(key) for key in optional}
        return cls(
            data["name"], data["features"], data["bias"], read_terms(data["terms"]), **given, source=source
        )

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
        raise ModelError(f"format: must be 1 or {FORMAT}, not {quote(version)}")
    if version > FORMAT:
        raise ModelError(
            f"format: {quote(version)} is newer than this release reads ({FORMAT}); upgrade hvcompile"
        )


def _check_kind(name: Any) -> str:
    if not isinstance(name, str) or name not in KINDS:
        raise ModelError(f"features: must be {' or '.join(map(repr, KINDS))}, not {quote(name)}")
    return name


def _check_objectives(kind: Kind, count: Any) -> int | None:
    if not kind.fixed_objectives:
        if count is not None:
            fixed = " and ".join(name for name, each in KINDS.items() if each.fixed_objectives)
            raise ModelError(
                f"objectives: is for {fixed} models only; a {kind.name} model serves every count"
            )
        return None
    if count is None:
        raise ModelError(f"objectives: is missing, and a {kind.name} model needs it")
    if isinstance(count, bool) or not isinstance(count, int | np.integer) or not 1 <= count <= MAX_OBJECTIVES:
        raise ModelError(f"objectives: must be a whole number from 1 to {MAX_OBJECTIVES}, not {quote(count)}")
    return int(count)


def _check_formulas(kind: Kind, objectives: int | None, given: Any) -> dict[str, Formula]:
    """The formulas other than the main one, in the kind's order."""
    if not isinstance(given, Mapping):
        raise ModelError(f"formulas: must be an object, not {quote(given)}")
    check_fields("formulas.", dict(given), (), tuple(role.name for role in kind.roles[1:]))
    formulas = {}
    for role in kind.roles[1:]:
        if role.name in given:
            try:
                formulas[role.name] = Formula.read(role.features(objectives), given[role.name])
            except ModelError as error:
                raise ModelError(f"formulas.{role.name}: {error}") from None
    return formulas
