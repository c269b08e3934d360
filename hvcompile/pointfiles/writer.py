"""Writes a file's rows out again, whole and in its own format, for `select` and `contributions --rows`."""

import io
import re
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from hvcompile.files import open_output
from hvcompile.pointfiles import source
from hvcompile.pointfiles.arrays import ArrayTable
from hvcompile.pointfiles.cells import SPACE, as_text, csv_line, looks_numeric, split
from hvcompile.pointfiles.reader import PointFile
from hvcompile.pointfiles.table import Floats, Rows
from hvcompile.pointfiles.text import TextTable

_MAYBE_FORMULA = re.compile(r"[-+=@]")


def _delimiter(own: str, suffix: str) -> str:
    """The input's delimiter, unless the output's name asks for another."""
    if suffix == ".csv" and own in (SPACE, "\t"):
        return ","
    return "\t" if suffix == ".tsv" else own


class _Rewriter:
    """Leaves a row as it was, unless it gains cells, changes delimiter or holds what could be a formula."""

    def __init__(self, table: TextTable, suffix: str, verbatim: bool) -> None:
        self.table = table
        self.delimiter = _delimiter(table.delimiter, suffix)
        self.guard = not verbatim
        self.guarded = 0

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


def _new_set(breaks: Rows, rows: Rows) -> list[bool]:
    """For each of these rows, whether a blank line goes before it."""
    sets = np.searchsorted(breaks, rows, side="right")
    return (np.diff(sets, prepend=sets[:1]) > 0).tolist()


def _text_lines(
    table: TextTable, rows: Rows, extra: Mapping[str, Floats], union: bool, rewrite: _Rewriter
) -> Iterator[str]:
    for names, record in zip(table.aliases, table.header_records, strict=True):
        yield rewrite(record, [name if names is table.names else "" for name in extra], names)
    columns = [values.tolist() for values in extra.values()]
    for i, (row, starts) in enumerate(zip(rows.tolist(), _new_set(table.breaks, rows), strict=True)):
        if starts and not union:
            yield ""
        yield rewrite(table.records[row], [repr(values[i]).replace(".", table.decimal) for values in columns])


def _array_lines(
    table: ArrayTable, rows: Rows, extra: Mapping[str, Floats], union: bool, delimiter: str
) -> Iterator[str]:
    starts = _new_set(table.breaks, rows)
    for i, cells in enumerate(table.cells(rows.tolist())):
        if starts[i] and not union:
            yield ""
        yield delimiter.join([*cells, *(repr(float(values[i])) for values in extra.values())])


def _array_bytes(table: ArrayTable, rows: Rows, extra: Mapping[str, Floats], union: bool) -> bytes:
    array = np.column_stack([table.array[rows], *extra.values()])
    if len(table.breaks) and not union:
        sizes = np.bincount(
            np.searchsorted(table.breaks, rows, side="right"), minlength=len(table.breaks) + 1
        )
        if sizes.min() != sizes.max():
            raise ValueError("the sets now differ in size, so they fit no .npy array. Write a text file.")
        array = array.reshape(len(sizes), sizes[0], array.shape[1])
    stream = io.BytesIO()
    np.save(stream, array)
    return stream.getvalue()


def check_format(path: str | None, files: Sequence[PointFile], union: bool) -> None:
    """Refuses, before the work, an output that would lose something."""
    if path is None or path == "-":
        return
    if source.suffix(path) == ".npy" and not isinstance(files[0].table, ArrayTable):
        raise ValueError(f"{path}: only the rows of a .npy file can be written as .npy")
    table = files[0].table
    if source.suffix(path) in source.CSV_SUFFIXES and table is not None and len(table.breaks) and not union:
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
    encoding: str,
) -> int:
    """Writes the header and the rows of these points, each followed by its values in the `extra` columns.

    Returns how many cells were given an apostrophe, so that no spreadsheet runs them as formulas.
    """
    guarded = 0
    table, rows = file.table, file.rows[points]
    path = None if path == "-" else path
    suffix = source.suffix(path or "")
    if isinstance(table, ArrayTable) and suffix == ".npy":
        content = _array_bytes(table, rows, extra, union)
    elif isinstance(table, ArrayTable):
        lines = _array_lines(table, rows, extra, union, _delimiter(SPACE, suffix))
        content = "".join(f"{line}\n" for line in lines).encode()
    else:
        assert isinstance(table, TextTable)
        rewrite = _Rewriter(table, suffix, verbatim)
        lines = _text_lines(table, rows, extra, union, rewrite)
        # A file keeps its encoding, and the mark by which Excel knows it. A terminal or a pipe gets UTF-8.
        text = "\ufeff" if path and table.byte_order_mark else ""
        text += "".join(f"{line}\n" for line in lines)
        content = text.encode(encoding if path else "utf-8", errors="surrogateescape")
        guarded = rewrite.guarded
    with open_output(path) as stream:
        # A pipe may take part of a write.
        view = memoryview(content)
        while view:
            view = view[stream.write(view) :]
    return guarded
