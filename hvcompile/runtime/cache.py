"""The per-user store of built kernels.

An entry is a file `KEY.entry`, which names a library `KEY-DIGEST.so` if it has one. Both are written by
atomic rename, the library first and under the digest of its bytes, so racing builders need no lock. A
checksum over both keeps a damaged entry from being loaded.
"""

import contextlib
import functools
import hashlib
import os
import platform
import re
import sys
from pathlib import Path
from typing import NamedTuple

from hvcompile.files import write_atomic
from hvcompile.runtime.errors import say_once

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


@functools.cache
def processor() -> str:
    """What a natively tuned library depends on. Home directories are often shared between unlike machines."""
    fields = ("vendor_id", "cpu family", "model", "flags", "Features", "CPU part", "cpu", "isa")
    lines = []
    with contextlib.suppress(OSError), open("/proc/cpuinfo", encoding="ascii", errors="replace") as stream:
        for line in stream:
            if not line.strip():
                break
            if line.partition(":")[0].strip() in fields:
                lines.append(line)
    return repr((sys.platform, sys.maxsize, platform.machine(), lines or platform.node()))


def directory() -> Path:
    """Where the entries live. The user's number in the name lets several users share HVCOMPILE_CACHE."""
    root = os.environ.get("HVCOMPILE_CACHE")
    if not root:
        import platformdirs

        root = platformdirs.user_cache_dir("hvcompile", appauthor=False)
    return Path(root).expanduser().absolute() / (
        f"kernels-{os.geteuid()}" if os.name == "posix" else "kernels"
    )


def _check_private(folder: Path) -> None:
    """Entries are code, so nobody else may have had the chance to write them."""
    status = folder.stat()
    if os.name == "posix" and (status.st_uid != os.geteuid() or status.st_mode & 0o022):
        raise PermissionError(0, "other users can write to it")


def _checksum(body: bytes, library: bytes) -> bytes:
    return hashlib.sha256(body + library).hexdigest().encode()


def fetch(key: str) -> Entry | None:
    """The entry, if it is there and whole."""
    folder = directory()
    try:
        _check_private(folder)
        checksum, body = (folder / f"{key}.entry").read_bytes().split(b"\n", 1)
        name, text = body.decode().split("\n", 1)
        library = folder / name if name else None
        if checksum == _checksum(body, library.read_bytes() if library else b""):
            return Entry(text, library)
    except (OSError, ValueError):
        pass
    return None


def store(key: str, text: str, library: bytes = b"") -> Entry | None:
    """Saves an entry. If the cache cannot be written, says so once and returns None."""
    folder = directory()
    name = f"{key}-{hashlib.sha256(library).hexdigest()[:16]}.so" if library else ""
    body = f"{name}\n{text}".encode()
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
        _check_private(folder)
        if library:
            write_atomic(folder / name, library)
        write_atomic(folder / f"{key}.entry", _checksum(body, library) + b"\n" + body)
    except OSError as error:
        say_once(
            "cache",
            f"cannot keep kernels in {folder} ({error.strerror}), so each process will build its own; "
            "set HVCOMPILE_CACHE to a directory of yours",
        )
        return None
    _prune(folder)
    return Entry(text, folder / name if library else None)


def _prune(folder: Path) -> None:
    """Drops the oldest files of a full cache. A process that has loaded one keeps it."""
    with contextlib.suppress(OSError):
        files = [file for file in folder.iterdir() if _OWN_FILE.fullmatch(file.name)]
        if len(files) > _MAX_FILES:
            for file in sorted(files, key=os.path.getmtime)[: len(files) - _MAX_FILES * 3 // 4]:
                file.unlink(missing_ok=True)
