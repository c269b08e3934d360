"""What commands print: notes for people on standard error, and CSV in which text stays text."""

import contextlib
import csv
import io
import numbers
import sys
from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from typing import IO

import click

_FORMULA_STARTS = ("=", "+", "-", "@")


def note(message: str) -> None:
    """Tells the user something on standard error, which leaves standard output to the results."""
    click.echo(message, err=True)


def count(number: int, noun: str) -> str:
    """A number with its noun: "1 point", "1,200 points"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def as_text(cell: str) -> str:
    """Puts an apostrophe before text that a spreadsheet would run as a formula. Numbers stay as they are."""
    if not cell.lstrip().startswith(_FORMULA_STARTS) or len(cell.strip()) == 1:
        return cell
    try:
        float(cell.replace(",", ".").removesuffix("%"))
    except ValueError:
        return "'" + cell
    return cell


def format_cell(value: object) -> str:
    """One CSV cell. Floats keep every digit, and None is empty."""
    if isinstance(value, float):
        return float.__repr__(value)
    if isinstance(value, str):
        return as_text(value)
    if value is None:
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    return str(value) if isinstance(value, numbers.Number) else as_text(str(value))


def csv_line(cells: Iterable[str], delimiter: str = ",") -> str:
    """Cells that are already formatted, quoted where they need it, without a line ending."""
    line = io.StringIO()
    csv.writer(line, delimiter=delimiter).writerow(cells)
    return line.getvalue().removesuffix("\r\n")


@contextlib.contextmanager
def open_output(path: str | PathLike[str] | None) -> Iterator[IO[bytes]]:
    """Standard output for None or "-", and else a file that appears, whole, when the block ends well."""
    if path is None or path == "-":
        sys.stdout.flush()
        yield sys.stdout.buffer
    else:
        from hvcompile.files import open_atomic

        with open_atomic(path) as stream:
            yield stream


def write_lines(path: str | PathLike[str] | None, lines: Iterable[str]) -> None:
    """Writes lines as UTF-8. Bytes that came from a file in another encoding go back as they were."""
    with open_output(path) as stream:
        stream.writelines(f"{line}\n".encode(errors="surrogateescape") for line in lines)


def write_csv(
    path: str | PathLike[str] | None, header: Sequence[str], rows: Iterable[Iterable[object]]
) -> None:
    """Writes a table to a file, atomically, or to standard output for None or "-"."""

    def lines() -> Iterator[str]:
        yield csv_line(map(as_text, header))
        for row in rows:
            yield csv_line(map(format_cell, row))

    write_lines(path, lines())
