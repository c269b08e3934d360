"""Labelled rows of features, and their file: format 1."""

import hashlib
import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from hvcompile.face.engine import MAX_OBJECTIVES
from hvcompile.files import open_atomic
from hvcompile.kinds import BARE_TABLE_KIND, KINDS, FeatureSet, Kind, Role
from hvcompile.npz import load_arrays

if TYPE_CHECKING:
    from hvcompile.search.task import Task

FORMAT = 1

Array = NDArray[Any]


@dataclass(frozen=True, eq=False)
class Dataset:
    """Rows to train one formula on. Its `Task` says what a row is, and names the columns."""

    kind: str
    names: tuple[str, ...]
    features: Array
    columns: Mapping[str, Array]
    sources: tuple[str, ...]  # the runs, files or draws that the rows came from
    objectives: int | None = None  # if the kind fixes them
    name: str = "dataset"
    dropped: int = 0  # rows left out for a NaN or an infinity
    recipe: Mapping[str, Any] = field(default_factory=dict)
    formula: str | None = None  # if not the kind's main one

    def __len__(self) -> int:
        return len(self.features)

    @property
    def role(self) -> Role:
        return KINDS[self.kind].role(self.formula)

    @property
    def task(self) -> "Task":
        return self.role.task

    @property
    def feature_set(self) -> FeatureSet:
        return self.role.features(self.objectives)

    @property
    def label(self) -> Array:
        """What the formula should give on each row."""
        return self.task.label(self)

    @property
    def starts(self) -> Array:
        """The first row of each whole result. A result's rows lie together."""
        if "result" not in self.columns:
            return np.arange(len(self))
        return np.flatnonzero(np.diff(self.columns["result"], prepend=np.nan))

    @property
    def shares(self) -> Array:
        """Each row's weight in its result. A result's shares add up to 1."""
        if "share" not in self.columns:
            return np.ones(len(self))
        share, starts = self.columns["share"], self.starts
        return share / np.repeat(np.add.reduceat(share, starts), np.diff(starts, append=len(self)))

    def select(self, names: Sequence[str]) -> Array:
        """These features, as rows."""
        if missing := [name for name in names if name not in self.names]:
            raise ValueError(f"{self.name} has no feature {missing[0]!r}; it has {', '.join(self.names)}")
        return self.features[:, [self.names.index(name) for name in names]]

    def narrow(self, names: Sequence[str]) -> "Dataset":
        return replace(self, names=tuple(names), features=self.select(names))

    def take(self, rows: Array) -> "Dataset":
        columns = {key: values[rows] for key, values in self.columns.items()}
        return replace(self, features=self.features[rows], columns=columns)

    def finite(self) -> "Dataset":
        """Without the rows that hold a NaN or an infinity, which are counted in `dropped`."""
        good = np.isfinite(np.column_stack([self.features, *self.columns.values()])).all(axis=1)
        return replace(self.take(good), dropped=self.dropped + int((~good).sum()))

    def digest(self, salt: str = "") -> str:
        arrays = [self.features, self.label, self.starts, self.shares]
        content = b"".join(np.asarray(array, dtype="<f8").tobytes() for array in arrays)
        return hashlib.sha256(content + salt.encode()).hexdigest()[:16]

    def save(self, path: str | os.PathLike[str]) -> None:
        arrays: dict[str, Any] = {
            "format": FORMAT,
            "kind": self.kind,
            "names": self.names,
            "features": self.features,
            "sources": self.sources,
            "dropped": self.dropped,
            "recipe": json.dumps(self.recipe),
            **self.columns,
        }
        if self.formula:
            arrays["formula"] = self.formula
        with open_atomic(path) as stream:
            np.savez_compressed(stream, **arrays)


def load_dataset(path: str | os.PathLike[str] | Dataset) -> Dataset:
    """Reads one of our files, or a table of `features`, `names` and `hv` like the paper's."""
    if isinstance(path, Dataset):
        return path
    try:
        return _parse(load_arrays(path), Path(path).stem)
    except (ValueError, TypeError) as error:
        raise ValueError(f"{path}: {error}") from None


def _parse(arrays: dict[str, Array], name: str) -> Dataset:
    version = arrays.get("format", np.array(FORMAT)).tolist()
    if version != FORMAT:
        raise ValueError(f"has format {version!r}, and this release reads {FORMAT}; upgrade hvcompile")
    kind = str(arrays.get("kind", BARE_TABLE_KIND.name))
    if kind not in KINDS:
        raise ValueError(f"its kind is {kind!r}, not {' or '.join(KINDS)}")
    formula = str(arrays["formula"]) if "formula" in arrays else None
    role = KINDS[kind].role(formula)
    for key in ("features", "names", *role.task.columns):
        if key not in arrays:
            raise ValueError(f"has no array {key!r}")
    names = tuple(arrays["names"].astype(str).ravel().tolist())
    features = _numbers(arrays, "features")
    if features.ndim != 2 or features.shape[1] != len(names):
        raise ValueError(f"has {len(names)} names, but features of shape {features.shape}")
    arrays.setdefault("source", np.zeros(len(features), dtype=np.int64))
    columns = {key: _numbers(arrays, key).ravel() for key in ("source", *role.task.columns)}
    for key, values in columns.items():
        if len(values) != len(features):
            raise ValueError(f"has {len(features):,} rows of features, but {len(values):,} of {key!r}")
    dataset = Dataset(
        kind,
        names,
        features.astype(np.float64),
        columns,
        sources=tuple(arrays.get("sources", np.array([name])).astype(str).ravel().tolist()),
        objectives=_check_names(KINDS[kind], role, names),
        name=name,
        dropped=int(arrays.get("dropped", 0)),
        recipe=json.loads(str(arrays.get("recipe", "{}"))),
        formula=formula,
    ).finite()
    if not len(dataset):
        raise ValueError("has no row without a NaN")
    role.task.check(dataset)
    return dataset


def _numbers(arrays: Mapping[str, Array], key: str) -> Array:
    if arrays[key].dtype.kind not in "biuf":
        raise ValueError(f"{key!r} does not hold real numbers")
    return arrays[key]


def _check_names(kind: Kind, role: Role, names: tuple[str, ...]) -> int | None:
    """Returns the number of objectives, if the kind's features depend on it."""
    objectives = None
    if kind.fixed_objectives:
        counts = (k for k in range(1, MAX_OBJECTIVES + 1) if len(role.features(k).names) == len(names))
        if (objectives := next(counts, None)) is None:
            raise ValueError(
                f"has {len(names)} features, which a {kind.name} model has for no number of objectives"
            )
    known = role.features(objectives).names
    for index, name in enumerate(names):
        if name not in known or name in names[:index]:
            raise ValueError(f"the feature {name!r} is {'repeated' if name in known else 'unknown'}")
    return objectives


def join(parts: Sequence[Dataset]) -> Dataset:
    """All the rows, over the features that every part has. Sources and results stay distinct."""
    first = parts[0]
    for part in parts:
        if (part.role, part.objectives) != (first.role, first.objectives):
            raise ValueError(f"{describe(first)}, but {describe(part)}")
    known = first.feature_set.names
    names = tuple(name for name in known if all(name in part.names for part in parts))
    columns = {key: np.concatenate([part.columns[key] for part in parts]) for key in first.columns}
    sizes = [len(part) for part in parts]
    earlier = np.cumsum([0] + [len(part.sources) for part in parts[:-1]])
    columns["source"] = columns["source"] + np.repeat(earlier, sizes)
    if "result" in columns:
        lengths = np.concatenate([np.diff(part.starts, append=len(part)) for part in parts])
        columns["result"] = np.repeat(np.arange(len(lengths)), lengths)
    return replace(
        first,
        names=names,
        features=np.vstack([part.select(names) for part in parts]),
        columns=columns,
        sources=tuple(source for part in parts for source in part.sources),
        dropped=sum(part.dropped for part in parts),
    )


def describe(dataset: Dataset) -> str:
    count = f" of {dataset.objectives} objectives" if dataset.objectives else ""
    owner = f"a {dataset.kind} model's {dataset.role.name} formula"
    return f"{dataset.name} holds {dataset.task.row_noun}s{count} for {owner}"


def hold_out(dataset: Dataset) -> tuple[Dataset, Dataset]:
    """Rows to fit, and rows to choose by: every fifth source, or else the last fifth of the results.

    Rows of one run are near copies of each other, so a random split would reward overfitting.
    """
    source = dataset.columns["source"]
    distinct = np.unique(source)
    if len(distinct) > 1:
        held = np.isin(source, distinct[::-5])
    else:
        starts = dataset.starts
        held = np.arange(len(dataset)) >= starts[len(starts) * 4 // 5]
    return dataset.take(~held), dataset.take(held)
