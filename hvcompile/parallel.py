"""Independent tasks in this process, in local processes (joblib's loky) or on a Dask cluster."""

from __future__ import annotations

import os
import pickle
import traceback
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from functools import partial
from itertools import islice
from numbers import Integral
from queue import SimpleQueue
from typing import Any, NamedTuple, TypeVar

Item = TypeVar("Item")
Value = TypeVar("Value")

CONNECT_SECONDS = 10


class Workers:
    """Workers that stay up for the length of a `with` block. An exception that leaves the block stops them.

    `jobs` counts local processes, and -1 means every core. `scheduler` is the address of a Dask
    scheduler, and overrides `jobs`.
    """

    def __init__(self, jobs: int = 1, scheduler: str | None = None) -> None:
        if not isinstance(jobs, int | Integral) or (jobs < 1 and jobs != -1):
            raise ValueError(f"jobs must be a positive whole number, or -1 for every core; got {jobs!r}")
        self.jobs = int(jobs)
        self.scheduler = scheduler
        self._processes = 1
        self._client: Any = None
        self._submit: Callable[[Callable[[], Any]], Future[Any]] | None = None
        self._open = ExitStack()

    @property
    def serial(self) -> bool:
        """Whether the caller asked for tasks to run in this process."""
        return self.jobs == 1 and self.scheduler is None

    @property
    def count(self) -> int:
        """How many tasks can run at once. A cluster may grow or shrink."""
        return self._processes if self._client is None else max(1, sum(self._client.nthreads().values()))

    def __enter__(self) -> Workers:
        if self.scheduler is not None:
            self._client = self._open.enter_context(_connect(self.scheduler))
            self._submit = partial(self._client.submit, pure=False)
        elif not self.serial:
            self._start_processes()
        return self

    def __exit__(self, *error: Any) -> None:
        self._client = self._submit = None
        self._open.__exit__(*error)

    def _start_processes(self) -> None:
        import joblib
        from joblib.externals.loky import ProcessPoolExecutor

        with joblib.parallel_config(backend="loky"):
            # This is 1 in a process that may have no children, such as a worker of multiprocessing.
            self._processes = joblib.effective_n_jobs(self.jobs)
        if self._processes > 1:
            # BLAS libraries follow this variable, so the workers share the cores and do not each take all.
            threads = os.environ.get("OMP_NUM_THREADS", str(max(1, joblib.cpu_count() // self._processes)))
            pool = ProcessPoolExecutor(self._processes, env={"OMP_NUM_THREADS": threads})
            self._submit = pool.submit
            self._open.push(lambda kind, *_: pool.shutdown(kill_workers=kind is not None))

    def stream(
        self, function: Callable[[Item], Value], items: Iterable[Item], per_worker: int = 2
    ) -> Iterator[tuple[int, Value]]:
        """Yield `(position, function(item))` for each item as soon as it is done.

        At most `per_worker` tasks for each worker are under way, and an item is taken only when there is
        room for it, so `items` may depend on the results so far. After a task has raised an exception,
        no more are started; those under way are still delivered, and then it is raised here.
        """
        numbered = enumerate(items)
        if self._submit is None:
            yield from ((position, function(item)) for position, item in numbered)
            return
        running: dict[Future[Any], int] = {}
        finished: SimpleQueue[Future[Any]] = SimpleQueue()
        errors: dict[int, BaseException] = {}
        count = self.count
        while True:
            room = 0 if errors else max(0, per_worker * count - len(running))
            for position, item in islice(numbered, room):
                future = self._submit(partial(_attempt, function, item))
                running[future] = position
                future.add_done_callback(finished.put)
            if not running:
                break
            count = self.count  # Asking a cluster takes time, so it is done while the workers are busy.
            future = finished.get()
            position, answer = running.pop(future), future.exception() or future.result()
            if isinstance(answer, _Returned):
                yield position, answer.value
            else:
                errors[position] = answer.error() if isinstance(answer, _Raised) else answer
        if errors:
            raise errors[min(errors)]


def stream_tasks(
    function: Callable[[Item], Value],
    items: Iterable[Item],
    jobs: int = 1,
    scheduler: str | None = None,
    *,
    progress: str | None = None,
) -> Iterator[tuple[int, Value]]:
    """Yield `(position, function(item))` as tasks finish, so that the caller can save each at once.

    `progress` labels a bar, which is drawn only on a terminal.
    """
    from tqdm import tqdm

    items = list(items)
    with (
        Workers(jobs, scheduler) as workers,
        tqdm(total=len(items), desc=progress, disable=None if progress else True) as bar,
    ):
        for done in workers.stream(function, items):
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


class _Returned(NamedTuple):
    value: Any


class _Raised(NamedTuple):
    """An exception on its way back from a worker."""

    rebuild: Callable[[], BaseException]
    trace: str

    def error(self) -> BaseException:
        error = self.rebuild()
        error.__cause__ = RuntimeError(f"on a worker:\n{self.trace}")
        return error


def _attempt(function: Callable[[Item], Any], item: Item) -> _Returned | _Raised:
    try:
        return _Returned(function(item))
    except Exception as error:
        return _Raised(_portable(error), traceback.format_exc())


def _portable(error: Exception) -> Callable[[], BaseException]:
    """A function that survives pickling and makes the exception again, or failing that, its message.

    Pickle calls the class with the exception's `args`, which fails, or garbles the message, where
    `__init__` takes other arguments than those. Such an exception is made without `__init__`.
    """
    import cloudpickle

    for way in (partial(_as_it_is, error), partial(_without_init, type(error), error.args, vars(error))):
        with suppress(Exception):
            if str(pickle.loads(cloudpickle.dumps(way))()) == str(error):
                return way
    return partial(RuntimeError, f"{type(error).__name__}: {error}")


def _as_it_is(error: Exception) -> Exception:
    return error


def _without_init(kind: type[Exception], args: tuple[Any, ...], attributes: dict[str, Any]) -> Exception:
    error = kind.__new__(kind)
    error.args = args
    vars(error).update(attributes)
    return error


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise ValueError("a scheduler needs Dask: pip install 'hvcompile[dask]'") from None
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ValueError(f"cannot reach a Dask scheduler at {address}: {error}") from None
