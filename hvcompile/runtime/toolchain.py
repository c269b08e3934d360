"""Runs the C compiler, and has cffi read a header. Only a cache miss imports this."""

import importlib.util
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from hvcompile.runtime.errors import CompileError
from hvcompile.runtime.library import OPTIMISE
from hvcompile.runtime.processor import tuned_for, user_flags


def find_compilers(command: str | None = None) -> list[list[str]]:
    """The commands to try in turn: the given one, else `CC`, else the system's compiler and then Zig's.

    A system's compiler may be a stub, or lack the headers of the C library or of POSIX threads.
    """
    if command := command or os.environ.get("CC", "").strip():
        words = [command] if shutil.which(command) else split_words(command)
        if not shutil.which(words[0]):
            raise CompileError(f"no C compiler was found (looked for {words[0]})")
        return [words]
    found = [[name] for name in ("cc", "gcc", "clang") if shutil.which(name)][:1]
    if (zig := importlib.util.find_spec("ziglang")) and zig.origin:
        found.append([str(Path(zig.origin).with_name("zig")), "cc"])
    if not found:
        raise CompileError(
            "no C compiler was found (looked for cc, gcc and clang; "
            "hvcompile's `cc` extra, or `pip install ziglang`, adds one)"
        )
    return found


def split_words(text: str) -> list[str]:
    """As the system's shell would. On Windows, backslashes and apostrophes are ordinary characters."""
    words = shlex.shlex(text, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if sys.platform == "win32":
        words.escape, words.quotes = "", '"'
    return list(words)


def compile_library(
    source: Path,
    folder: Path,
    prefix: str,
    compilers: Sequence[Sequence[str]],
    flags: Sequence[str] | None = None,
    extra_flags: Sequence[str] = (),
) -> Path:
    """Builds a shared library with threads in `folder`, using the first compiler that can.

    Unless `flags` are given, it is tuned for this processor.
    """
    library = folder / (prefix + (".dll" if sys.platform == "win32" else ".so"))
    rest = [*extra_flags, f"-D{prefix.upper()}_THREADS", "-pthread", str(source.absolute()), *_linking()]
    faults = []
    for compiler in compilers:
        first = [*OPTIMISE, *_tuning(compiler), *split_words(user_flags())] if flags is None else flags
        result = _run([*compiler, *first, *rest, "-o", str(library)])
        if not result.returncode and library.is_file():
            return library
        lines = result.stdout.strip().splitlines() or [f"exit status {result.returncode}, and no library"]
        cause = next((line for line in lines if "error" in line.lower()), lines[-1])
        faults.append(f"the C compiler ({compiler[0]}) failed: {cause.strip()[:400]}")
    raise CompileError("; ".join(faults))


def _linking() -> list[str]:
    if sys.platform == "win32":
        # Python would not find the DLL of MinGW's thread library. In the other order, Zig writes an archive.
        return ["-static", "-shared"]
    # Without -Bsymbolic, a vendored kernel loaded with RTLD_GLOBAL captures the library's calls to itself.
    return ["-shared", "-fPIC", "-lm", *([] if sys.platform == "darwin" else ["-Wl,-Bsymbolic"])]


def _tuning(compiler: Sequence[str]) -> list[str]:
    """This compiler's way to say "for this processor", if it has one and the user names no other."""
    if tuned_for() is None:
        return []
    x86 = platform.machine().lower() in ("x86_64", "amd64", "i386", "i686")
    for flag in ["-march=native"] if x86 else ["-mcpu=native", "-march=native"]:
        if not _run([*compiler, flag, "-Werror", "-E", "-x", "c", "-"]).returncode:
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
    text = re.sub(r"^\s*#(?!define \w+ \d+ *$).*$|^\w+_API ", "", text, flags=re.MULTILINE)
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
