"""Lines of text and their cells: comments, separators and quotes.

Cells are split here and not by `csv`, whose limit on their size can only be raised for the whole process.
"""

import csv
import functools
import io
import re
from collections.abc import Iterable

from hvcompile.pointfiles.cells import SPREADSHEET_ERROR
from hvcompile.pointfiles.source import PointFileError

SPACE = " "  # as a delimiter: any run of spaces and tabs
COMMENT_MARKS = "#%/"

_COMMENT = re.compile(r"(?:#|%|//)(.?)")
_QUOTED = r'(?:[^"]++|"")*+'  # what can stand between a cell's quotes


def is_blank(line: str, delimiter: str) -> bool:
    return not line.replace(delimiter, " ").replace('""', "").strip()


def is_comment(line: str, delimiter: str) -> bool:
    """In a delimited file, `#7,0.1,0.2` is a row with a label, and `# 0.1,0.2` is a comment."""
    line = line.strip()
    marker = _COMMENT.match(line)
    if not marker or SPREADSHEET_ERROR.match(line):
        return False
    return delimiter == SPACE or delimiter not in line or marker[1] in SPACE + COMMENT_MARKS


@functools.cache
def _cell_pattern(delimiter: str) -> re.Pattern[str]:
    separator = r"\s" if delimiter == SPACE else re.escape(delimiter)
    padding = r"\s*" if delimiter == SPACE else " *"
    return re.compile(rf'{separator}{padding}(?:"({_QUOTED})"?)?([^{separator}]*)')


def split(line: str, delimiter: str) -> list[str]:
    """One row's cells, without their quotes. They may still have spaces round them."""
    if '"' not in line:
        return line.split(None if delimiter == SPACE else delimiter)
    cells = _cell_pattern(delimiter).findall(delimiter + (line.strip() if delimiter == SPACE else line))
    return [quoted.replace('""', '"') + rest for quoted, rest in cells]


def trimmed(cells: list[str]) -> list[str]:
    """The cells without the empty ones that trailing separators leave."""
    end = len(cells)
    while end and not cells[end - 1].strip():
        end -= 1
    return cells[:end]


def join_quoted(lines: list[str], delimiters: str) -> list[int]:
    """Moves each row whose quoted cells hold line breaks onto its first line. Returns the emptied lines."""
    separator = f"[{re.escape(delimiters)}]"
    quoted_cell = re.compile(rf'(?:^|{separator}) *"{_QUOTED}("?)')
    continuation = re.compile(rf'{_QUOTED}(?:$|" *(?:$|{separator}))')

    def ends_in_quotes(line: str) -> bool:
        return quoted_cell.findall(line)[-1:] == [""]

    emptied: list[int] = []
    for first in [i for i, line in enumerate(lines) if line.count('"') % 2]:
        if all(is_comment(lines[first], each) for each in delimiters) or not ends_in_quotes(lines[first]):
            continue
        end = first + 1
        while end == first + 1 or ends_in_quotes('"' + lines[end - 1]):
            if end == len(lines) or not continuation.match(lines[end]):
                raise PointFileError(
                    f"line {first + 1} opens a quote that is not closed. "
                    f"Close it, or give --ignore-lines {first + 1}."
                )
            end += 1
        lines[first:end] = ["\n".join(lines[first:end]), *[""] * (end - first - 1)]
        emptied += range(first + 1, end)
    return emptied


def csv_line(cells: Iterable[str], delimiter: str = ",") -> str:
    """Cells that are already formatted, quoted where they need it, without a line ending."""
    line = io.StringIO()
    csv.writer(line, delimiter=delimiter).writerow(cells)
    return line.getvalue().removesuffix("\r\n")
