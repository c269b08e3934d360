"""What commands print: notes for people on standard error, and CSV in which text stays text."""

import contextlib
import csv
import importlib
import io
import numbers
import sys
from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import IO, Any

import click

COMPRESSORS = {".gz": "gzip", ".xz": "lzma", ".bz2": "bz2"}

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


def compressor(path: str | PathLike[str]) -> Any:
    """The standard module that packs files with this name's suffix, or None."""
    module = COMPRESSORS.get(Path(path).suffix.lower())
    return importlib.import_module(module) if module else None


@contextlib.contextmanager
def open_output(path: str | PathLike[str] | None) -> Iterator[IO[bytes]]:
    """Standard output for None or "-", and else a file that appears, whole, when the block ends well.

    A name that ends in .gz, .xz or .bz2 gets a compressed file.
    """
    if path is None or path == "-":
        sys.stdout.flush()
        yield sys.stdout.buffer
    else:
        from hvcompile.files import open_atomic

        module = compressor(path)
        with open_atomic(path) as stream:
            if module is None:
                yield stream
            else:
                plain = io.BytesIO()
                yield plain
                stream.write(module.compress(plain.getvalue()))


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


def write_json(
    path: str | PathLike[str] | None, header: Sequence[str], rows: Iterable[Iterable[object]]
) -> None:
    """Writes a table as a JSON list with one object, on one line, for each row."""
    import json

    objects = ",\n".join(
        f"  {json.dumps(dict(zip(header, row, strict=True)), allow_nan=False)}" for row in rows
    )
    write_lines(path, ["[", objects, "]"])
