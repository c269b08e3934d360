"""The problem that `hvcompile run` is given: its function, its bounds, and flags for its columns."""

import importlib
import os
import re
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
import numpy as np

from hvcompile.face.results import Floats
from hvcompile.optimize import get_problem
from hvcompile.ranges import parse_ranges

Bounds = tuple[float, ...] | None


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


def find_problem(
    name: str, objectives: int | None, lower: Bounds, upper: Bounds, variables: int | None
) -> tuple[Callable[..., Any], tuple[Floats, Floats]]:
    """The function and its bounds."""
    if ":" not in name:
        problem = get_problem(name, objectives or 2)
        if objectives is None or lower or upper or variables:
            raise click.UsageError("A test problem needs --objectives, and has its own variables and bounds.")
        return problem, (problem.lower, problem.upper)
    if lower is None or upper is None:
        raise click.UsageError("Your own function needs --lower and --upper.")
    variables = variables or max(len(lower), len(upper))
    for flag, values in (("--lower", lower), ("--upper", upper)):
        if len(values) not in (1, variables):
            raise click.UsageError(f"{flag} has {len(values)} numbers, but there are {variables} variables.")
    return NamedFunction(name), (np.resize(lower, variables), np.resize(upper, variables))


def as_flags(option: str, text: str | None, prefix: str, total: int | None) -> bool | list[bool]:
    """Which of `total` columns an option names, as in 1,3-5 or f1,f3. Given alone, it names "all"."""
    if text is None or text.lower() == "all":
        return text is not None
    if total is None:
        raise click.UsageError(f"To give {option} some objectives, say how many there are: --objectives K.")
    try:
        ranges = parse_ranges(re.sub(rf"\b{prefix}", "", text.lower()), 1, total)
    except ValueError as error:
        raise click.UsageError(f"{option}: {error}.") from None
    return [any(number in named for named in ranges) for number in range(1, total + 1)]
