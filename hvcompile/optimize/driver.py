"""`sms_emoa`: the arguments, and everything around the loop."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import ExitStack
from time import monotonic
from typing import Any

from hvcompile.face.checks import Budget, Flags, Vector, as_count
from hvcompile.face.results import Floats
from hvcompile.files import AnyPath
from hvcompile.optimize import checkpoint as checkpoints
from hvcompile.optimize.evaluation import Evaluator
from hvcompile.optimize.loop import Loop
from hvcompile.optimize.problems import Problem
from hvcompile.optimize.results import Result
from hvcompile.optimize.run import Run
from hvcompile.optimize.start import MOST_MEMBERS, Initial, start
from hvcompile.optimize.state import Settings, State
from hvcompile.optimize.variation import Variation
from hvcompile.parallel import Workers

SAVE_SECONDS = 2.0


def sms_emoa(
    objective: Callable[[Floats], Any],
    lower: Vector,
    upper: Vector,
    size: int = 100,
    evaluations: int = 20_000,
    seed: int | None = None,
    *,
    constraints: Callable[[Floats], Any] | bool | None = None,
    maximize: Flags = False,
    integers: Flags | None = None,
    initial: Initial = None,
    variation: Variation | None = None,
    batch: int = 1,
    vectorized: bool = False,
    jobs: int = 1,
    scheduler: str | None = None,
    asynchronous: bool = False,
    progress: bool = False,
    callback: Callable[[Run], Any] | None = None,
    archive: bool = False,
    checkpoint: AnyPath | None = None,
    resume: bool = False,
    ref: Vector | None = None,
    model: Any = "default",
    tolerance: float = 0.0,
    budget: Budget = "auto",
    threads: int = 1,
) -> Result:
    """Searches between the bounds for the front of `objective`, with a steady-state SMS-EMOA.

    Args:
        objective: Takes the variables as an array, and returns two or more objectives. NaN or an
            infinity marks a failed evaluation, which ranks last.
        size: The population's size.
        evaluations: How many solutions to evaluate in all, the first population included.
        constraints: A function of the variables whose values must all be at most 0; or True, if
            `objective` itself returns the pair (objectives, constraints).
        integers: True, or one flag per variable. Such variables take whole numbers. No design is then
            evaluated twice, and the run ends early if there is none left.
        initial: Rows of variables to start from, to which random ones are added up to `size`. A
            `Result` or `Solutions` brings its values, and is not evaluated again.
        batch: Children to breed before any is evaluated. They still enter one at a time.
        vectorized: The functions take and return one row per solution.
        jobs, scheduler: Share each batch among local processes, or on a Dask cluster. The result
            depends on `batch`, but on neither of these.
        asynchronous: In place of batches, give each worker a new design as soon as it is free. The
            result then depends on timing, so the seed does not repeat it.
        callback: Called with the `Run` after each solution enters. A true answer ends the run once
            the evaluations under way are in.
        archive: Keep every evaluation, in `Result.archive`.
        checkpoint: A file that is written every few seconds, on an exception and at the end.
        resume: Go on from `checkpoint` if it exists. Without this, an existing file is refused.
        ref, model, maximize, tolerance, budget, threads: As for `Selector`.

    An exception during the run, Ctrl-C included, gains the attribute `partial_result`: the `Result` of
    everything evaluated so far, or None if there was nothing.
    """
    constraints = False if constraints is None else constraints
    if not callable(objective):
        raise ValueError(f"objective must be a function, not {objective!r:.40}")
    if not callable(constraints) and not isinstance(constraints, bool):
        raise ValueError(f"constraints must be one function, or True; not {constraints!r:.40}")
    workers = Workers(jobs, scheduler)
    batch = as_count(batch, "batch", 1, MOST_MEMBERS)
    if asynchronous and batch > 1:
        raise ValueError("an asynchronous run has no batches, so leave batch out")
    if not asynchronous and batch == 1 and not workers.serial:
        raise ValueError("jobs and scheduler need a batch of more than 1 to share, or an asynchronous run")
    known = isinstance(objective, Problem) and f"{objective.name}, {objective.objectives}"
    settings, state = start(
        lower,
        upper,
        size,
        seed,
        {
            "problem": known or "a function",
            "constraints": constraints is not False,
            "asynchronous": bool(asynchronous),
            "batch": batch,
        },
        integers=integers,
        initial=initial,
        variation=variation,
        archive=archive,
        checkpoint=checkpoint,
        resume=resume,
        model=model,
        ref=ref,
        maximize=maximize,
        tolerance=tolerance,
        budget=budget,
        threads=threads,
    )
    evaluator = Evaluator(objective, constraints, vectorized, settings.labels)
    loop = Loop(settings, state, evaluator, workers, callback)
    limit = _as_limit(evaluations, loop)

    with workers, _Reporter(limit, settings, state, progress, checkpoint) as reporter:
        try:
            try:
                if asynchronous:
                    loop.asynchronously(limit, reporter.report)
                else:
                    loop.in_batches(limit, batch, reporter.report)
            finally:
                reporter.report(loop.state, last=True)
        except BaseException as error:
            error.__dict__["partial_result"] = loop.salvage()
            raise
    return loop.run.result()


def _as_limit(evaluations: float, loop: Loop) -> int:
    if isinstance(evaluations, float) and evaluations.is_integer():
        evaluations = int(evaluations)
    limit, state = as_count(evaluations, "evaluations", 0), loop.state
    first = min(loop.run.unstarted, loop.run.settings.space.designs)
    if not state.evaluations and limit < first:
        raise ValueError(f"the first population alone takes {first:,.0f} evaluations, not {limit:,}")
    reached = max(state.log, default=state.evaluations - 1) + 1
    if limit < reached:
        raise ValueError(f"the checkpoint is at {reached:,} evaluations, which is more than {limit:,}")
    return limit


class _Reporter(ExitStack):
    """Keeps the progress bar and the checkpoint up to date."""

    def __init__(
        self, limit: int, settings: Settings, state: State, progress: bool, path: AnyPath | None
    ) -> None:
        super().__init__()
        self._path, self._settings = path, settings
        self._due, self._bar = -math.inf, None
        self.report(state)  # A file that cannot be written is found out before any work.
        if progress:
            from tqdm import tqdm

            done = state.evaluations + len(state.log)
            self._bar = self.enter_context(tqdm(total=limit, initial=done, unit=" evaluations"))

    def report(self, state: State, last: bool = False) -> None:
        began = monotonic()
        if self._path is not None and (last or began >= self._due):
            checkpoints.save(self._path, self._settings, state)
            # A large archive is slow to write; it may take a twentieth of the time.
            self._due = began + max(SAVE_SECONDS, 20 * (monotonic() - began))
        if self._bar is not None:
            self._bar.update(state.evaluations + len(state.log) - self._bar.n)
