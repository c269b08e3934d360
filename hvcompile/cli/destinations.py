"""The check that every command makes of its outputs before it starts work."""

import os
import stat
import sys
from collections.abc import Iterable
from typing import IO, Any

from hvcompile.files import STDOUT, AnyPath, is_stream
from hvcompile.model.loader import BUNDLED


def _status(path: AnyPath, standard: IO[Any] | None) -> os.stat_result | None:
    """The path "-" is the `standard` stream."""
    try:
        return os.fstat(standard.fileno()) if path == "-" and standard else os.stat(path)
    except (OSError, ValueError):
        return None


def _identity(path: AnyPath, standard: IO[Any] | None = None) -> object:
    """What all the names of one file share. Some file systems give every file the inode 0."""
    status = _status(path, standard)
    return (status.st_dev, status.st_ino) if status and status.st_ino else os.path.realpath(path)


def _check_writable(path: AnyPath) -> None:
    if os.path.isdir(path):
        raise ValueError(f"{path} is a directory. Name a file to write.")
    if is_stream(path):
        return
    if os.path.exists(path) and not os.access(path, os.W_OK):
        raise ValueError(f"{path} is read-only. Write to another file.")
    directory = os.path.dirname(os.path.realpath(path))
    if os.path.isdir(directory) and not os.access(directory, os.W_OK | os.X_OK):
        raise ValueError(f"{path} cannot be written: the directory {directory} is read-only")


def model_file(model: str | None) -> str | None:
    """The input that a MODEL argument stands for: none, if it is a bundled name."""
    return None if model in BUNDLED else model


def check_outputs(
    inputs: Iterable[AnyPath | None],
    results: Iterable[AnyPath | None] = (),
    files: Iterable[AnyPath | None] = (),
) -> None:
    """Refuses an output that is also an input or another output, or that cannot be written.

    Among `inputs` and `results`, "-" is standard input or output. `files` are outputs that have no such
    form, as a checkpoint has none. None stands for an option that was not given.
    """
    named = [os.fspath(path) for path in files if path]
    if "-" in named:
        raise ValueError("this output must be a file, and cannot go to standard output")
    # A terminal or a socket can serve as both input and output, since writing to it replaces nothing.
    read = {
        _identity(path, sys.stdin)
        for path in inputs
        if path and (status := _status(path, sys.stdin)) and stat.S_ISREG(status.st_mode)
    }
    written = set()
    for path in [*filter(None, results), *named]:
        identity, name = _identity(path, sys.stdout), STDOUT if path == "-" else path
        if identity in read:
            raise ValueError(f"{name} is the input, which would be overwritten. Write to another file.")
        if identity in written and identity != _identity(os.devnull):
            raise ValueError(f"{name} would be overwritten: the outputs must each go to a file of their own")
        written.add(identity)
        if path != "-":
            _check_writable(path)
