"""What a cell of text means: a number under some decimal mark, a missing value or a word."""

import math
import re

_FORMULA_STARTS = ("=", "+", "-", "@")
_MISSING = {"", "na", "n/a", "#n/a", "<na>", "null", "none", "missing", "nan(ind)", "-nan(ind)"}
_NUMBER = re.compile(
    r"[-+−]?(?:(?:\d{1,3}(?:[.,'’\xa0\u202f]\d{3})+|\d+)(?:[.,]\d*)?|[.,]\d+)(?:e[-+−]?\d+|d[-+]\d+)?"
    r"|[-+−]?(?:inf|infinity|nan)",
    re.IGNORECASE,
)
SPREADSHEET_ERROR = re.compile(r"#(?:N/A|[A-Z/0]+[!?])")
_DAMAGED_NUMBER = re.compile(rf"\W{{0,2}}\d|{SPREADSHEET_ERROR.pattern}")

# Numbers with thousands separators, by decimal mark. Without --decimal, 1.234 and 1,234 could be either.
_GROUPED = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}(?:[,'’ \xa0\u202f]\d{3})+(?:\.\d*)?"),
    ",": re.compile(r"[-+]?[1-9]\d{0,2}(?:[.'’ \xa0\u202f]\d{3})+(?:,\d*)?"),
}


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in _MISSING


def looks_numeric(cell: str) -> bool:
    """Whether a cell is a number under some convention. Its value is for `to_number` to say."""
    return _NUMBER.fullmatch(cell.strip()) is not None


def is_integer(cell: str) -> bool:
    return re.fullmatch(r"[-+]?[0-9]+", cell.strip()) is not None


def is_word(cell: str) -> bool:
    """Whether a cell is text, and not a number, a missing value or a damaged number such as 1kg or #REF!."""
    return not (is_missing(cell) or looks_numeric(cell) or _DAMAGED_NUMBER.match(cell))


def decimal_evidence(cell: str) -> str | None:
    """The decimal mark that a cell proves, if any. Neither 1,234 nor 1.234 proves one."""
    if ("." in cell) == ("," in cell) or not looks_numeric(cell):
        return None
    mark, other = (".", ",") if "." in cell else (",", ".")
    return None if _GROUPED[other].fullmatch(cell.strip().replace("−", "-")) else mark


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


def as_text(cell: str) -> str:
    """Puts an apostrophe before text that a spreadsheet would run as a formula. Numbers stay as they are."""
    if not cell.lstrip().startswith(_FORMULA_STARTS) or len(cell.strip()) == 1:
        return cell
    try:
        float(cell.replace(",", ".").removesuffix("%"))
    except ValueError:
        return "'" + cell
    return cell
