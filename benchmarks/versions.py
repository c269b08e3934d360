"""Runs a benchmark's function in another interpreter, which may have another version of the package."""

import pickle
import subprocess
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import cloudpickle

import benchmarks
from hvcompile.optimize import problems

Answer = TypeVar("Answer")

# The code of the benchmarks and of the test problems goes with each call, so all versions do the same job.
cloudpickle.register_pickle_by_value(benchmarks)
cloudpickle.register_pickle_by_value(problems)

_SERVE = """
import pickle, sys
requests, answers, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr
while requests.peek():
    function, arguments, options = pickle.load(requests)
    pickle.dump(function(*arguments, **options), answers)
    answers.flush()
"""


class Interpreter:
    """A process that answers one call after another, and ends when this object or its owner does."""

    def __init__(self, python: str | Path) -> None:
        # In isolated mode, neither the working directory nor PYTHONPATH can supply the wrong version.
        self._process: Any = subprocess.Popen(
            [python, "-I", "-c", _SERVE], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )

    def __call__(self, function: Callable[..., Answer], *arguments: Any, **options: Any) -> Answer:
        cloudpickle.dump((function, arguments, options), self._process.stdin)
        self._process.stdin.flush()
        return pickle.load(self._process.stdout)

    def __del__(self) -> None:
        self._process.communicate()


@cache
def shared_interpreter(python: str | Path) -> Interpreter:
    return Interpreter(python)
