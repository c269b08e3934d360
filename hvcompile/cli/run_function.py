"""A user's function, named on the command line."""

import importlib
import os
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any


class NamedFunction:
    """`module:function` or `file.py:function`. It travels by name, so each worker imports it for itself."""

    def __init__(self, name: str, directory: str | None = None) -> None:
        self.name, self.directory = name, directory or os.getcwd()
        self._function = self._find()

    def __reduce__(self) -> tuple[Any, ...]:
        return NamedFunction, (self.name, self.directory)

    def __call__(self, x: Any) -> Any:
        try:
            return self._function(x)
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)[1:]
            own = [frame for frame in frames if frame.filename == frames[0].filename]
            place = f" at line {own[-1].lineno} of {Path(own[-1].filename).name}" if own else ""
            raise ValueError(f"{self.name} raised {type(error).__name__}{place}: {error}") from error

    def _find(self) -> Callable[..., Any]:
        source, _, attribute = self.name.rpartition(":")
        if not source or not attribute or (source.startswith(".") and not source.endswith(".py")):
            raise ValueError(f"{self.name!r} must have the form module:function or file.py:function")
        directory = self.directory
        if source.endswith(".py"):
            path = Path(directory, source)
            directory, source = str(path.parent), path.stem
        if directory not in sys.path:
            sys.path.insert(0, directory)
        module = importlib.import_module(source)
        function = getattr(module, attribute, None)
        if not callable(function):
            raise ValueError(f"{getattr(module, '__file__', source)} has no function called {attribute!r}")
        return function
