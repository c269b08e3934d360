"""A compiled kernel, opened through cffi's ABI mode, which needs no Python headers."""

import hashlib
from pathlib import Path
from typing import Any

from hvcompile.runtime.errors import CompileError

OPTIMISE = ("-O3", "-ffp-contract=off", "-fno-math-errno")


class Library:
    """Functions and types by their names without the prefix. It stays loaded while this object lives."""

    def __init__(self, path: Path, prefix: str, declarations: str) -> None:
        namespace: dict[str, Any] = {}
        exec(declarations, namespace)
        self.ffi = namespace["ffi"]
        self._prefix = prefix
        try:
            self.identity = hashlib.sha256(path.read_bytes()).hexdigest()[:32]
            self._handle = self.ffi.dlopen(str(path))
        except OSError as error:
            raise CompileError(f"the compiled kernel cannot be loaded: {error}") from None

    def function(self, name: str) -> Any:
        try:
            return getattr(self._handle, f"{self._prefix}_{name}")
        except (AttributeError, self.ffi.error):
            raise CompileError(f"the compiled kernel has no function {self._prefix}_{name}") from None

    def pointer_type(self, name: str) -> Any:
        return self.ffi.typeof(f"{self._prefix}_{name} *")
