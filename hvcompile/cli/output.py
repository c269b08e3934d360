"""What commands print: notes for people on standard error, and CSV in which text stays text."""

import numbers
from collections.abc import Iterable, Iterator, Sequence
from os import PathLike

import click

from hvcompile.face.progress import erase_progress
from hvcompile.files import open_output
from hvcompile.messages import count
from hvcompile.pointfiles.cells import as_text
from hvcompile.pointfiles.lines import csv_line

__all__ = ["count", "format_cell", "note", "write_csv", "write_json", "write_lines"]


def note(message: str) -> None:
    """Tells the user something on standard error, which leaves standard output to the results."""
    erase_progress()
    click.echo(message, err=True)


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


def write_lines(path: str | PathLike[str] | None, lines: Iterable[str]) -> None:
    """Writes lines as UTF-8. Bytes that came from a file in another encoding go back as they were."""
    erase_progress()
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


def write_json(
    path: str | PathLike[str] | None, header: Sequence[str], rows: Iterable[Iterable[object]]
) -> None:
    """Writes a table as a JSON list with one object, on one line, for each row."""
    import json

    objects = ",\n".join(
        f"  {json.dumps(dict(zip(header, row, strict=True)), allow_nan=False)}" for row in rows
    )
    write_lines(path, ["[", objects, "]"])
