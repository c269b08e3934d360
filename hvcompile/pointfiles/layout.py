"""Works out a text file's layout from its first rows.

The rows that are surely data show the delimiter, the width and which columns hold numbers. Above the first
point, rows with words in those columns are the header, and whatever precedes the header is a title.
"""

import itertools
import re
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from hvcompile.messages import quote
from hvcompile.pointfiles.cells import is_integer, is_missing, is_word, looks_numeric
from hvcompile.pointfiles.lines import COMMENT_MARKS, SPACE, is_blank, is_comment, split, trimmed
from hvcompile.pointfiles.source import MAX_COLUMNS, PointFileError

SAMPLE_ROWS = 100
_SAMPLE_CHARACTERS = 2**20
DELIMITERS = "\t;,"  # besides SPACE; the first wins a tie


class Row(NamedTuple):
    line: int  # from 0
    cells: list[str]
    numbers: frozenset[int]  # the columns that hold a number

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))


@dataclass
class Layout:
    delimiter: str
    width: int
    numeric: frozenset[int]  # the columns that hold mostly numbers
    start: int = 0  # the line, from 0, at which the data starts
    headers: list[Row] = field(default_factory=list)  # names, and any units or group names beside them
    commented: bool = False  # the names come from a comment, which may have been no header at all
    notes: list[str] = field(default_factory=list)


def _row(line: int, cells: list[str]) -> Row:
    cells = [cell.strip() for cell in cells]
    return Row(line, cells, frozenset(i for i, cell in enumerate(cells) if looks_numeric(cell)))


def _sample(lines: list[str], delimiter: str) -> list[Row]:
    rows, characters = [], 0
    for number, line in enumerate(lines):
        if line and not is_blank(line, delimiter) and not is_comment(line, delimiter):
            rows.append(_row(number, split(line, delimiter)))
            characters += len(line)
            if len(rows) == SAMPLE_ROWS or characters >= _SAMPLE_CHARACTERS:
                break
    return rows


def _body(rows: list[Row]) -> list[Row]:
    """The rows that are surely data: those of the usual width, in the run of rows with most numbers."""
    runs = [list(run) for numbers, run in itertools.groupby(rows, lambda row: bool(row.numbers)) if numbers]
    run = max(reversed(runs), key=lambda run: sum(len(row.numbers) for row in run), default=[])
    widths = Counter(len(row.cells) for row in run).most_common(1)
    return [row for row in run if len(row.cells) == widths[0][0]]


def _merit(rows: list[Row]) -> tuple[bool, int, int]:
    """How well a delimiter explains the rows: all numbers, then of one width, then with most numbers."""
    body = _body(rows)
    if not body or len(body[0].cells) < 2:
        return (False, 0, 0)
    width = max(len(trimmed(row.cells)) for row in body)
    return (
        2 * sum(1 < len(row.numbers) == row.filled for row in body) > len(body),
        sum(len(trimmed(row.cells)) <= len(body[0].cells) and len(row.cells) >= width for row in rows),
        sum(len(row.numbers) for row in body),
    )


def _choose_delimiter(lines: list[str]) -> tuple[str, list[Row]]:
    head = "".join(itertools.islice((line for line in lines if line and line[:2] != "# "), SAMPLE_ROWS))
    samples = [(each, _sample(lines, each)) for each in DELIMITERS if each in head]
    samples = [(each, rows) for each, rows in samples if any(len(row.cells) > 1 for row in rows)]
    # A no-break space between digits groups thousands, but would part cells as other spaces do.
    if not (samples and re.search(r"\d[\xa0\u202f]\d{3}", head)):
        samples.append((SPACE, _sample(lines, SPACE)))
    return max(samples, key=lambda sample: _merit(sample[1]))


def _find_columns(delimiter: str, body: list[Row]) -> Layout:
    numbers = Counter(column for row in body for column in row.numbers)
    numeric = frozenset(
        column
        for column, found in numbers.items()
        if 2 * found >= sum(not is_missing(row.cells[column]) for row in body)
    )
    return Layout(delimiter, max(len(trimmed(row.cells)) for row in body), numeric)


def _is_point(row: Row, layout: Layout) -> bool:
    """Whether a row has numbers and nothing else, or has them wherever the data does, but for gaps."""
    found = row.numbers & layout.numeric
    gaps = all(i < len(row.cells) and is_missing(row.cells[i]) for i in layout.numeric - found)
    return len(row.numbers) == row.filled or (gaps and len(found) >= min(2, max(1, len(layout.numeric))))


def _is_names(row: Row, layout: Layout) -> bool:
    """Whether a row has words where the data has numbers. A lone word over several is a title."""
    words = any(is_word(cell) for i, cell in enumerate(row.cells) if i in layout.numeric)
    return words and not row.numbers & layout.numeric and (row.filled > 1 or len(layout.numeric) == 1)


def _is_title(row: Row, layout: Layout) -> bool:
    """For a file with no header: whether a first row is prose, and not a damaged point."""
    if layout.delimiter != SPACE:
        return is_word(row.cells[0]) and row.filled == 1
    if len(row.cells) == layout.width:
        return is_word(row.cells[0]) and 2 * len(row.numbers) < len(layout.numeric)
    return 0 not in row.numbers and 2 * len(row.numbers) <= len(row.cells)


def _numbered_from(row: Row) -> int | None:
    """The first of a row's numbers, if there are several and they count up by one."""
    cells = [row.cells[i] for i in sorted(row.numbers)]
    first = int(cells[0]) if len(cells) > 1 and cells[0].isdecimal() and len(cells[0]) < 9 else None
    return first if first is not None and _counts(cells, first) else None


def _counts(cells: list[str], first: int) -> bool:
    return all(cell == str(number) for number, cell in enumerate(cells, first))


def _has_row_labels(above: Row, body: list[Row], delimiter: str, lines: list[str]) -> bool:
    """Whether the first cells are surely labels: R quotes them and the names only, and pandas counts."""
    labels, first = [row.cells[0] for row in body], lines[body[0].line]
    quoted = lines[above.line][0] == first[0] == '"' and first.count('"') < 2 * body[0].filled
    return quoted or (delimiter in " \t" and (_counts(labels, 0) or _counts(labels, 1)))


def _omits_label_name(row: Row, body: list[Row], layout: Layout, labelled: bool) -> bool:
    """Whether a row could be a header with no name over the row labels, as R and pandas write it."""
    labels = {each.cells[0] for each in body if 0 not in each.numbers or is_integer(each.cells[0])}
    if not row.filled == len(row.cells) == layout.width - 1 > 1 or len(labels) < len(body):
        return False
    if row.numbers:
        return labelled and _numbered_from(row) == 0
    return labelled or row.line + 1 == body[0].line


def _find_headers(rows: list[Row], body: list[Row], layout: Layout) -> list[Row]:
    """The last rows of names above the first point, and pandas' names 0, 1, 2... for an array's columns."""
    point = next((row for row in rows if _is_point(row, layout)), body[0])
    headers: list[Row] = []
    for row in reversed(rows[: rows.index(point)]):
        fits = len(row.cells) == len(body[0].cells) or (layout.delimiter != SPACE and not headers)
        if fits and _is_names(row, layout) and (not headers or headers[0].line == row.line + 1):
            headers.insert(0, row)
        elif headers:
            break
    below = next(row for row in rows if row.line > headers[-1].line) if headers else point
    # Under a header, such numbers are a second level of names only if they share the name above.
    above = {cell for top in headers[-1:] for i, cell in enumerate(top.cells) if i in below.numbers}
    numbered = not below.cells[0] and _numbered_from(below) == 0 and len(above) <= 1
    return [*headers, below] if numbered and below.line < body[-1].line else headers


def _check_header(line: int, body: list[Row], layout: Layout, lines: list[str], labelled: bool) -> None:
    found = len(split(lines[line], layout.delimiter))
    if found < layout.width and not (labelled and len(layout.headers[-1].cells) == layout.width):
        labels_advice = "if the first cell is a row's label, give --header; " * (found == layout.width - 1)
        raise PointFileError(
            f"line {line + 1} names {found} columns, but line {body[-1].line + 1} has "
            f"{len(body[-1].cells)} cells. Quote cells that hold the separator, such as decimal commas; "
            f"{labels_advice}if the line is a title, give --ignore-lines {line + 1}."
        )


def _commented_header(lines: list[str], layout: Layout) -> list[Row]:
    """np.savetxt writes its header as a comment just above the data."""
    line = lines[layout.start - 1].strip() if layout.start else ""
    row = _row(layout.start - 1, split(line.lstrip(COMMENT_MARKS).strip(), layout.delimiter))
    named = len(trimmed(row.cells)) == layout.width and _is_names(row, layout)
    return [row] if named and is_comment(line, layout.delimiter) else []


def _is_plain(row: Row, lines: list[str]) -> bool:
    """Tabs between bare numbers are the field's plain format, in which blank lines divide sets."""
    return len(row.numbers) == row.filled == len(lines[row.line].split())


def _check_first_point(first: Row, body: list[Row], layout: Layout, plain: bool) -> None:
    """A first row such as 0, 1, 2 could be the columns' names. In a CSV file of decimals that is likely."""
    start = _numbered_from(first)
    rest = [cell for row in body if row.line > first.line for cell in row.cells]
    unlike_the_rest = not any(map(is_integer, rest))
    if not rest or start in (None, 1) or not (start == 0 or unlike_the_rest):
        return
    shown = f"line {first.line + 1} ({', '.join(first.cells[:4])}{', ...' if len(first.cells) > 4 else ''})"
    if unlike_the_rest and not plain:
        raise PointFileError(f"{shown} could be a point or the columns' names. Give --header or --no-header.")
    layout.notes.append(f"took {shown} as a point; give --header if it names the columns")


def find_layout(lines: list[str], delimiter: str | None, header: bool | None, is_csv: bool) -> Layout:
    """`delimiter` and `header` are the user's word, if given. `is_csv` is what the file's name says."""
    chosen, rows = (delimiter, _sample(lines, delimiter)) if delimiter else _choose_delimiter(lines)
    if not rows:
        raise PointFileError("holds no points")
    if wide := [row.line + 1 for row in rows if len(row.cells) > MAX_COLUMNS]:
        raise PointFileError(
            f"line {wide[0]} has more than {MAX_COLUMNS:,} cells, the limit. Write one point a line."
        )
    body = _body(rows[1:] if header else rows)
    if not body:
        raise PointFileError(
            f"holds no points: line {rows[-1].line + 1} reads {quote(lines[rows[-1].line].strip())}, and no "
            "line up to it has a number. If it should, give --delimiter or --ignore-lines."
        )
    layout = _find_columns(chosen, body)
    above = max(0, rows.index(body[0]) - 1)
    labelled = bool(header) or _has_row_labels(rows[above], body, chosen, lines)
    if header is not False:
        if _omits_label_name(rows[above], body, layout, labelled):
            rows[above] = _row(rows[above].line, ["", *rows[above].cells])
        layout.headers = rows[:1] if header else _find_headers(rows, body, layout)

    if layout.headers:
        names = layout.headers[-1]
        _check_header(names.line, body, layout, lines, labelled)
        layout.width = max(layout.width, len(trimmed(names.cells)))
        layout.start = next(row.line for row in rows if row.line > names.line)
    elif chosen == "\t" and not (delimiter or is_csv) and all(_is_plain(row, lines) for row in body):
        return find_layout(lines, SPACE, header, is_csv)
    elif header is None:
        first = next((row for row in rows if not _is_title(row, layout)), body[0])
        layout.start = first.line
        layout.headers = _commented_header(lines, layout)
        layout.commented = bool(layout.headers)
        if not layout.commented:
            _check_first_point(first, body, layout, plain=chosen == SPACE and not is_csv)

    top = layout.headers[0].line if layout.headers else layout.start
    if titles := [row.line + 1 for row in rows if row.line < top]:
        span = f"line {titles[0]}" if len(titles) == 1 else f"lines {titles[0]} to {titles[-1]}"
        layout.notes.append(f"took {span} as a title")
    if len(layout.headers) > 1:
        layout.notes.append(f"took lines {top + 1} to {layout.headers[-1].line + 1} as the header")
    return layout
