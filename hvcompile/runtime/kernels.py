"""Finds the kernel for a model, and chooses its back end."""

from __future__ import annotations

import functools
import os
import threading
import time
from typing import Any, Literal

from hvcompile.face import kernel as face
from hvcompile.face.engine import Engine
from hvcompile.face.progress import THREAD_BARS
from hvcompile.model import BUNDLED, Model, load_model
from hvcompile.runtime import build
from hvcompile.runtime.engine import CEngine
from hvcompile.runtime.errors import CompileError, say_once

BackendName = Literal["auto", "c", "numpy"]
ModelLike = str | os.PathLike[str] | Model


class Kernel(face.Kernel):
    """A model, ready to call. Get one from `load`. It compiles once for each number of objectives.

    `backend` is what was asked for; `backend_for` tells what "auto" came to.
    """

    def __init__(self, model: Model, backend: BackendName) -> None:
        super().__init__(
            model.name,
            model.features,
            model.objectives,
            model.feature_names,
            self._build,
            model.kind.takes_reference,
            model.kind.can_be_exact,
        )
        self.model = model
        self.backend = backend
        self._numpy: Engine | None = None

    def backend_for(self, objectives: int) -> Literal["c", "numpy"]:
        """The back end that serves this many objectives. Builds it if need be."""
        return "c" if isinstance(self.engine(objectives), CEngine) else "numpy"

    def _build(self, k: int) -> Engine:
        with _building:
            if k in self.engines:  # Another thread built it while this one waited.
                return self.engines[k]
            return self.engines.setdefault(k, self._choose(k))

    def _choose(self, k: int) -> Engine:
        if self.backend != "numpy":
            try:
                return CEngine(build.c_library(self.model, k))
            except CompileError as error:
                if self.backend == "c":
                    raise
                say_once("compiler", f"{error}; using the slower NumPy kernel instead")
        if self._numpy is None:
            module = build.numpy_module(self.model)
            vars(module)["THREAD_BARS"] = THREAD_BARS  # Its copy of the face must report to our bars.
            self._numpy = module.ENGINE
        return self._numpy

    def __reduce__(self) -> tuple[Any, ...]:
        # Stored pickles name this function, so it keeps its name and place.
        return load_pickled, (self.model.to_dict(), self.backend)

    def __repr__(self) -> str:
        return f"<Kernel {self.name}: a {self.kind} model, backend={self.backend!r}>"


_building = threading.RLock()


def _after_fork() -> None:
    global _building
    _building = threading.RLock()  # The thread that held it does not exist in the child.


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)


def load(model: ModelLike | Kernel = "default", backend: BackendName = "auto") -> Kernel:
    """The kernel for a bundled name, a path or a model.

    The back end "c" needs a C compiler and "numpy" does not. "auto" is "c", or with a warning "numpy" if
    that cannot be built. A kernel given as the model keeps its own back end unless another is named.
    """
    if backend not in ("auto", "c", "numpy"):
        raise ValueError(f'backend must be "auto", "c" or "numpy", not {backend!r:.40}')
    if isinstance(model, Kernel):
        return model if backend == "auto" else _kernel(model.model, backend)
    if isinstance(model, str) and model in BUNDLED:
        return _kernel(_read_bundled(model), backend)
    if isinstance(model, str | os.PathLike) and os.path.isfile(model):
        status = os.stat(model)
        stamp = status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
        # A file may be rewritten within one tick of the clock that stamps it, so a young one is read again.
        if time.time() - status.st_ctime > 2:
            return _kernel(_read_file(os.fspath(model), stamp), backend)
    return _kernel(load_model(model), backend)


def load_pickled(model: dict[str, Any], backend: BackendName) -> Kernel:
    """A kernel from its pickle, which must open even on a machine with no compiler."""
    if backend == "c":
        from hvcompile.runtime.toolchain import find_compilers

        try:
            find_compilers()
        except CompileError:
            backend = "auto"
    return _kernel(Model.from_dict(model), backend)


_kernel = functools.lru_cache(maxsize=64)(Kernel)
_read_bundled = functools.cache(load_model)


@functools.lru_cache(maxsize=64)
def _read_file(path: str, stamp: tuple[int, ...]) -> Model:
    return load_model(path)
