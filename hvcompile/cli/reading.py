"""Reads a command's point files, and tells the user what the reader assumed."""

from collections.abc import Iterable
from os import PathLike
from typing import Any

from hvcompile import pointfiles
from hvcompile.cli.output import count, note


def read_files(paths: Iterable[str | PathLike[str]], **options: Any) -> list[pointfiles.PointFile]:
    """Each assumption is printed once, for all the files of which it is true."""
    files = pointfiles.read_files(paths, **options)
    subjects: dict[str, list[str]] = {}
    for file in files:
        for text in dict.fromkeys(file.notes):
            subjects.setdefault(text, []).append(file.name)
    for text, (name, *others) in subjects.items():
        note(f"{name}{' and ' + count(len(others), 'more file') if others else ''}: {text}.")
    return files
