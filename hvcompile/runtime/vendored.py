"""Generated files as they lie on disk, hand edits included. Nothing here is cached."""

import hashlib
import os
import tempfile
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

from hvcompile.face.kernel import Kernel
from hvcompile.kinds import KINDS
from hvcompile.runtime import toolchain
from hvcompile.runtime.build import import_text
from hvcompile.runtime.engine import CEngine
from hvcompile.runtime.library import Library


def load_c(
    source: str | os.PathLike[str],
    *,
    kind: str,
    feature_names: Sequence[str],
    objectives: int | None = None,
    flags: Sequence[str] | None = None,
    extra_flags: Sequence[str] = (),
    compiler: str | None = None,
) -> Kernel:
    """Compiles NAME.c, with NAME.h beside it. `flags` replace the tuning, and `extra_flags` follow it."""
    source = Path(source)
    header = source.with_suffix(".h").read_text(encoding="utf-8-sig", errors="replace")
    compilers = toolchain.find_compilers(compiler)[:1]  # Passing under a second would hide a fault.
    with tempfile.TemporaryDirectory(prefix="hvcompile-", ignore_cleanup_errors=True) as folder:
        prefix, declarations = toolchain.read_header(header, Path(folder))
        built = toolchain.compile_library(source, Path(folder), prefix, compilers, flags, extra_flags)
        engine = CEngine(Library(built, prefix, declarations))
    capabilities = KINDS[kind].takes_reference, KINDS[kind].can_be_exact
    return Kernel(prefix, kind, objectives, tuple(feature_names), lambda k: engine, *capabilities)


def load_numpy(source: str | os.PathLike[str]) -> ModuleType:
    """Imports NAME.py, which has the same functions and classes as a kernel."""
    text = Path(source).read_text(encoding="utf-8-sig")
    name = f"hvcompile_vendored_{hashlib.sha256(text.encode()).hexdigest()[:16]}"
    return import_text(text, name, os.fspath(source))
