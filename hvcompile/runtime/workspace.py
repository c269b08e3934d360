"""Memory for C to work in."""

from typing import Any

import _cffi_backend
import numpy as np

_ffi: Any = _cffi_backend.FFI()
_BYTES = _ffi.typeof("char[]")
_ALIGNMENT = 64

# Idle workspaces are kept, since fresh pages cost more than a short call, but only this many and this large.
KEPT = 4
KEPT_BYTES = 32 << 20


class Block:
    """Zeroed bytes on a cache line's boundary. The system hands over each page only when it is touched."""

    __slots__ = ("array", "pointer", "size", "worth_keeping")

    def __init__(self, size: int) -> None:
        memory = np.zeros(size + _ALIGNMENT, np.uint8)
        start = -memory.ctypes.data % _ALIGNMENT
        self.array = memory[start : start + size]
        self.pointer = _ffi.from_buffer(_BYTES, self.array)
        self.size = size
        self.worth_keeping = size <= KEPT_BYTES


# A call pops one and appends it when done. Both are atomic, so threads and signal handlers never share one.
idle: list[Block] = []
