"""Files that appear whole or not at all, and errors that say which file could not be written."""

import importlib
import io
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, BinaryIO

COMPRESSORS = {".gz": "gzip", ".xz": "lzma", ".bz2": "bz2"}
STDOUT = "standard output"

AnyPath = str | os.PathLike[str]


def _descriptor(path: AnyPath) -> int | None:
    """The open descriptor that a path such as /dev/stdout or /dev/fd/3 stands for, if any."""
    link = Path(path)
    for _ in range(40):  # as many links as Linux follows
        if link.name.isdecimal() and os.path.realpath(link.parent) == os.path.realpath("/dev/fd"):
            return int(link.name)
        if not link.is_symlink():
            break
        link = link.parent / link.readlink()
    return None


def is_stream(path: AnyPath) -> bool:
    """Whether a path is a pipe, a device or an open descriptor, which is written to and never replaced."""
    return _descriptor(path) is not None or (os.path.exists(path) and not os.path.isfile(path))


@contextmanager
def errors_naming(name: AnyPath, draft: Path | None = None) -> Iterator[None]:
    """Gives this name to an OSError that names no file, or only the draft."""
    try:
        yield
    except OSError as error:
        if error.errno and error.filename in (None, draft, str(draft)):
            raise OSError(error.errno, error.strerror, os.fspath(name)) from None
        raise


@contextmanager
def open_atomic(path: AnyPath) -> Iterator[BinaryIO]:
    """Yield a binary file that takes the place of `path` once the block ends without an exception."""
    if is_stream(path):
        # Opening /dev/stdout by name would empty a file that the shell had opened for appending.
        descriptor = _descriptor(path)
        sys.stdout.flush()
        with errors_naming(path), open(path if descriptor is None else os.dup(descriptor), "wb") as stream:
            yield stream
        return
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name[:40]}.{os.urandom(6).hex()}.tmp")
    try:
        with errors_naming(path, draft):
            with open(draft, "xb") as stream:
                if target.exists():
                    draft.chmod(stat.S_IMODE(target.stat().st_mode))
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            os.replace(draft, target)
    finally:
        if os.path.lexists(draft):
            draft.unlink()


def write_atomic(path: AnyPath, content: bytes | str) -> None:
    """Replace `path` with `content`. Text is written as UTF-8, with its line endings unchanged."""
    with open_atomic(path) as stream:
        stream.write(content.encode() if isinstance(content, str) else content)


def compressor(path: AnyPath) -> Any:
    """The standard module that packs files with this name's suffix, or None."""
    module = COMPRESSORS.get(Path(path).suffix.lower())
    return importlib.import_module(module) if module else None


@contextmanager
def open_output(path: AnyPath | None) -> Iterator[IO[bytes]]:
    """Standard output for None or "-", and else a file that appears, whole, when the block ends well.

    A name that ends in .gz, .xz or .bz2 gets a compressed file.
    """
    if path is None or path == "-":
        with errors_naming(STDOUT):
            sys.stdout.flush()
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
    elif module := compressor(path):
        plain = io.BytesIO()
        yield plain
        write_atomic(path, module.compress(plain.getvalue()))
    else:
        with open_atomic(path) as stream:
            yield stream


def write_output(path: AnyPath | None, content: bytes) -> None:
    """Writes all of `content` to where `open_output` would."""
    with open_output(path) as stream:
        view = memoryview(content)
        while view:  # An unbuffered pipe may take part of a write.
            view = view[stream.write(view) :]
