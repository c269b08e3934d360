"""Experiments that resume: each task's record is a file, and only the missing ones are computed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from time import monotonic
from typing import Any

import click
import numpy as np

from hvcompile.files import open_atomic
from hvcompile.parallel import stream_tasks

Record = dict[str, Any]
Task = tuple[Any, ...]


@dataclass
class Study:
    directory: Path
    jobs: int = 1
    scheduler: str | None = None
    seeds: int = 3
    deadline: float = np.inf
    baseline: Path | None = None  # an interpreter that has another version installed

    def records(
        self, function: Callable[..., Record], tasks: Iterable[Task], timed: bool = False
    ) -> dict[Task, Record]:
        """`function(*task)` for each task. Tasks that are `timed` run one at a time, in this process."""
        (self.directory / function.__name__).mkdir(parents=True, exist_ok=True)
        paths = {task: self._path(function, task) for task in tasks}
        missing = [task for task, path in paths.items() if not path.exists()]
        workers = (1, None) if timed else (self.jobs, self.scheduler)
        stream = stream_tasks(partial(_apply, function), missing, *workers, progress=function.__name__)
        for done, (position, record) in enumerate(stream, 1):
            with open_atomic(paths[missing[position]]) as file:
                np.savez(file, **record)
            if monotonic() > self.deadline:
                raise SystemExit(f"Paused with {len(missing) - done} of {function.__name__} left; run again.")
        return self.saved(function, paths)

    def saved(self, function: Callable[..., Record], tasks: Iterable[Task]) -> dict[Task, Record]:
        """Records that must exist already."""
        return {task: _read(self._path(function, task)) for task in tasks}

    def _path(self, function: Callable[..., Record], task: Task) -> Path:
        return self.directory / function.__name__ / f"{'_'.join(map(str, task))}.npz"


def _apply(function: Callable[..., Record], task: Task) -> Record:
    return function(*task)


def _read(path: Path) -> Record:
    with np.load(path) as arrays:
        return {name: array[()] for name, array in arrays.items()}


def command(parts: Mapping[str, Callable[[Study], None]], directory: str) -> click.Command:
    """A command line that runs the named parts, or all of them."""

    @click.command()
    @click.argument("names", nargs=-1, type=click.Choice(list(parts)))
    @click.option(
        "--directory", type=Path, default=directory, help="Keeps the records; empty it to start anew."
    )
    @click.option("--baseline", type=Path, help="A Python with another version, for parts that compare.")
    @click.option("--seeds", type=click.IntRange(min=1), default=3)
    @click.option("--seconds", type=float, default=np.inf, help="Pause after the task that passes this time.")
    @click.option("--jobs", default=1, help="Processes to use; -1 is one per core.")
    @click.option("--scheduler", help="Run on this Dask cluster.")
    def run(names: tuple[str, ...], seconds: float, **settings: Any) -> None:
        study = Study(deadline=monotonic() + seconds, **settings)
        for name in names or parts:
            parts[name](study)

    return run
