"""A text file as a table. NumPy's parser reads clean files; csv reads the rest, and finds the faults."""

import csv
import itertools
import math
import string
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from hvcompile.messages import quote
from hvcompile.pointfiles.cells import (
    SPACE,
    decimal_evidence,
    is_comment,
    is_missing,
    looks_numeric,
    split,
    to_number,
    trimmed,
)
from hvcompile.pointfiles.layout import find_layout, is_blank, join_quoted
from hvcompile.pointfiles.source import PointFileError, split_lines
from hvcompile.pointfiles.table import Floats, Rows, Table

_PLAIN = frozenset(string.ascii_letters + string.digits + "-")


class TextTable(Table):
    def __init__(
        self,
        text: str,
        *,
        is_csv: bool = False,
        delimiter: str | None = None,
        decimal: str | None = None,
        header: bool | None = None,
        ignore: Sequence[range] = (),
    ) -> None:
        self.byte_order_mark = text.startswith("\ufeff")
        lines = split_lines(text)
        lines[0] = lines[0].removeprefix("\ufeff")
        ignored = {line - 1 for span in ignore for line in range(span.start, min(span.stop, len(lines) + 1))}
        for line in ignored:
            lines[line] = ""
        layout = find_layout(lines, delimiter, header, is_csv)

        self.delimiter = layout.delimiter
        self.width = layout.width
        self.numeric = layout.numeric
        self.notes = layout.notes
        self.commented = layout.commented
        self.has_header = bool(layout.headers) and not layout.commented
        self.aliases = [(row.cells + [""] * self.width)[: self.width] for row in layout.headers]
        # Of several header rows, the names are the most varied. Units follow names, and titles precede them.
        rivals = self.aliases[::-1] if self.delimiter == SPACE else self.aliases
        self.names = max(rivals, key=lambda names: len(set(names) - {""}), default=[""] * self.width)
        self.header_records = [
            "\n".join(lines[row.line : row.line + join_quoted(lines, row.line, self.delimiter)])
            for row in layout.headers
        ]

        self.decimal = decimal or "."  # a comma once `numbers` has met one
        self._decimal = decimal
        self._has_quotes = '"' in text
        self._has_commas = "," in text
        # NumPy's parser, unlike csv, takes a quote after a space for part of the cell.
        self._numpy_agrees = not self._has_quotes or self.delimiter == SPACE or ' "' not in text
        self._find_rows(lines, layout.start, ignored, divided=self.delimiter == SPACE and not is_csv)
        if len(self.breaks) == 0 and not (is_csv or self.has_header) and self._gaps:
            self.notes.append(
                "read it as one set, since empty rows divide sets only where spaces part the cells"
            )

    def _find_rows(self, lines: list[str], start: int, ignored: set[int], divided: bool) -> None:
        """Sets `records`, `lines` and `breaks`."""
        kept = np.ones(len(lines), dtype=bool)
        kept[:start] = False
        kept[list(ignored)] = False
        dividers = np.zeros(len(lines), dtype=bool)

        # Nearly every line of a large file starts with a number or a word, and needs no closer look.
        suspects = [i for i, line in enumerate(lines) if not line or line[0] not in _PLAIN]
        padding = ' \t"' + self.delimiter
        suspects = [i for i in suspects if lines[i].lstrip(padding)[:1] not in _PLAIN]
        if self._has_quotes:
            suspects = sorted({*suspects, *(i for i, line in enumerate(lines) if line.count('"') % 2)})
        for i in suspects:
            if not kept[i]:
                continue
            if is_blank(lines[i], self.delimiter) or is_comment(lines[i], self.delimiter):
                kept[i], dividers[i] = False, True
                self._note_commented_row(i, lines[i])
            elif self._has_quotes and (taken := join_quoted(lines, i, self.delimiter)) > 1:
                lines[i] = "\n".join(lines[i : i + taken])
                kept[i + 1 : i + taken] = False

        positions = np.flatnonzero(kept)
        self.records = list(itertools.compress(lines, kept.tolist()))
        self.lines = positions + 1
        gaps = np.flatnonzero(np.diff(np.cumsum(dividers)[positions])) + 1
        self._gaps = len(gaps) > 0
        self.breaks = gaps if divided else gaps[:0]

    def _note_commented_row(self, line: int, text: str) -> None:
        if self.has_header and self.delimiter != SPACE and "#" in text and len(self.notes) < 5:
            cells = text.split(self.delimiter)
            if len(cells) >= self.width and looks_numeric(cells[max(self.numeric, default=0)]):
                self.notes.append(f"took line {line + 1} as a comment")

    def cells(self, rows: Iterable[int]) -> Iterator[list[str]]:
        for row in rows:
            try:
                cells = split(self.records[row], self.delimiter)
            except csv.Error as error:
                raise PointFileError(f"line {self.lines[row]} cannot be read as CSV: {error}") from None
            if len(cells) != self.width:
                if len(cells) < self.width or len(trimmed(cells)) > self.width:
                    raise self._ragged(row, len(cells))
                cells = cells[: self.width]
            yield cells

    def _ragged(self, row: int, found: int) -> PointFileError:
        line = self.lines[row]
        return PointFileError(
            f"line {line} has {found} cell{'' if found == 1 else 's'} where "
            f"{'the header has' if self.has_header else 'other rows have'} {self.width}: "
            f"{quote(self.records[row].strip())}. Mend it, or give --ignore-lines {line}."
        )

    def numbers(self, columns: Sequence[int], rows: Rows | None = None, missing: bool = False) -> Floats:
        chosen: Sequence[int] = range(len(self)) if rows is None else rows.tolist()
        decimal = self._decimal or self._find_decimal(columns, chosen)
        self.decimal = "," if decimal == "," else self.decimal
        values = self.parse_with_numpy(columns, chosen, decimal)
        return self.parse_with_csv(columns, chosen, decimal, missing) if values is None else values

    def _find_decimal(self, columns: Sequence[int], rows: Sequence[int]) -> str:
        """The mark that the first telling cell proves. Neither 1,234 nor 1.234 tells anything."""
        if self.delimiter != ";" and (
            not self._has_commas or (self.delimiter == "," and not self._has_quotes)
        ):
            return "."
        doubts: dict[str, tuple[int, int, str]] = {}
        for row, cells in zip(rows, self.cells(rows), strict=True):
            for column in columns:
                cell = cells[column]
                if "." in cell or "," in cell:
                    if mark := decimal_evidence(cell):
                        return mark
                    if looks_numeric(cell):
                        doubts.setdefault("," if "," in cell else ".", (row, column, cell.strip()))
        usual = "," if self.delimiter == ";" else "."
        for mark, (row, column, cell) in doubts.items():
            if mark != usual:
                raise self._unclear_decimal(row, column, cell)
        return usual

    def _unclear_decimal(self, row: int, column: int, cell: str) -> PointFileError:
        return PointFileError(
            f"{self.place(row, column)}: {quote(cell)} may have a thousands separator, or another decimal "
            "mark than other cells. Name the file's mark with --decimal . or --decimal ,"
        )

    def _load(
        self, records: Iterable[str], count: int, columns: Sequence[int], kind: str
    ) -> list[Any] | None:
        """These columns by NumPy's parser, or None if any row is out of the ordinary."""
        if not (count and self._numpy_agrees):
            return None
        try:
            # A field for every cell, so that NumPy checks each row's length.
            length = max(self.width, len(split(self.records[0], self.delimiter)))
            wanted = set(columns)
            table = np.loadtxt(
                records,
                dtype=[(str(i), kind if i in wanted else "U1") for i in range(length)],
                delimiter=None if self.delimiter == SPACE else self.delimiter,
                comments=None,
                quotechar='"',
                ndmin=1,
            )
        except (ValueError, csv.Error):
            return None
        if len(table) != count or any((table[str(i)] != "").any() for i in range(self.width, length)):
            return None
        return [table[str(column)] for column in columns]

    def texts(self, columns: Sequence[int]) -> list[tuple[str, ...]]:
        found = self._load(self.records, len(self), columns, "O")
        if found is None:
            return super().texts(columns)
        return list(zip(*(map(str.strip, cells.tolist()) for cells in found), strict=True))

    def parse_with_numpy(self, columns: Sequence[int], rows: Sequence[int], decimal: str) -> Floats | None:
        if decimal == self.delimiter:
            return None
        records: Iterable[str] = self.records if len(rows) == len(self) else (self.records[i] for i in rows)
        if decimal == ",":
            records = (record.replace(".", "_").replace(",", ".") for record in records)
        found = self._load(records, len(rows), columns, "f8")
        return None if found is None else np.column_stack(found)

    def parse_with_csv(
        self, columns: Sequence[int], rows: Sequence[int], decimal: str, missing: bool
    ) -> Floats:
        def values() -> Iterator[float]:
            for row, cells in zip(rows, self.cells(rows), strict=True):
                for column in columns:
                    try:
                        yield to_number(cells[column], decimal, grouped=self._decimal is not None)
                    except ValueError:
                        if not (missing and is_missing(cells[column])):
                            raise self._not_a_number(row, column, cells) from None
                        yield math.nan

        return np.fromiter(values(), dtype=np.float64).reshape(len(rows), len(columns))

    def _not_a_number(self, row: int, column: int, cells: list[str]) -> PointFileError:
        cell, place = cells[column].strip(), self.place(row, column)
        if is_missing(cell):
            return PointFileError(
                f"{place}: {f'{quote(cell)} is no value' if cell else 'the cell is empty'}. "
                "Give --skip-missing to leave such rows out, or choose other --columns."
            )
        if looks_numeric(cell.replace(" ", "\xa0")):
            if self._decimal is None:
                return self._unclear_decimal(row, column, cell)
            return PointFileError(f"{place}: {quote(cell)} is not a number with --decimal {self._decimal}")
        if column not in self.numeric:
            advice = "Choose --columns that hold plain numbers"
        elif row == 0 and not self.has_header:
            advice = f"Give --header if the line names the columns, or else --ignore-lines {self.lines[row]}"
        else:
            advice = f"Mend it, or give --ignore-lines {self.lines[row]}"
        return PointFileError(f"{place}: {quote(cell)} is not a number. {advice}.")
