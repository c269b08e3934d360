"""A compiled kernel, opened through cffi's ABI mode, which needs no Python headers."""

import hashlib
import re
from pathlib import Path
from typing import Any, NoReturn

from hvcompile.runtime.errors import CompileError

OPTIMISE = ("-O3", "-ffp-contract=off", "-fno-math-errno")


def _check_sanitizer(library: bytes) -> None:
    """Loading such a library would end the process, unless the sanitizer's runtime started with it."""
    if found := re.search(rb"__(asan|tsan|msan|hwasan)_init", library):
        import ctypes

        if not hasattr(ctypes.CDLL(None), found[0].decode()):
            raise CompileError(
                "the kernel has a sanitizer, whose runtime must be loaded before Python starts; "
                f"with gcc, set LD_PRELOAD=$(gcc -print-file-name=lib{found[1].decode()}.so)"
            )


class Library:
    """Functions and types by their names without the prefix. It stays loaded while this object lives."""

    def __init__(self, path: Path, prefix: str, declarations: str) -> None:
        namespace: dict[str, Any] = {}
        exec(declarations, namespace)
        self.ffi = namespace["ffi"]
        self._prefix = prefix
        try:
            content = path.read_bytes()
            _check_sanitizer(content)
            self.identity = hashlib.sha256(content).hexdigest()[:32]
            self._handle = self.ffi.dlopen(str(path))
        except OSError as error:
            raise CompileError(f"the compiled kernel cannot be loaded: {error}") from None

    def function(self, name: str, otherwise: Any = None) -> Any:
        """A vendored kernel may have been built without it, which is an error only once it is called."""

        def missing(*arguments: Any) -> NoReturn:
            raise CompileError(f"the compiled kernel has no function {self._prefix}_{name}")

        try:
            return getattr(self._handle, f"{self._prefix}_{name}")
        except (AttributeError, self.ffi.error):
            return otherwise or missing

    def pointer_type(self, name: str) -> Any:
        return self.ffi.typeof(f"{self._prefix}_{name} *")
