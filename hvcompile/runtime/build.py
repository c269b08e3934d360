"""From a model to a loaded library or module, through the cache."""

import contextlib
import linecache
import platform
import sys
import types
from collections.abc import Iterable
from pathlib import Path

import _cffi_backend

from hvcompile.model import Model
from hvcompile.runtime import cache
from hvcompile.runtime.errors import CompileError
from hvcompile.runtime.library import OPTIMISE, Library
from hvcompile.runtime.processor import tuned_for, user_flags

_NAME = "hvkernel"


def c_library(model: Model, objectives: int, training: bool | str = False) -> Library:
    """The model compiled for this number of objectives, and if possible tuned for this processor."""
    system = sys.platform, sys.maxsize, platform.machine(), _cffi_backend.__version__
    key = cache.make_key("c", model.fingerprint, objectives, training, OPTIMISE, user_flags(), system)
    processor = tuned_for()
    if library := _first_that_loads(cache.fetch(key, processor)):
        return library
    try:
        return _compile(model, objectives, training, key)
    except CompileError:
        if processor and (library := _first_that_loads(cache.fetch_compatible(key, processor))):
            return library
        raise


def _first_that_loads(entries: Iterable[cache.Entry | None]) -> Library | None:
    """A whole entry may be built against another libc, or lie on a file system that forbids execution."""
    for entry in entries:
        if entry and entry.library:
            with contextlib.suppress(CompileError):
                return Library(entry.library, _NAME, entry.text)
    return None


def _compile(model: Model, objectives: int, training: bool | str, key: str) -> Library:
    import tempfile

    from hvcompile.runtime import toolchain

    compilers = toolchain.find_compilers()  # First, so that a machine without one does not wait for sympy.
    from hvcompile.codegen import generate

    files = generate(model, name=_NAME, objectives=objectives, targets=("c",), training=training)
    with tempfile.TemporaryDirectory(prefix="hvcompile-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        for file, text in files.items():
            (folder / file).write_text(text, encoding="utf-8")
        _, declarations = toolchain.read_header(files[f"{_NAME}.h"], folder)
        built = toolchain.compile_library(folder / f"{_NAME}.c", folder, _NAME, compilers)
        entry = cache.store(key, declarations, built.read_bytes(), tuned_for())
        return _first_that_loads([entry]) or Library(built, _NAME, declarations)


def numpy_module(model: Model) -> types.ModuleType:
    """The model's NumPy target, imported."""
    key = cache.make_key("numpy", model.fingerprint)
    if entry := next(cache.fetch(key), None):
        text = entry.text
    else:
        from hvcompile.codegen import generate

        text = generate(model, name=_NAME, targets=("numpy",))[f"{_NAME}.py"]
        cache.store(key, text)
    return import_text(text, f"{_NAME}_{key}", f"<{_NAME} {key}>")


def import_text(text: str, name: str, origin: str) -> types.ModuleType:
    """Imports source as it is, with no bytecode cache that could be stale. Pickle finds it under `name`."""
    module = types.ModuleType(name)
    linecache.cache[origin] = (len(text), None, text.splitlines(keepends=True), origin)
    code = compile(text, origin, "exec", dont_inherit=True)
    exec(code, vars(module))
    return sys.modules.setdefault(name, module)
