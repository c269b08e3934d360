"""Files that appear whole or not at all."""

import importlib
import io
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, BinaryIO

COMPRESSORS = {".gz": "gzip", ".xz": "lzma", ".bz2": "bz2"}


@contextmanager
def open_atomic(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Yield a binary file that takes the place of `path` once the block ends without an exception."""
    if os.path.exists(path) and not os.path.isfile(path):
        # A pipe or a device must be written to: a rename would replace the thing itself.
        with open(path, "wb") as stream:
            yield stream
        return
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name[:40]}.{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as stream:
            if target.exists():
                shutil.copymode(target, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        os.replace(draft, target)
    except OSError as error:
        if error.filename in (draft, str(draft)):
            raise OSError(error.errno, error.strerror, os.fspath(path)) from None
        raise
    finally:
        if os.path.lexists(draft):
            draft.unlink()


def write_atomic(path: str | os.PathLike[str], content: bytes | str) -> None:
    """Replace `path` with `content`. Text is written as UTF-8, with its line endings unchanged."""
    with open_atomic(path) as stream:
        stream.write(content.encode() if isinstance(content, str) else content)


def compressor(path: str | os.PathLike[str]) -> Any:
    """The standard module that packs files with this name's suffix, or None."""
    module = COMPRESSORS.get(Path(path).suffix.lower())
    return importlib.import_module(module) if module else None


@contextmanager
def open_output(path: str | os.PathLike[str] | None) -> Iterator[IO[bytes]]:
    """Standard output for None or "-", and else a file that appears, whole, when the block ends well.

    A name that ends in .gz, .xz or .bz2 gets a compressed file.
    """
    if path is None or path == "-":
        sys.stdout.flush()
        yield sys.stdout.buffer
    else:
        module = compressor(path)
        with open_atomic(path) as stream:
            if module is None:
                yield stream
            else:
                plain = io.BytesIO()
                yield plain
                stream.write(module.compress(plain.getvalue()))
