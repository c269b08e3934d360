"""A text file as a table.

NumPy's parser reads clean files, about twice as fast as Python does. A file that it rejects is read cell by
cell, which copes with more and can say where a fault is.
"""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from hvcompile.messages import count, quote
from hvcompile.pointfiles.cells import decimal_evidence, is_missing, looks_numeric, to_number
from hvcompile.pointfiles.layout import DELIMITERS, find_layout
from hvcompile.pointfiles.lines import COMMENT_MARKS, SPACE, is_blank, is_comment, join_quoted, split, trimmed
from hvcompile.pointfiles.options import Reading
from hvcompile.pointfiles.source import PointFileError, split_lines
from hvcompile.pointfiles.table import Floats, Rows, Table, Texts


class TextTable(Table):
    def __init__(self, text: str, is_csv: bool, reading: Reading) -> None:
        self.encoding, self.byte_order_mark = reading.encoding, "\ufeff" * text.startswith("\ufeff")
        lines, delimiter = split_lines(text), reading.parse_delimiter()
        lines[0] = lines[0].removeprefix("\ufeff")
        ignored = reading.ignored_lines(len(lines))
        for line in ignored:
            lines[line] = ""
        quoted = '"' in text
        if quoted and delimiter != SPACE:
            ignored.update(join_quoted(lines, delimiter or DELIMITERS))
        layout = find_layout(lines, delimiter, reading.header, is_csv)

        self.delimiter, self.width = layout.delimiter, layout.width
        self.numeric, self.notes = layout.numeric, layout.notes
        self.has_header = bool(layout.headers) and not layout.commented
        self.aliases = [(row.cells + [""] * self.width)[: self.width] for row in layout.headers]
        # Of several header rows, the names are the most varied. Units follow names, and titles precede them.
        rivals, blank = (self.aliases[::-1], set()) if self.delimiter == SPACE else (self.aliases, {""})
        self.names = max(rivals, key=lambda names: len(set(names) - blank), default=[""] * self.width)
        self.header_records = [lines[row.line] for row in layout.headers]
        self._find_rows(lines, layout.start, ignored)
        self.breaks = self.gaps if self.delimiter == SPACE and not is_csv else self.gaps[:0]

        self.decimal = reading.decimal or "."  # a comma once `numbers` has met one
        self._given_decimal = reading.decimal
        self._cells_hold_commas = "," in text and (quoted or self.delimiter != ",")
        # NumPy's parser takes a quote after a space for part of the cell.
        self._numpy_agrees = self.delimiter == SPACE or not (quoted and ' "' in text)

    def _find_rows(self, lines: list[str], start: int, ignored: set[int]) -> None:
        """Sets `records`, `lines` and `gaps`."""
        kept = np.arange(len(lines)) >= start
        kept[list(ignored)] = False
        dividers = np.zeros(len(lines), dtype=bool)
        # Only a line that is empty but for padding, or starts as a comment does, needs a closer look.
        padding = ' \t\f\xa0"' + self.delimiter
        for i in [i for i, line in enumerate(lines) if line.lstrip(padding)[:1] in COMMENT_MARKS]:
            comment = is_comment(lines[i], self.delimiter)
            if kept[i] and (comment or is_blank(lines[i], self.delimiter)):
                kept[i], dividers[i] = False, True
                if comment and self.has_header and len(self.notes) < 5 and self._could_be_row(lines[i]):
                    self.notes.append(f"took line {i + 1} as a comment")
        self.records = list(itertools.compress(lines, kept.tolist()))
        self.lines = np.flatnonzero(kept) + 1
        self.gaps = np.flatnonzero(np.diff(np.cumsum(dividers)[kept])) + 1

    def _could_be_row(self, line: str) -> bool:
        cells = split(line, self.delimiter)
        return len(cells) >= self.width and all(looks_numeric(cells[i]) for i in self.numeric - {0})

    def cells(self, rows: Iterable[int]) -> Iterator[list[str]]:
        for row in rows:
            cells = split(self.records[row], self.delimiter)
            if len(cells) < self.width or (len(cells) > self.width and len(trimmed(cells)) > self.width):
                raise PointFileError(
                    f"line {self.lines[row]} has {count(len(cells), 'cell')} where "
                    f"{'the header has' if self.has_header else 'other rows have'} {self.width}: "
                    f"{quote(self.records[row].strip())}. Mend it, or give --ignore-lines {self.lines[row]}."
                )
            yield cells[: self.width]

    def texts(self, columns: Sequence[int]) -> list[Texts]:
        found = self._load(self.records, len(self), columns, "O")
        if found is None:
            found = np.array(
                [[cells[i] for i in columns] for cells in self.cells(range(len(self)))], object
            ).T
        return [np.array(list(map(str.strip, cells)), object) for cells in found]

    def numbers(self, columns: Sequence[int], rows: Rows | None = None, missing: bool = False) -> Floats:
        chosen = range(len(self)) if rows is None or len(rows) == len(self) else rows.tolist()
        mark = self._given_decimal or self._find_decimal(columns, chosen)
        self.decimal = "," if mark == "," else self.decimal
        values = self.parse_with_numpy(columns, chosen, mark)
        return self.parse_by_cell(columns, chosen, mark, missing) if values is None else values

    def _find_decimal(self, columns: Sequence[int], rows: Sequence[int]) -> str:
        """The mark that the first telling cell proves, or else the one that goes with the delimiter."""
        if self.delimiter != ";" and not self._cells_hold_commas:
            return "."
        proofs = (decimal_evidence(cells[column]) for cells in self.cells(rows) for column in columns)
        return next(filter(None, proofs), "," if self.delimiter == ";" else ".")

    def _load(self, records: Iterable[str], size: int, columns: Sequence[int], kind: str) -> Any:
        """These columns by NumPy's parser, or None if any row is out of the ordinary."""
        if not (size and self._numpy_agrees):
            return None
        # A field for every cell, so that NumPy checks each row's length.
        length, wanted = max(self.width, len(split(self.records[0], self.delimiter))), set(columns)
        fields = [(str(i), kind if i in wanted else "U1") for i in range(length)]
        delimiter = None if self.delimiter == SPACE else self.delimiter
        try:
            table = np.loadtxt(records, fields, comments=None, delimiter=delimiter, quotechar='"', ndmin=1)
        except ValueError:
            return None
        surplus = any((table[str(i)] != "").any() for i in range(self.width, length))
        return None if surplus or len(table) != size else [table[str(column)] for column in columns]

    def parse_with_numpy(self, columns: Sequence[int], rows: Sequence[int], mark: str) -> Floats | None:
        records: Iterable[str] = self.records if len(rows) == len(self) else (self.records[i] for i in rows)
        if mark == ",":  # A point must then fail to parse.
            records = (record.replace(".", "_").replace(",", ".") for record in records)
        found = None if mark == self.delimiter else self._load(records, len(rows), columns, "f8")
        return None if found is None else np.column_stack(found)

    def parse_by_cell(self, columns: Sequence[int], rows: Sequence[int], mark: str, missing: bool) -> Floats:
        def values() -> Iterator[float]:
            for row, cells in zip(rows, self.cells(rows), strict=True):
                for column in columns:
                    try:
                        yield to_number(cells[column], mark, grouped=self._given_decimal is not None)
                    except ValueError:
                        if not (missing and is_missing(cells[column])):
                            fault = self._why_no_number(row, column, cells[column].strip())
                            raise PointFileError(f"{self.place(row, column)}: {fault}") from None
                        yield math.nan

        return np.fromiter(values(), dtype=np.float64).reshape(len(rows), len(columns))

    def _why_no_number(self, row: int, column: int, cell: str) -> str:
        if is_missing(cell):
            found = f"{quote(cell)} is no value" if cell else "the cell is empty"
            return f"{found}. Give --skip-missing to leave such rows out, or choose other --columns."
        if looks_numeric(cell.replace(" ", "\xa0")):
            if self._given_decimal:
                return f"{quote(cell)} is not a number with --decimal {self._given_decimal}"
            return (
                f"{quote(cell)} may have a thousands separator, or another decimal mark than other cells. "
                "Name the file's mark with --decimal . or --decimal ,"
            )
        if column not in self.numeric:
            advice = "Choose --columns that hold plain numbers"
        elif row == 0 and not self.has_header:
            advice = f"Give --header if the line names the columns, or else --ignore-lines {self.lines[row]}"
        else:
            advice = f"Mend it, or give --ignore-lines {self.lines[row]}"
        return f"{quote(cell)} is not a number. {advice}."
