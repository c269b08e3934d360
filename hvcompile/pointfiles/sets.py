"""Divides a file's points into sets: at blank lines, or by the values in some columns."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hvcompile.messages import quote
from hvcompile.pointfiles.cells import to_number_or_nan
from hvcompile.pointfiles.source import PointFileError
from hvcompile.pointfiles.table import Floats, Rows, Table


class PointSet(NamedTuple):
    key: tuple[str, ...]  # its cells in the --group-by columns, or its number in the file
    rows: Rows  # into the file's points, ascending
    points: Floats

    @property
    def label(self) -> str:
        return "/".join(self.key)


def sets_by_breaks(table: Table, points: Floats, rows: Rows) -> list[PointSet]:
    edges = [0, *np.searchsorted(rows, table.breaks).tolist(), len(rows)]
    positions = np.arange(len(rows))
    return [
        PointSet((str(number),), positions[start:end], points[start:end])
        for number, (start, end) in enumerate(itertools.pairwise(edges), 1)
    ]


def _ranks(labels: Sequence[str]) -> list[int]:
    """Numbers in ascending order, with 1 and 1.0 the same; any other labels in order of first appearance."""
    from decimal import Decimal, InvalidOperation

    distinct = list(dict.fromkeys(labels))
    try:
        # Not floats, which would merge 64-bit seeds.
        values = {label: Decimal(label.replace(",", ".")) for label in distinct}
    except InvalidOperation:
        values = {}
    if values and all(math.isfinite(to_number_or_nan(label)) for label in distinct):
        order = {value: rank for rank, value in enumerate(sorted(set(values.values())))}
        ranks = {label: order[value] for label, value in values.items()}
    else:
        ranks = {label: rank for rank, label in enumerate(distinct)}
    return [ranks[label] for label in labels]


def sets_by_columns(table: Table, columns: Sequence[int], points: Floats, rows: Rows) -> list[PointSet]:
    if len(table.breaks):
        table.notes.append("made sets by --group-by alone, not at its blank lines")
    every = table.texts(columns)
    keys = [every[row] for row in rows.tolist()]
    for row, key in zip(rows.tolist(), keys, strict=True):
        if "" in key:
            raise PointFileError(
                f"{table.place(row, columns[key.index('')])}: the cell is empty, so --group-by has no set "
                f"for the row. Fill it in, or give --ignore-lines {table.lines[row]}."
            )
    for column, labels in zip(columns, zip(*keys, strict=True), strict=True):
        words = [label for label in dict.fromkeys(labels) if not math.isfinite(to_number_or_nan(label))]
        if words and column in table.numeric:
            place = table.place(rows[labels.index(words[0])], column)
            table.notes.append(f"{place} is {quote(words[0])}, so the sets are in the order of the file")
    ranks = np.array([_ranks(labels) for labels in zip(*keys, strict=True)])
    order = np.lexsort(ranks[::-1])
    starts = np.flatnonzero(np.diff(ranks[:, order]).any(axis=0)) + 1
    return [PointSet(keys[members[0]], members, points[members]) for members in np.split(order, starts)]
