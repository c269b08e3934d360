"""Run checks in a child process, since broken C may crash or never return."""

from __future__ import annotations

import faulthandler
import multiprocessing
import signal
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any

from hvcompile.runtime.kernels import Kernel
from hvcompile.verify.properties.truth import Violation
from hvcompile.verify.targets import Target

#: Processor time for one check. Most take milliseconds, and the longest a few seconds without optimisation.
SECONDS = 60.0


class Sandbox:
    """Calls `function(target, ...)` in a forked copy of this process, and forks another if that one dies.

    Whatever goes wrong in the call is raised as a `Violation`.
    """

    def __init__(self, target: Target, objectives: int | None) -> None:
        """Builds the kernels here, so that a missing compiler is an error and not a verdict."""
        for kernel in (target.kernel, target.twin):
            if objectives and isinstance(kernel, Kernel):
                kernel.engine(objectives)
        self.target = target
        self._child: tuple[Any, Connection] | None = None

    def __enter__(self) -> Sandbox:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        if "fork" in multiprocessing.get_all_start_methods():
            result = self._ask((function, arguments))
        else:
            result = _attempt(function, self.target, arguments)
        if isinstance(result, Violation):
            self._stop()  # broken code may have damaged the child's memory
            raise result
        return result

    def _ask(self, request: tuple[Any, ...]) -> Any:
        if self._child is None:
            context = multiprocessing.get_context("fork")
            ours, theirs = context.Pipe()
            process = context.Process(target=self._serve, args=(theirs, ours), daemon=True)
            process.start()
            theirs.close()
            self._child = process, ours
        child, pipe = self._child
        try:
            pipe.send(request)
            return pipe.recv()
        except (EOFError, ConnectionError):
            child.join()
        status = child.exitcode or 0
        if status == -signal.SIGPROF:
            return Violation(f"the kernel gave no answer in {SECONDS:g} s of processor time")
        cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        return Violation(f"the kernel crashed ({cause})")

    def _serve(self, pipe: Connection, parents_end: Connection) -> None:
        parents_end.close()
        faulthandler.disable()
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        while True:
            try:
                function, arguments = pipe.recv()
            except EOFError:
                return
            signal.setitimer(signal.ITIMER_PROF, SECONDS)
            pipe.send(_attempt(function, self.target, arguments))

    def _stop(self) -> None:
        if self._child is not None:
            process, pipe = self._child
            process.kill()
            process.join()
            pipe.close()
            self._child = None


def _attempt(function: Callable[..., Any], target: Target, arguments: tuple[Any, ...]) -> Any:
    try:
        return function(target, *arguments)
    except Violation as violation:
        return violation
    except Exception as error:
        return Violation(f"{type(error).__name__}: {error}")
