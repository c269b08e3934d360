"""Runs the C compiler, and has cffi read a header. Only a cache miss imports this."""

import os
import platform
import re
import shlex
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from hvcompile.runtime.errors import CompileError
from hvcompile.runtime.library import OPTIMISE


def find_compiler(command: str | None = None) -> list[str]:
    """The given command, else `CC`, else the first of the usual names."""
    command = command or os.environ.get("CC", "").strip()
    for words in [_split(command)] if command else [["cc"], ["gcc"], ["clang"]]:
        if shutil.which(words[0]):
            return words
    raise CompileError(f"no C compiler was found (looked for {command or 'cc, gcc and clang'})")


def _split(command: str) -> list[str]:
    return [command] if command and shutil.which(command) else shlex.split(command, posix=os.name == "posix")


def compile_library(
    source: Path,
    library: Path,
    prefix: str,
    compiler: Sequence[str],
    flags: Sequence[str] | None = None,
    extra_flags: Sequence[str] = (),
) -> None:
    """Builds a shared library with threads. Unless `flags` are given, it is tuned for this processor."""
    if flags is None:
        flags = [*OPTIMISE, *_tuning(compiler), *shlex.split(os.environ.get("HVCOMPILE_CFLAGS", ""))]
    threads = [f"-D{prefix.upper()}_THREADS", "-pthread"]
    files = [str(source.absolute()), "-o", str(library), "-lm"]
    result = _run([*compiler, *flags, *extra_flags, *threads, "-shared", "-fPIC", *files])
    if result.returncode or not library.is_file():
        lines = result.stdout.strip().splitlines() or [f"exit status {result.returncode}, and no library"]
        cause = next((line for line in lines if "error" in line.lower()), lines[-1])
        raise CompileError(f"the C compiler ({compiler[0]}) failed: {cause.strip()[:400]}")


def _tuning(compiler: Sequence[str]) -> list[str]:
    """This compiler's way to say "for this processor", if it has one."""
    x86 = platform.machine().lower() in ("x86_64", "amd64", "i386", "i686")
    for flag in ["-march=native"] if x86 else ["-mcpu=native", "-march=native"]:
        if not _run([*compiler, flag, "-Werror", "-E", "-x", "c", os.devnull]).returncode:
            return [flag]
    return []


def _run(command: list[str]) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            check=False,
        )
    except OSError as error:
        raise CompileError(f"the C compiler ({command[0]}) could not be run: {error.strerror}") from None


def read_header(header: str, directory: Path) -> tuple[str, str]:
    """A generated header's prefix, and its declarations as Python that needs no C parser to load."""
    import cffi
    from cffi.recompiler import make_py_source

    text = re.sub(r"/\*.*?\*/", "", header, flags=re.DOTALL)
    text = re.sub(r"^#ifdef __cplusplus$.*?^#endif$", "", text, flags=re.DOTALL | re.MULTILINE)
    text = re.sub(r"^\s*#.*$", "", text, flags=re.MULTILINE)
    prefix = re.search(r"(\w+)_workspace_size\s*\(", text)
    if prefix is None:
        raise CompileError("the header does not declare a kernel")
    builder = cffi.FFI()
    try:
        builder.cdef(text)
    except (cffi.CDefError, cffi.FFIError) as error:
        raise CompileError(f"the header cannot be read: {' '.join(str(error).split())}") from None
    builder.set_source("declarations", None)
    path = directory / "declarations.py"
    # `emit_python_code` is this plus a line on standard output, which belongs to the user.
    make_py_source(builder, "declarations", str(path))
    return prefix[1], path.read_text(encoding="utf-8")
