"""From a model to a loaded library or module, through the cache."""

import linecache
import os
import sys
import types
from pathlib import Path

import _cffi_backend

from hvcompile.model import Model
from hvcompile.runtime import cache
from hvcompile.runtime.errors import CompileError
from hvcompile.runtime.library import OPTIMISE, Library

_NAME = "hvkernel"


def c_library(model: Model, objectives: int, training: bool | str = False) -> Library:
    """The model compiled for this processor and number of objectives."""
    toolchain = OPTIMISE, os.environ.get("CC"), os.environ.get("HVCOMPILE_CFLAGS"), _cffi_backend.__version__
    key = cache.make_key("c", model.fingerprint, objectives, training, toolchain, cache.processor())
    entry = cache.fetch(key)
    if entry and entry.library:
        try:
            return Library(entry.library, _NAME, entry.text)
        except CompileError:
            pass  # Whole, but built against another system's libc, say.
    return _compile(model, objectives, training, key)


def _compile(model: Model, objectives: int, training: bool | str, key: str) -> Library:
    import tempfile

    from hvcompile.runtime import toolchain

    compiler = toolchain.find_compiler()  # First, so that a machine without one does not wait for sympy.
    from hvcompile.codegen import generate

    files = generate(model, name=_NAME, objectives=objectives, targets=("c",), training=training)
    with tempfile.TemporaryDirectory(prefix="hvcompile-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        for file, text in files.items():
            (folder / file).write_text(text, encoding="utf-8")
        built = folder / f"{key}.so"
        toolchain.compile_library(folder / f"{_NAME}.c", built, _NAME, compiler)
        _, declarations = toolchain.read_header(files[f"{_NAME}.h"], folder)
        entry = cache.store(key, declarations, built.read_bytes())
        if entry and entry.library:
            try:
                return Library(entry.library, _NAME, declarations)
            except CompileError:
                pass  # The cache may be on a file system that forbids execution.
        return Library(built, _NAME, declarations)


def numpy_module(model: Model) -> types.ModuleType:
    """The model's NumPy target, imported."""
    key = cache.make_key("numpy", model.fingerprint)
    entry = cache.fetch(key)
    if entry:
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
