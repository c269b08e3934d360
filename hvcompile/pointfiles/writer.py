"""Writes a file's rows out again, whole and in its own format, for `select` and `contributions --rows`."""

import io
import re
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from hvcompile.files import write_output
from hvcompile.pointfiles import source
from hvcompile.pointfiles.arrays import ArrayTable
from hvcompile.pointfiles.cells import as_text, looks_numeric
from hvcompile.pointfiles.lines import SPACE, csv_line, split
from hvcompile.pointfiles.reader import PointFile
from hvcompile.pointfiles.table import Floats, Rows, Table
from hvcompile.pointfiles.text import TextTable

_MAYBE_FORMULA = re.compile(r"[-+=@]")


class _Rewriter:
    """Leaves a row as it was, unless it gains cells, changes delimiter or holds what could be a formula."""

    def __init__(self, table: Table, suffix: str, verbatim: bool) -> None:
        self.table, self.guard, self.guarded = table, not verbatim, 0
        to_commas = suffix == ".csv" and table.delimiter in (SPACE, "\t")
        self.delimiter = "," if to_commas else "\t" if suffix == ".tsv" else table.delimiter

    def __call__(self, record: str, extra: Sequence[str], names: list[str] | None = None) -> str:
        """`names` are the cells of a header row, one for each column."""
        if self.delimiter == SPACE:
            return " ".join([record.rstrip(), *(cell or '""' for cell in extra)]) if extra else record
        rebuilt = bool(extra) or self.delimiter != self.table.delimiter
        if not rebuilt and not (self.guard and _MAYBE_FORMULA.search(record)):
            return record
        cells = names if rebuilt and names else split(record, self.table.delimiter)
        safe = [cell if not self.guard or looks_numeric(cell) else as_text(cell) for cell in cells]
        self.guarded += sum(a != b for a, b in zip(cells, safe, strict=True))
        if rebuilt:
            return csv_line([*safe[: self.table.width], *extra], self.delimiter)
        return record if safe == cells else csv_line(safe, self.delimiter)


def _lines(
    table: Table, rows: Rows, sets: Rows, extra: Mapping[str, Floats], rewrite: _Rewriter
) -> Iterator[str]:
    for names, record in zip(table.aliases, table.header_records, strict=True):
        yield rewrite(record, [name if names is table.names else "" for name in extra], names)
    columns = [values.tolist() for values in extra.values()]
    for i, (row, starts) in enumerate(
        zip(rows.tolist(), np.diff(sets, prepend=sets[:1]).tolist(), strict=True)
    ):
        if starts:
            yield ""
        record = table.records[row] if isinstance(table, TextTable) else " ".join(*table.cells([row]))
        yield rewrite(record, [repr(values[i]).replace(".", table.decimal) for values in columns])


def _npy_bytes(array: np.ndarray, sizes: Rows) -> bytes:
    if sizes.min() != sizes.max():
        raise ValueError("the sets now differ in size, so they fit no .npy array. Write a text file.")
    stream = io.BytesIO()
    np.save(stream, array.reshape(len(sizes), sizes[0], array.shape[1]) if len(sizes) > 1 else array)
    return stream.getvalue()


def check_format(path: str | None, file: PointFile, union: bool) -> None:
    """Refuses, before the work, an output whose name asks for a format that cannot hold the rows."""
    suffix = source.suffix(path or "")
    if suffix == ".npy" and not isinstance(file.table, ArrayTable):
        raise ValueError(f"{path}: only the rows of a .npy file can be written as .npy")
    if suffix in source.CSV_SUFFIXES and file.table is not None and len(file.table.breaks) and not union:
        raise ValueError(
            f"{path}: blank lines divide no sets in CSV or TSV. Write a .txt file, or give --union."
        )


def write_rows(
    path: str | None,
    file: PointFile,
    points: Rows,
    extra: Mapping[str, Floats],
    *,
    union: bool,
    verbatim: bool,
) -> int:
    """Writes the header and the rows of these points, each followed by its values in the `extra` columns.

    Returns how many cells were given an apostrophe, so that no spreadsheet runs them as formulas.
    """
    table, rows, suffix = file.table, file.rows[points], source.suffix(path or "")
    assert table is not None
    breaks = table.breaks[:0] if union else table.breaks
    sets = np.searchsorted(breaks, rows, side="right")
    if isinstance(table, ArrayTable) and suffix == ".npy":
        array = np.column_stack([table.array[rows], *extra.values()])
        write_output(path, _npy_bytes(array, np.bincount(sets, minlength=len(breaks) + 1)))
        return 0
    rewrite = _Rewriter(table, suffix, verbatim)
    text = "".join(f"{line}\n" for line in _lines(table, rows, sets, extra, rewrite))
    # A file keeps its encoding, and the mark by which Excel knows it. A terminal or a pipe gets UTF-8.
    mark, encoding = ("", "utf-8") if path in (None, "-") else (table.byte_order_mark, table.encoding)
    write_output(path, (mark + text).encode(encoding, errors="surrogateescape"))
    return rewrite.guarded
