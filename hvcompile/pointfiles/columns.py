"""Turns what a user types for --columns, --maximize or --group-by into a table's columns."""

import fnmatch
import itertools
import os
import re
import shlex
import unicodedata
from collections.abc import Iterable, Sequence

from hvcompile.messages import quote
from hvcompile.pointfiles.lines import COMMENT_MARKS, csv_line, split
from hvcompile.pointfiles.source import PointFileError
from hvcompile.pointfiles.table import Table
from hvcompile.ranges import parse_range


def fold(name: str) -> str:
    """A name without what a user cannot see or need not type: case, spacing and the coding of accents."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _short(name: str) -> str:
    """A folded name without its unit, as in "Mass (kg)", or Optuna's prefix to a metric's name."""
    name = re.sub(r"^values_(?=\D)", "", fold(name))
    return re.split(r"[(\[]", name)[0].strip() if name.endswith((")", "]")) else name


def _named(table: Table, word: str) -> list[int]:
    """The columns of this name. The closest spelling wins, so that `n` and `N` can be told apart."""
    uncommented = fold(word.lstrip(COMMENT_MARKS))  # A header that starts "% yield" reads as a comment.
    for form, wanted in ((str, word), (fold, fold(word)), (_short, fold(word)), (fold, uncommented)):
        found = {i for names in table.aliases for i, name in enumerate(names) if form(name) == wanted}
        if found and wanted:
            return sorted(found)
    return []


def _unknown(table: Table, word: str, option: str) -> PointFileError:
    import difflib

    if option == "--maximize" and os.path.exists(word):
        return PointFileError(f"--maximize took {quote(word)} for a column. Put --maximize after the files.")
    names = [name for name in table.names if name]
    if not names:
        return PointFileError(
            f"{option} names {quote(word)}, but the file has no header. Give numbers from 1 to {table.width}."
        )
    close = difflib.get_close_matches(fold(word), [fold(name) for name in names], n=1)
    hint = f" Did you mean {quote(next(name for name in names if fold(name) == close[0]))}?" if close else ""
    listed = ", ".join(map(quote, names[:20])) + (", ..." if len(names) > 20 else "")
    return PointFileError(f"{option} names {quote(word)}, but its columns are {listed}.{hint}")


def _resolve(table: Table, word: str, option: str, by_number: bool) -> list[int]:
    span = parse_range(word)
    found = [] if span is not None and by_number else _named(table, word)
    if len(found) > 1:
        numbers = " and ".join(str(column + 1) for column in found)
        raise PointFileError(f"columns {numbers} are each called {quote(word)}. Give {option} a number.")
    if found:
        return found
    if span is not None:
        if not span or span[0] < 1 or span[-1] > table.width:
            raise PointFileError(f"{option} names column {word}, but the columns run from 1 to {table.width}")
        return [number - 1 for number in span]
    found = [i for i, name in enumerate(table.names) if name and fnmatch.fnmatchcase(fold(name), fold(word))]
    if not found:
        raise _unknown(table, word, option)
    return found


def find_columns(table: Table, spec: str, option: str) -> list[int]:
    """The columns that names, numbers from 1, ranges and patterns stand for, in the order given."""
    spec = spec.strip()
    if _named(table, spec):
        words = [spec]
    elif spec and all(parse_range(word) or _named(table, word) for word in spec.split()):
        words = spec.split()
    else:
        words = [word.strip() for word in split(spec, ",")]
    if not all(words):
        raise PointFileError(f"{option} {quote(spec)} has an empty name. Write it as cost,mass or 2-4.")

    # Where columns are called 0, 1, 2, digits are names, unless only their reading as numbers makes sense.
    digits = [word for word in words if parse_range(word) is not None]
    by_number = not all(_named(table, word) for word in digits)
    if digits and not by_number:
        table.notes.append(f"took {option} {','.join(digits)} by the header's names, not by position")

    columns = [column for word in words for column in _resolve(table, word, option, by_number)]
    if len(set(columns)) < len(columns):
        twice = next(column for column in columns if columns.count(column) > 1)
        raise PointFileError(f"{option} names {table.describe(twice)} twice")
    return columns


def is_all(table: Table, spec: str) -> bool:
    return fold(spec) == "all" and not _named(table, spec)


def spell(table: Table, columns: Sequence[int]) -> str:
    """These columns as the user could type them into a shell."""
    names = [table.names[column] for column in columns]
    plain = (name.isprintable() and name[:1] not in "-" and len(_named(table, name)) == 1 for name in names)
    if table.has_header and len(columns) <= 8 and all(plain):
        return shlex.quote(csv_line(names))
    if len(columns) > 2 and list(columns) == list(range(columns[0], columns[-1] + 1)):
        return f"{columns[0] + 1}-{columns[-1] + 1}"
    return ",".join(str(column + 1) for column in columns)


def unused_names(names: Iterable[str], taken: Iterable[str]) -> list[str]:
    """Names for new columns, numbered from 2 where one is taken: contribution, contribution_2..."""
    used, chosen = set(map(fold, taken)), []
    for name in names:
        candidates = (f"{name}_{number}" if number > 1 else name for number in itertools.count(1))
        chosen.append(next(each for each in candidates if fold(each) not in used))
        used.add(fold(chosen[-1]))
    return chosen
