"""Lets Ctrl-C reach a long C call, and keeps its progress bar moving.

C polls now and then. Merely entering a Python function runs any pending signal handlers, and if one raises,
the call is cancelled and the exception is raised again once C has returned. Short calls never poll.
"""

import os
import threading
from types import TracebackType
from typing import Any

import _cffi_backend

from hvcompile.face.progress import report_progress

_raised: dict[int, BaseException] = {}

# Only this thread runs signal handlers, so the others are spared the wait for the GIL.
main_thread = threading.main_thread().ident

# Where the calls of that thread write how far they have come.
progress: Any = _cffi_backend.FFI().new("double *")


def _after_fork() -> None:
    global main_thread
    main_thread = threading.get_ident()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)


def _poll(data: Any) -> bool:
    report_progress(progress[0])
    return threading.get_ident() in _raised


def _keep(kind: type[BaseException], error: BaseException, traceback: TracebackType | None) -> None:
    _raised[threading.get_ident()] = error


def poll_callback(ffi: Any) -> Any:
    """The function pointer for the options' `poll`."""
    try:
        return ffi.callback("int(void *)", _poll, error=1, onerror=_keep)
    except MemoryError:  # How cffi reports a system that forbids executable memory.
        return ffi.NULL


def interruption() -> BaseException:
    """What cancelled this thread's call."""
    return _raised.pop(threading.get_ident(), KeyboardInterrupt())
