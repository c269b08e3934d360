"""Matching labelled arguments, such as a DataFrame, a Series or a dict, by their labels."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np


class Labels:
    """The order of the objectives, or of the rows. The first labelled argument sets it for the others.

    Arguments without labels pass through unchanged, and so are taken by position.
    """

    def __init__(self, names: Any = ()) -> None:
        self.names = tuple(map(str, names))

    @classmethod
    def of_rows(cls, table: Any) -> Labels:
        """A DataFrame's index."""
        return cls(table.index if hasattr(table, "iloc") else ())

    def vector(self, values: Any, what: str) -> Any:
        """A Series, a dict, or a DataFrame of one row or one column, in this order."""
        if not hasattr(values, "keys"):
            return values
        if isinstance(values, Mapping):
            cells = list(values.values())
            return [cells[i] for i in self._order(values, what, numbered_by_default=False)]
        array = np.asarray(values)
        labels = list(values.index if array.shape[1:] == (1,) else values.keys())
        return array.ravel()[self._order(labels, what)] if 0 < len(labels) == array.size else array

    def table(self, values: Any, what: str) -> Any:
        """A DataFrame, or a list of labelled rows, with its columns in this order."""
        if isinstance(values, list | tuple):
            labelled = len(values) and hasattr(values[0], "keys")
            return [self.vector(row, f"a row of {what}") for row in values] if labelled else values
        if not hasattr(values, "columns"):
            return values
        order = self._order(values.column_names if hasattr(values, "num_rows") else values.columns, what)
        return values if order == sorted(order) else np.asarray(values)[:, order]

    def _order(self, labels: Any, what: str, numbered_by_default: bool = True) -> list[int]:
        """Where each of the names is among these labels."""
        given = tuple(map(str, labels))
        if self.names and given != self.names:
            places = {label: i for i, label in enumerate(given)}
            if len(places) == len(given) == len(self.names) and places.keys() == set(self.names):
                return [places[name] for name in self.names]
            # pandas numbers from 0 whatever it was given no labels for.
            if not numbered_by_default or not (_counts_from_zero(given) or _counts_from_zero(self.names)):
                raise ValueError(
                    f"the labels of {what} are {list(given)!r:.200}, which cannot be matched one to one with "
                    f"{list(self.names)!r:.200}; give a list or an array to go by position"
                )
        if not self.names or (len(given) == len(self.names) and _counts_from_zero(self.names)):
            self.names = given
        return list(range(len(given)))


def _counts_from_zero(labels: tuple[str, ...]) -> bool:
    return all(label == str(i) for i, label in enumerate(labels))


class LabelledPoint(np.ndarray):
    """An array whose entries `Labels` can match. An array computed from it has no labels."""

    labels: tuple[str, ...] = ()

    def keys(self) -> tuple[str, ...]:
        return self.labels
