"""What a line and a cell of text mean: separators, comments, numbers and their decimal marks."""

import csv
import io
import math
import re
from collections.abc import Iterable
from typing import Any

from hvcompile.pointfiles.source import PointFileError

SPACE = " "  # as a delimiter: any run of spaces and tabs

_FORMULA_STARTS = ("=", "+", "-", "@")
_MISSING = {"", "na", "n/a", "#n/a", "<na>", "null", "none", "missing", "nan(ind)", "-nan(ind)"}
_NUMBER = re.compile(
    r"[-+−]?(?:(?:\d{1,3}(?:[.,'’\xa0\u202f]\d{3})+|\d+)(?:[.,]\d*)?|[.,]\d+)(?:e[-+−]?\d+|d[-+]\d+)?"
    r"|[-+−]?(?:inf|infinity|nan)",
    re.IGNORECASE,
)
SPREADSHEET_ERROR = re.compile(r"#(?:N/A|[A-Z/0]+[!?])")

# Numbers with thousands separators, by decimal mark. Without --decimal, 1.234 and 1,234 could be either.
_GROUPED = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}(?:[,'’ \xa0\u202f]\d{3})+(?:\.\d*)?"),
    ",": re.compile(r"[-+]?[1-9]\d{0,2}(?:[.'’ \xa0\u202f]\d{3})+(?:,\d*)?"),
}


def csv_reader(lines: Iterable[str], delimiter: str, strict: bool = False) -> Any:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def split(record: str, delimiter: str) -> list[str]:
    """One row's cells, without their quotes. They may still have spaces round them."""
    if delimiter == SPACE:
        if '"' not in record:
            return record.split()
        record = " ".join(record.split())
    return next(csv_reader([record], delimiter))


def trimmed(cells: list[str]) -> list[str]:
    """The cells without the empty ones that trailing separators leave."""
    end = len(cells)
    while end and not cells[end - 1].strip():
        end -= 1
    return cells[:end]


def is_comment(line: str, delimiter: str) -> bool:
    """In a delimited file, `#7,0.1,0.2` is a row with a label, and `# 0.1,0.2` is a comment."""
    line = line.strip()
    if not line.startswith("#") or SPREADSHEET_ERROR.match(line):
        return False
    return delimiter == SPACE or delimiter not in line or line[1] in " #"


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in _MISSING


def looks_numeric(cell: str) -> bool:
    """Whether a cell is a number under some convention. Its value is for `to_number` to say."""
    return _NUMBER.fullmatch(cell.strip()) is not None


def decimal_evidence(cell: str) -> str | None:
    """The decimal mark that a cell proves, if it proves one."""
    cell = cell.strip().replace("−", "-")
    marks = [mark for mark in ".," if mark in cell]
    if len(marks) != 1 or not looks_numeric(cell):
        return None
    other = "," if marks[0] == "." else "."
    return None if _GROUPED[other].fullmatch(cell) else marks[0]


def to_number(cell: str, decimal: str, grouped: bool) -> float:
    """A cell's value, or ValueError. Thousands separators are read only if `grouped`."""
    text = cell.strip().replace("−", "-")
    if grouped and _GROUPED[decimal].fullmatch(text):
        text = re.sub(rf"[^-+\d{decimal}]", "", text)
    if "_" in text or (decimal == "," and "." in text):
        raise ValueError(cell)
    if "D" in text or "d" in text:
        text = re.sub(r"[dD](?=[-+])", "e", text)  # Fortran's exponent
    return float(text.replace(decimal, "."))


def to_number_or_nan(cell: str) -> float:
    """For labels and hints, where a wrong reading changes no measurement."""
    try:
        return to_number(cell, "," if "," in cell else ".", grouped=False)
    except ValueError:
        return math.nan


def parse_delimiter(option: str) -> str:
    delimiter = {"tab": "\t", "\\t": "\t", "space": SPACE}.get(option.lower(), option)
    if len(delimiter) != 1 or delimiter.isalnum() or delimiter in '"#.+-\r\n\0':
        raise PointFileError(f"--delimiter {option!r} cannot part numbers. Give one character, tab or space.")
    return delimiter


def as_text(cell: str) -> str:
    """Puts an apostrophe before text that a spreadsheet would run as a formula. Numbers stay as they are."""
    if not cell.lstrip().startswith(_FORMULA_STARTS) or len(cell.strip()) == 1:
        return cell
    try:
        float(cell.replace(",", ".").removesuffix("%"))
    except ValueError:
        return "'" + cell
    return cell


def csv_line(cells: Iterable[str], delimiter: str = ",") -> str:
    """Cells that are already formatted, quoted where they need it, without a line ending."""
    line = io.StringIO()
    csv.writer(line, delimiter=delimiter).writerow(cells)
    return line.getvalue().removesuffix("\r\n")
