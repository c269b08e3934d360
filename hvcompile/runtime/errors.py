"""What can go wrong on the way to a compiled kernel."""

import os
import sys
import warnings


class CompileError(ValueError):
    """There is no C compiler, or it failed."""


class FallbackWarning(RuntimeWarning):
    """Results are unaffected, but will come more slowly than they could."""


_said: set[str] = set()


def say_once(topic: str, message: str) -> None:
    """Warns once in a process, at the first line outside this package."""
    if topic in _said:
        return
    package = os.path.dirname(os.path.dirname(__file__)) + os.sep
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_code.co_filename.startswith(package):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, FallbackWarning, stacklevel=level)
    _said.add(topic)  # Not before: a user who has made the warning an error wants it every time.
