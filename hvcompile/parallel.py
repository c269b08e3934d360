"""Independent tasks in this process, on local cores (joblib) or on a Dask cluster."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from numbers import Integral
from typing import Any, TypeVar

Item = TypeVar("Item")
Value = TypeVar("Value")

CONNECT_SECONDS = 10


class Workers:
    """Workers that stay up for the length of a `with` block.

    `jobs` counts local processes, and -1 means every core. `scheduler` is the address of a Dask
    scheduler, and overrides `jobs`.
    """

    def __init__(self, jobs: int = 1, scheduler: str | None = None) -> None:
        if not isinstance(jobs, int | Integral) or (jobs < 1 and jobs != -1):
            raise ValueError(f"jobs must be a positive whole number, or -1 for every core; got {jobs!r}")
        self.jobs = int(jobs)
        self.scheduler = scheduler
        self._client: Any = None
        self._pool: Any = None
        self._open = ExitStack()

    @property
    def serial(self) -> bool:
        """Whether tasks run in the calling process."""
        return self.jobs == 1 and self.scheduler is None

    @property
    def count(self) -> int:
        """How many tasks can run at once."""
        if self._client is not None:
            return max(1, sum(self._client.nthreads().values()))
        from joblib import effective_n_jobs

        return effective_n_jobs(self.jobs)

    def __enter__(self) -> Workers:
        if self.scheduler is not None:
            self._client = self._open.enter_context(_connect(self.scheduler))
        elif not self.serial:
            from joblib import Parallel

            # Without max_nbytes=None, large arrays would arrive read-only here and writable elsewhere.
            pool = Parallel(n_jobs=self.jobs, return_as="generator_unordered", max_nbytes=None)
            self._pool = self._open.enter_context(pool)
        return self

    def __exit__(self, *error: object) -> None:
        self._client = self._pool = None
        self._open.close()

    def stream(self, function: Callable[[Item], Value], items: Iterable[Item]) -> Iterator[tuple[int, Value]]:
        """Yield `(position, function(item))` for each item as soon as it is done."""
        tasks = (partial(_numbered, function, position, item) for position, item in enumerate(items))
        if self._client is not None:
            from distributed import as_completed

            futures = [self._client.submit(task, pure=False) for task in tasks]
            return (future.result() for future in as_completed(futures, loop=self._client.loop))
        if self._pool is not None:
            return self._pool((task, (), {}) for task in tasks)
        return (task() for task in tasks)


def stream_tasks(
    function: Callable[[Item], Value],
    items: Iterable[Item],
    jobs: int = 1,
    scheduler: str | None = None,
    *,
    progress: str | None = None,
) -> Iterator[tuple[int, Value]]:
    """Yield `(position, function(item))` as tasks finish, so that the caller can save each at once.

    Every task runs with one BLAS thread, because the thread count changes the rounding of sums.
    `progress` labels a bar, which is drawn only on a terminal.
    """
    from tqdm import tqdm

    items = list(items)
    with (
        Workers(jobs, scheduler) as workers,
        tqdm(total=len(items), desc=progress, disable=None if progress else True) as bar,
    ):
        for done in workers.stream(partial(_on_one_thread, function), items):
            bar.update()
            yield done


def run_tasks(
    function: Callable[[Item], Value],
    items: Iterable[Item],
    jobs: int = 1,
    scheduler: str | None = None,
    *,
    progress: str | None = None,
) -> list[Value]:
    """`[function(item) for item in items]`, wherever the tasks run. Put each task's seed in its item."""
    done = dict(stream_tasks(function, items, jobs, scheduler, progress=progress))
    return [done[position] for position in range(len(done))]


def _numbered(function: Callable[[Item], Value], position: int, item: Item) -> tuple[int, Value]:
    return position, function(item)


def _on_one_thread(function: Callable[[Item], Value], item: Item) -> Value:
    from threadpoolctl import threadpool_limits

    with threadpool_limits(limits=1):
        return function(item)


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise ValueError("a scheduler needs Dask: pip install 'hvcompile[dask]'") from None
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ValueError(f"cannot reach a Dask scheduler at {address}: {error}") from None
