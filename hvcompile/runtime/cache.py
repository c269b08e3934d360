"""The per-user store of built kernels.

An entry is a file `KEY-PROCESSOR.entry`, which names a library `KEY-DIGEST.so` if it has one. Both are
written by atomic rename, the library first and under the digest of its bytes, so racing builders need no
lock. A checksum over both keeps a damaged entry from being loaded.
"""

import contextlib
import functools
import hashlib
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from hvcompile.files import write_atomic
from hvcompile.runtime.errors import say_once
from hvcompile.runtime.processor import Processor

_PACKAGE = Path(__file__).parent.parent
_OWN_FILE = re.compile(r"\.?[0-9a-f]{32}[-.].*")
_MAX_FILES = 1000

# What each target's text depends on, beside the model.
_SOURCES = {
    "c": ("codegen", "kinds", "model", "templates/c"),
    "numpy": ("codegen", "face", "kinds", "model", "templates/numpy"),
}


class Entry(NamedTuple):
    text: str
    library: Path | None
    #: What the library needs of a processor.
    instructions: frozenset[str]


def make_key(target: str, *parts: object) -> str:
    """A name for what these parts build, with this installation's compiler and templates."""
    return hashlib.sha256(repr((_fingerprint(target), parts)).encode()).hexdigest()[:32]


@functools.cache
def _fingerprint(target: str) -> str:
    digest = hashlib.sha256()
    for name in _SOURCES[target]:
        # A checkout has its templates beside the package, and a wheel inside it.
        top = _PACKAGE / name if (_PACKAGE / name).is_dir() else _PACKAGE.parent / name
        for folder, _, files in sorted(os.walk(top)):
            for file in sorted(files):
                if file.endswith((".py", ".c", ".h", ".j2")):
                    with open(os.path.join(folder, file), "rb") as stream:
                        digest.update(file.encode() + b"\0" + stream.read() + b"\0")
    return digest.hexdigest()


def directory() -> Path:
    """Where the entries live. The user's number in the name lets several users share HVCOMPILE_CACHE."""
    root = os.environ.get("HVCOMPILE_CACHE")
    if not root:
        import platformdirs

        root = platformdirs.user_cache_dir("hvcompile", appauthor=False)
    return Path(root).expanduser().absolute() / (
        f"kernels-{os.geteuid()}" if os.name == "posix" else "kernels"
    )


def _check_private(folder: Path, root_too: bool = False) -> None:
    """Entries are code, so nobody else may have had the chance to write them."""
    status = folder.stat()
    if os.name == "posix":
        trusted = status.st_uid == os.geteuid() or (root_too and status.st_uid == 0)
        if not trusted or status.st_mode & 0o022:
            raise PermissionError(0, "other users can write to it")


def _checksum(body: bytes, library: bytes) -> bytes:
    return hashlib.sha256(body + library).hexdigest().encode()


def _file_name(key: str, processor: Processor | None) -> str:
    described = processor and (processor.model, sorted(processor.instructions))
    return f"{key}-{hashlib.sha256(repr(described).encode()).hexdigest()[:16]}.entry"


def _entries(pattern: str) -> Iterator[Entry]:
    """The whole entries of this user, and then of root, who fills the cache of most container images."""
    for folder in dict.fromkeys([directory(), directory().with_name("kernels-0")]):
        try:
            _check_private(folder, root_too=True)
            files = sorted(folder.glob(pattern))
        except OSError:
            continue
        for file in files:
            with contextlib.suppress(OSError, ValueError):
                checksum, body = file.read_bytes().split(b"\n", 1)
                name, instructions, text = body.decode().split("\n", 2)
                library = folder / name if name else None
                if checksum == _checksum(body, library.read_bytes() if library else b""):
                    yield Entry(text, library, frozenset(filter(None, instructions.split("\t"))))


def fetch(key: str, processor: Processor | None = None) -> Iterator[Entry]:
    """The entries that were built for this very processor."""
    return _entries(_file_name(key, processor))


def fetch_compatible(key: str, processor: Processor) -> Iterator[Entry]:
    """The entries that can run on this processor, whichever they were built for."""
    return (entry for entry in _entries(f"{key}-*.entry") if entry.instructions <= processor.instructions)


def store(key: str, text: str, library: bytes = b"", processor: Processor | None = None) -> Entry | None:
    """Saves an entry. If the cache cannot be written, says so once and returns None."""
    folder = directory()
    name = f"{key}-{hashlib.sha256(library).hexdigest()[:16]}.so" if library else ""
    instructions = processor.instructions if processor else frozenset()
    body = "\n".join([name, "\t".join(sorted(instructions)), text]).encode()
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
        _check_private(folder)
        if library:
            write_atomic(folder / name, library)
        write_atomic(folder / _file_name(key, processor), _checksum(body, library) + b"\n" + body)
    except OSError as error:
        say_once(
            "cache",
            f"cannot keep kernels in {folder} ({error.strerror}), so each process will build its own; "
            "set HVCOMPILE_CACHE to a directory of yours",
        )
        return None
    _prune(folder)
    return Entry(text, folder / name if library else None, instructions)


def _prune(folder: Path) -> None:
    """Drops the oldest files of a full cache. A process that has loaded one keeps it."""
    with contextlib.suppress(OSError):
        files = [file for file in folder.iterdir() if _OWN_FILE.fullmatch(file.name)]
        if len(files) > _MAX_FILES:
            for file in sorted(files, key=os.path.getmtime)[: len(files) - _MAX_FILES * 3 // 4]:
                file.unlink(missing_ok=True)
