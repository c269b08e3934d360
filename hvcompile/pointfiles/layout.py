"""Works out from a file's first rows how it is laid out: delimiter, title, header and first row of data."""

import csv
import itertools
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from hvcompile.messages import quote
from hvcompile.pointfiles.cells import (
    SPACE,
    SPREADSHEET_ERROR,
    csv_reader,
    is_comment,
    is_missing,
    looks_numeric,
    split,
    trimmed,
)
from hvcompile.pointfiles.source import MAX_COLUMNS, PointFileError

SAMPLE_ROWS = 100
_SAMPLE_CHARACTERS = 2**20

_DELIMITERS = ("\t", ";", ",", SPACE)  # the first wins a tie
_DAMAGED_NUMBER = re.compile(rf"\W{{0,2}}\d|{SPREADSHEET_ERROR.pattern}")
_BARE_INTEGER = re.compile(r"[-+]?\d+")


class Row(NamedTuple):
    line: int  # from 0
    cells: list[str]
    numeric: frozenset[int]  # the columns that hold a number


@dataclass
class Layout:
    delimiter: str
    start: int  # the line, from 0, at which the data starts
    width: int
    numeric: frozenset[int]  # the columns that hold mostly numbers
    headers: list[Row] = field(default_factory=list)  # names, and any units or group names beside them
    commented: bool = False  # the names come from a comment, which may have been no header at all
    notes: list[str] = field(default_factory=list)


def is_blank(line: str, delimiter: str) -> bool:
    return not line.replace(delimiter, " ").replace('""', "").strip()


def join_quoted(lines: list[str], first: int, delimiter: str) -> int:
    """How many lines the row that starts here takes: more than one if a quoted cell holds a line break."""
    if delimiter == SPACE or lines[first].count('"') % 2 == 0:
        return 1
    reader = csv_reader((lines[i] for i in range(first, len(lines))), delimiter, strict=True)
    try:
        next(reader)
    except csv.Error:
        if reader.line_num > 1 or first == len(lines) - 1:
            raise PointFileError(
                f"line {first + 1} opens a quote that is not closed. "
                f"Close it, or give --ignore-lines {first + 1}."
            ) from None
    return reader.line_num


def _row(line: int, cells: list[str]) -> Row:
    cells = [cell.strip() for cell in cells]
    if len(cells) > MAX_COLUMNS:
        raise PointFileError(
            f"line {line + 1} has more than {MAX_COLUMNS:,} cells, the limit. Write one point a line."
        )
    return Row(line, cells, frozenset(i for i, cell in enumerate(cells) if looks_numeric(cell)))


def _rows(lines: list[str], delimiter: str) -> Iterator[Row]:
    line = characters = 0
    while line < len(lines) and characters < _SAMPLE_CHARACTERS:
        taken = 1
        if lines[line] and not is_blank(lines[line], delimiter) and not is_comment(lines[line], delimiter):
            taken = join_quoted(lines, line, delimiter)
            record = "\n".join(lines[line : line + taken])
            characters += len(record)
            try:
                yield _row(line, split(record, delimiter))
            except csv.Error as error:
                raise PointFileError(f"line {line + 1} cannot be read as CSV: {error}") from None
        line += taken


def _sample(lines: list[str], delimiter: str) -> list[Row]:
    return list(itertools.islice(_rows(lines, delimiter), SAMPLE_ROWS))


def _body(rows: list[Row]) -> list[Row]:
    """The rows that are surely data: those of the usual width, in the run of rows with most numbers."""
    runs = [list(run) for numeric, run in itertools.groupby(rows, lambda row: bool(row.numeric)) if numeric]
    if not runs:
        return []
    run = max(reversed(runs), key=lambda run: sum(len(row.numeric) for row in run))
    width = Counter(len(row.cells) for row in run).most_common(1)[0][0]
    return [row for row in run if len(row.cells) == width]


def _all_numbers(row: Row) -> bool:
    return 0 < len(row.numeric) == sum(map(bool, row.cells))


def _merit(rows: list[Row]) -> tuple[bool, int, int]:
    """How well a delimiter explains the rows: all numbers, then of one width, then with most numbers."""
    body = _body(rows)
    if not body or len(body[0].cells) < 2:
        return (False, 0, 0)
    width = max(len(trimmed(row.cells)) for row in body)
    return (
        2 * sum(_all_numbers(row) and len(row.numeric) > 1 for row in body) > len(body),
        sum(len(trimmed(row.cells)) <= len(body[0].cells) and len(row.cells) >= width for row in rows),
        sum(len(row.numeric) for row in body),
    )


def _spans_lines(rows: list[Row]) -> bool:
    return any("\n" in cell for row in rows for cell in row.cells)


def _choose_delimiter(lines: list[str]) -> tuple[str, list[Row]]:
    filled = (line for line in lines if line and not line.lstrip().startswith("# "))
    head = "".join(itertools.islice(filled, SAMPLE_ROWS))
    samples, faults = {}, []
    for delimiter in _DELIMITERS:
        if delimiter == SPACE or delimiter in head:
            try:
                samples[delimiter] = _sample(lines, delimiter)
            except PointFileError as fault:
                faults.append(fault)
    merits = {delimiter: _merit(rows) for delimiter, rows in samples.items()}
    if any(any(merits[each]) and _spans_lines(rows) for each, rows in samples.items()):
        merits.pop(SPACE, None)  # It would take the lines within a quoted cell for rows.
    best = max(merits, key=merits.__getitem__, default=SPACE)
    if faults and (best not in merits or (best == SPACE and not merits[best][0])):
        raise faults[0]
    if not any(merits[best]):
        # One column or no numbers. The message that follows is clearest if a separator is taken as one.
        best = next(iter(samples))
    return best, samples[best]


def _numeric_columns(body: list[Row]) -> frozenset[int]:
    numbers = Counter(column for row in body for column in row.numeric)
    return frozenset(
        column
        for column, found in numbers.items()
        if 2 * found >= sum(not is_missing(row.cells[column]) for row in body)
    )


def _names_columns(row: Row, numeric: frozenset[int]) -> bool:
    """Whether a row has words where the data has numbers."""
    words = [cell for i, cell in enumerate(row.cells) if i in numeric and not is_missing(cell)]
    if row.numeric & numeric or all(_DAMAGED_NUMBER.match(word) for word in words):
        return False
    return sum(map(bool, row.cells)) > 1 or (len(numeric) == 1 and len(row.cells) > max(numeric))


def _numbers_subcolumns(row: Row, top: Row) -> bool:
    """Whether a row is pandas' second level of names: 0, 1, 2... under one repeated name."""
    columns = sorted(row.numeric)
    if len(columns) < 2 or row.cells[0] or top.numeric or len(top.cells) != len(row.cells):
        return False
    return all(
        row.cells[c] == str(i) and top.cells[c] == top.cells[columns[0]] for i, c in enumerate(columns)
    )


def _is_data(row: Row, numeric: frozenset[int]) -> bool:
    """Whether a row is a point, perhaps with gaps, and so can be no title."""
    found = row.numeric & numeric
    if _all_numbers(row) or (found and found == numeric):
        return True
    return len(found) > 1 and all(i < len(row.cells) and is_missing(row.cells[i]) for i in numeric - found)


def _counts_rows(body: list[Row]) -> bool:
    labels = [row.cells[0] for row in body]
    return any(labels == [str(i + first) for i in range(len(labels))] for first in (0, 1))


def _numbered_header(row: Row, rest: list[Row], layout: Layout) -> bool:
    """Whether a first row of numbers is a header: pandas names a plain array's columns 0, 1, 2..."""
    columns = sorted(row.numeric)
    cells = [row.cells[i] for i in columns]
    if (
        len(cells) < 2
        or not rest
        or not all(_BARE_INTEGER.fullmatch(cell) and len(cell) < 9 for cell in cells)
    ):
        return False
    if any(int(b) - int(a) != 1 for a, b in itertools.pairwise(cells)):
        return False
    from_zero = cells[0] == "0"
    if from_zero and (not row.cells[0] or (len(row.cells) == layout.width - 1 and _counts_rows(rest))):
        return True
    if layout.delimiter == SPACE:
        return False
    integers = any(
        _BARE_INTEGER.fullmatch(cell) for other in rest for cell in other.cells[columns[0] :][: len(cells)]
    )
    shown = f"line {row.line + 1} ({', '.join(cells[:4])}{', ...' if len(cells) > 4 else ''})"
    if not integers and (from_zero or int(cells[0]) > 1):
        raise PointFileError(f"{shown} could be a point or the columns' names. Give --header or --no-header.")
    if from_zero:
        layout.notes.append(f"read {shown} as a point; give --header if it names the columns")
    return False


def _find_headers(rows: list[Row], body: list[Row], layout: Layout) -> list[Row]:
    """The last rows of words above the data. Rows between them and the first whole point are data too."""
    above = list(itertools.takewhile(lambda row: not _is_data(row, layout.numeric), rows))
    if len(above) == len(rows):
        above = [row for row in rows if row.line < body[0].line]
    width = len(body[0].cells)
    headers: list[Row] = []
    for row in reversed(above):
        if len(row.cells) == layout.width - 1 and layout.delimiter in " \t" and _counts_rows(body):
            row = _row(row.line, ["", *row.cells])  # R and pandas print no name over the row numbers
        fits = len(row.cells) == width or (layout.delimiter != SPACE and not headers)
        if fits and _names_columns(row, layout.numeric) and (not headers or headers[0].line == row.line + 1):
            headers.insert(0, row)
        elif headers:
            break
    if headers:
        below = [row for row in rows if row.line == headers[-1].line + 1]
        headers += [row for row in below if _numbers_subcolumns(row, headers[-1])]
    else:
        first = next(row for row in rows if row.numeric)
        if _numbered_header(first, [row for row in body if row.line > first.line], layout):
            return [first if len(first.cells) >= layout.width else _row(first.line, ["", *first.cells])]
    return headers


def _is_title(row: Row, layout: Layout) -> bool:
    """For a file with no header: whether a row above the first whole point is words, not a damaged point."""
    if layout.delimiter == SPACE and len(row.cells) != layout.width:
        return 2 * len(row.numeric) <= len(row.cells) and 0 not in row.numeric
    if 0 in row.numeric or is_missing(row.cells[0]) or _DAMAGED_NUMBER.match(row.cells[0]):
        return False
    if layout.delimiter == SPACE and 0 in layout.numeric:
        return 2 * len(row.numeric) < len(layout.numeric)
    return sum(map(bool, row.cells)) == 1


def _commented_header(lines: list[str], layout: Layout) -> Row | None:
    """np.savetxt writes its header as a comment just above the data."""
    line = layout.start - 1
    if line < 0 or not is_comment(lines[line], layout.delimiter) or len(lines[line]) > csv.field_size_limit():
        return None
    row = _row(line, split(lines[line].strip().lstrip("#").strip() or '""', layout.delimiter))
    named = len(trimmed(row.cells)) == layout.width and _names_columns(row, layout.numeric)
    return row if named else None


def find_layout(lines: list[str], delimiter: str | None, header: bool | None, is_csv: bool) -> Layout:
    """`delimiter` and `header` are the user's word, if given. `is_csv` is what the file's name says."""
    chosen, rows = (delimiter, _sample(lines, delimiter)) if delimiter else _choose_delimiter(lines)
    if not rows:
        raise PointFileError("holds no points")
    body = _body(rows[1:] if header else rows)
    if not body:
        raise PointFileError(
            f"holds no points: line {rows[-1].line + 1} reads {quote(lines[rows[-1].line].strip())}, and no "
            "line up to it has a number. If it should, give --delimiter or --ignore-lines."
        )
    layout = Layout(
        chosen, rows[0].line, max(len(trimmed(row.cells)) for row in body), _numeric_columns(body)
    )

    if header is not False:
        layout.headers = rows[:1] if header else _find_headers(rows, body, layout)
    if layout.headers:
        names = layout.headers[-1]
        if len(names.cells) < layout.width:
            raise PointFileError(
                f"line {names.line + 1} names {len(names.cells)} columns, but line {body[-1].line + 1} has "
                f"{len(body[-1].cells)} cells. Quote cells that hold the separator, such as decimal commas; "
                f"if the line is a title, give --ignore-lines {names.line + 1}."
            )
        layout.width = max(layout.width, len(trimmed(names.cells)))
        layout.start = next(row.line for row in rows if row.line > names.line)
    else:
        if chosen == "\t" and not (delimiter or is_csv) and _is_plain(lines, body):
            return find_layout(lines, SPACE, header, is_csv)
        if header is None:
            layout.start = next((row for row in rows if not _is_title(row, layout)), body[0]).line
            if names_row := _commented_header(lines, layout):
                layout.headers, layout.commented = [names_row], True

    top = layout.headers[0].line if layout.headers else layout.start
    if titles := [row.line + 1 for row in rows if row.line < top]:
        span = f"line {titles[0]}" if len(titles) == 1 else f"lines {titles[0]} to {titles[-1]}"
        layout.notes.append(f"took {span} as a title")
    if len(layout.headers) > 1:
        layout.notes.append(f"took lines {top + 1} to {layout.headers[-1].line + 1} as the header")
    return layout


def _is_plain(lines: list[str], body: list[Row]) -> bool:
    """Tabs between bare numbers are the field's plain format, in which blank lines divide sets."""
    return all(_all_numbers(row) and lines[row.line].split() == list(filter(None, row.cells)) for row in body)
