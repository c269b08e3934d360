"""Divides a file's points into sets: at blank lines, or by the values in some columns."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hvcompile.messages import quote
from hvcompile.pointfiles.cells import is_integer, to_number_or_nan
from hvcompile.pointfiles.source import PointFileError
from hvcompile.pointfiles.table import Floats, Rows, Table


class PointSet(NamedTuple):
    key: tuple[str, ...]  # its cells in the --group-by columns, or its number in the file
    rows: Rows  # into the file's points, ascending
    points: Floats

    @property
    def label(self) -> str:
        return "/".join(self.key)


def _ranks(table: Table, column: int, rows: Rows, labels: Sequence[str]) -> list[int]:
    """Numbers in ascending order, with 1 and 1.0 the same; any other labels in order of first appearance."""
    # Whole numbers are not made floats, which would merge 64-bit seeds.
    values = {
        label: int(label) if len(label) < 99 and is_integer(label) else to_number_or_nan(label)
        for label in dict.fromkeys(labels)
    }
    if "" in values:
        row = rows[labels.index("")]
        raise PointFileError(
            f"{table.place(row, column)}: the cell is empty, so --group-by has no set for the row. "
            f"Fill it in, or give --ignore-lines {table.lines[row]}."
        )
    if words := [label for label, value in values.items() if not math.isfinite(value)]:
        values = {label: place for place, label in enumerate(values)}
        if column in table.numeric:
            where = table.place(rows[labels.index(words[0])], column)
            table.notes.append(f"{where} is {quote(words[0])}, so the sets are in the order of the file")
    ranks = {value: rank for rank, value in enumerate(sorted(set(values.values())))}
    return [ranks[values[label]] for label in labels]


def divide(
    table: Table, groups: Sequence[int], rows: Rows, points: Floats, kept: np.ndarray
) -> list[PointSet]:
    """The sets of `rows[kept]`. A set none of whose rows is kept is still there, and empty."""
    if groups:
        if len(table.breaks):
            table.notes.append("made sets by --group-by alone, not at its blank lines")
        labels = [texts[rows].tolist() for texts in table.texts(groups)]
        numbers = np.zeros(len(rows), np.intp)
        for column, own in zip(groups, labels, strict=True):
            ranks = numbers * len(rows) + _ranks(table, column, rows, own)
            _, firsts, numbers = np.unique(ranks, return_index=True, return_inverse=True)
        keys = [tuple(own[first] for own in labels) for first in firsts.tolist()]
    else:
        if len(table.gaps) > len(table.breaks):
            table.notes.append(
                "read it as one set, since blank lines and comments divide no sets in CSV or TSV"
            )
        numbers = np.searchsorted(table.breaks, rows, side="right")
        keys = [(str(number + 1),) for number in range(len(table.breaks) + 1)]
    numbers, points = numbers[kept], points[kept]
    members = np.split(np.argsort(numbers, kind="stable"), np.bincount(numbers, minlength=len(keys)).cumsum())
    return [PointSet(key, own, points[own]) for key, own in zip(keys, members, strict=False)]
