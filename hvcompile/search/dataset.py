"""Labelled rows of features, and their file: format 1."""

import hashlib
import json
import os
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hvcompile.face.engine import MAX_OBJECTIVES
from hvcompile.features import feature_set
from hvcompile.files import open_atomic
from hvcompile.kinds import KINDS

FORMAT = 1

Array = NDArray[Any]

#: The arrays with one entry to a row, besides `features`.
COLUMNS = {
    "moments": ("source", "hv"),
    "cover": (
        "source",
        "result",
        "share",
        "chance",
        "cover",
        "low",
        "gap",
        "probe",
        "exact",
        "start",
        "span",
    ),
}


@dataclass(frozen=True, eq=False)
class Dataset:
    """One row to a front (`moments`) or to a cell (`cover`). docs/training-files.md lists the columns."""

    kind: str
    names: tuple[str, ...]
    features: Array
    columns: Mapping[str, Array]
    sources: tuple[str, ...]  # the runs, files or draws that the rows came from
    objectives: int | None = None  # for `moments`
    name: str = "dataset"
    dropped: int = 0  # rows left out for a NaN or an infinity
    recipe: Mapping[str, Any] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.features)

    @property
    def label(self) -> Array:
        """What a formula should give on each row: the hypervolume, or the cover's place in its gap.

        A sampled cell stands for others, whose probes are right on average. So its own probe is corrected
        only as far as it stands for itself. Otherwise a fit would trade bias, which adds up over a result's
        many cells, against the scatter of a small sample, which does not.
        """
        columns = self.columns
        if self.kind == "moments":
            return columns["hv"]
        place, probe = (columns["cover"] - columns["low"]) / columns["gap"], columns["probe"]
        return probe + columns["chance"] * (place - probe)

    @property
    def starts(self) -> Array:
        """The first row of each whole result. A front is one, and a result's cells lie together."""
        if self.kind == "moments":
            return np.arange(len(self))
        return np.flatnonzero(np.diff(self.columns["result"], prepend=np.nan))

    @property
    def shares(self) -> Array:
        """Each row's weight in its result. A result's shares add up to 1."""
        if self.kind == "moments":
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

    def digest(self) -> str:
        arrays = [self.features, self.label, self.starts, self.shares]
        content = b"".join(np.asarray(array, dtype="<f8").tobytes() for array in arrays)
        return hashlib.sha256(content).hexdigest()[:16]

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
        with open_atomic(path) as stream:
            np.savez_compressed(stream, **arrays)


def load_dataset(path: str | os.PathLike[str] | Dataset) -> Dataset:
    """Reads one of our files, or a table of `features`, `names` and `hv` like the paper's."""
    if isinstance(path, Dataset):
        return path
    with open(path, "rb") as stream:
        if not zipfile.is_zipfile(stream):
            raise ValueError(f"{path}: not an .npz file, or cut short; `hvcompile dataset` makes one")
        stream.seek(0)
        try:
            with np.load(stream, allow_pickle=False) as archive:
                return _parse({key: np.asarray(archive[key]) for key in archive}, Path(path).stem)
        except (ValueError, TypeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
            raise ValueError(f"{path}: {error}") from None


def _parse(arrays: dict[str, Array], name: str) -> Dataset:
    version = arrays.get("format", np.array(FORMAT)).tolist()
    if version != FORMAT:
        raise ValueError(f"has format {version!r}, and this release reads {FORMAT}; upgrade hvcompile")
    kind = str(arrays.get("kind", "moments"))
    if kind not in KINDS:
        raise ValueError(f"its kind is {kind!r}, not {' or '.join(KINDS)}")
    for key in ("features", "names", *COLUMNS[kind][1:]):
        if key not in arrays:
            raise ValueError(f"has no array {key!r}")
    names = tuple(arrays["names"].astype(str).ravel().tolist())
    features = _numbers(arrays, "features")
    if features.ndim != 2 or features.shape[1] != len(names):
        raise ValueError(f"has {len(names)} names, but features of shape {features.shape}")
    arrays.setdefault("source", np.zeros(len(features), dtype=np.int64))
    columns = {key: _numbers(arrays, key).ravel() for key in COLUMNS[kind]}
    for key, values in columns.items():
        if len(values) != len(features):
            raise ValueError(f"has {len(features):,} rows of features, but {len(values):,} of {key!r}")
    dataset = Dataset(
        kind,
        names,
        features.astype(np.float64),
        columns,
        sources=tuple(arrays.get("sources", np.array([name])).astype(str).ravel().tolist()),
        objectives=_check_names(kind, names),
        name=name,
        dropped=int(arrays.get("dropped", 0)),
        recipe=json.loads(str(arrays.get("recipe", "{}"))),
    ).finite()
    if not len(dataset):
        raise ValueError("has no row without a NaN")
    if kind == "cover" and min(dataset.columns[key].min() for key in ("gap", "share", "chance")) <= 0:
        raise ValueError("has a cell whose gap, share or chance is not positive")
    if kind == "cover" and not dataset.columns["span"].all():
        raise ValueError("has a result whose span is 0")
    return dataset


def _numbers(arrays: Mapping[str, Array], key: str) -> Array:
    if arrays[key].dtype.kind not in "biuf":
        raise ValueError(f"{key!r} does not hold real numbers")
    return arrays[key]


def _check_names(kind: str, names: tuple[str, ...]) -> int | None:
    """Returns the number of objectives of a `moments` table."""
    objectives = None
    if kind == "moments":
        objectives, extra = divmod(len(names), len(feature_set(kind, 1).names))
        if extra or not 1 <= objectives <= MAX_OBJECTIVES:
            raise ValueError(f"has {len(names)} features, and moments has seven to each objective")
    known = feature_set(kind, objectives).names
    for index, name in enumerate(names):
        if name not in known or name in names[:index]:
            raise ValueError(f"the feature {name!r} is {'repeated' if name in known else 'unknown'}")
    return objectives


def join(parts: Sequence[Dataset]) -> Dataset:
    """All the rows, over the features that every part has. Sources and results stay distinct."""
    first = parts[0]
    for part in parts:
        if (part.kind, part.objectives) != (first.kind, first.objectives):
            raise ValueError(f"{describe(first)}, but {describe(part)}")
    known = feature_set(first.kind, first.objectives).names
    names = tuple(name for name in known if all(name in part.names for part in parts))
    columns = {key: np.concatenate([part.columns[key] for part in parts]) for key in COLUMNS[first.kind]}
    sizes = [len(part) for part in parts]
    earlier = np.cumsum([0] + [len(part.sources) for part in parts[:-1]])
    columns["source"] = columns["source"] + np.repeat(earlier, sizes)
    if first.kind == "cover":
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
    what = "cells" if dataset.kind == "cover" else f"fronts of {dataset.objectives} objectives"
    return f"{dataset.name} holds {what} for a {dataset.kind} model"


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
