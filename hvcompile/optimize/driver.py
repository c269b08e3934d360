"""`sms_emoa`: the arguments, and everything around the loop."""

from __future__ import annotations

import math
import os
import secrets
from collections.abc import Callable
from contextlib import ExitStack
from time import monotonic
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

import hvcompile as hv
from hvcompile.face.checks import Budget, Flags, as_count, as_options
from hvcompile.face.results import Floats
from hvcompile.optimize import checkpoint as checkpoints
from hvcompile.optimize.evaluation import Evaluator
from hvcompile.optimize.loop import Run
from hvcompile.optimize.results import Result, Solutions
from hvcompile.optimize.start import as_bounds, first_anchor
from hvcompile.optimize.state import Anchor, Settings
from hvcompile.optimize.variation import Variation
from hvcompile.parallel import Workers

SAVE_SECONDS = 2.0
MOST_MEMBERS = 1_000_000


def sms_emoa(
    objective: Callable[[Floats], Any],
    lower: ArrayLike,
    upper: ArrayLike,
    size: int = 100,
    evaluations: int = 20_000,
    seed: int | None = None,
    *,
    constraints: Callable[[Floats], Any] | bool | None = None,
    maximize: Flags = False,
    initial: ArrayLike | Solutions | Result | None = None,
    variation: Variation | None = None,
    batch: int = 1,
    vectorized: bool = False,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: bool = False,
    callback: Callable[[Run], Any] | None = None,
    archive: bool = False,
    checkpoint: checkpoints.Path | None = None,
    resume: bool = False,
    ref: ArrayLike | None = None,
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
        initial: Rows of variables to start from, to which random ones are added up to `size`. A
            `Result` or `Solutions` brings its values, and is not evaluated again.
        batch: Children to breed before any is evaluated. They still enter one at a time.
        vectorized: The functions take and return one row per solution.
        jobs, scheduler: Share each batch among local processes, or on a Dask cluster. The result
            depends on `batch`, but on neither of these.
        callback: Called with the `Run` after each solution enters. A true answer ends the run once
            the batch is in.
        archive: Keep every evaluation, in `Result.archive`.
        checkpoint: A file that is written every few seconds, on an exception and at the end.
        resume: Go on from `checkpoint` if it exists. Without this, an existing file is refused.
        ref, model, maximize, tolerance, budget, threads: As for `Selector`. With no `ref` and nine or
            more objectives, the run places the reference itself, far at first and then nearer.

    An exception during the run, Ctrl-C included, gains the attribute `partial_result`: the `Result` of
    everything evaluated so far, or None if there was nothing.
    """
    constraints = False if constraints is None else constraints
    if not callable(objective):
        raise ValueError(f"objective must be a function, not {objective!r:.40}")
    if not callable(constraints) and not isinstance(constraints, bool):
        raise ValueError(f"constraints must be one function, or True; not {constraints!r:.40}")
    evaluator, workers = Evaluator(objective, constraints, vectorized), Workers(jobs, scheduler)
    saved, anchor = _open_checkpoint(checkpoint, resume)
    if seed is None:
        seed = saved["seed"] if saved else secrets.randbits(32)
    settings = Settings(
        *as_bounds(lower, upper),
        size=as_count(size, "size", 2, MOST_MEMBERS),
        batch=as_count(batch, "batch", 1, MOST_MEMBERS),
        seed=as_count(seed, "seed", 0),
        variation=variation or Variation(),
        archive=bool(archive),
        kernel=hv.load(model),
        selection={
            "ref": ref,
            "maximize": maximize,
            "tolerance": tolerance,
            "budget": budget,
            "threads": threads,
        },
    )
    as_options(np.size(maximize), maximize, tolerance, budget, threads)  # Checked before any evaluation.
    if settings.batch == 1 and not workers.serial:
        raise ValueError("workers share a batch, so jobs and scheduler need a batch of more than 1")
    described = checkpoints.describe(settings, evaluator)
    if checkpoint is not None and saved:
        checkpoints.check_same(checkpoint, saved, described)
    anchor = anchor or first_anchor(settings, initial)
    limit = _as_limit(evaluations, anchor)

    run = Run(settings, anchor)
    with workers, _Reporter(limit, anchor, progress, checkpoint, described) as reporter:
        try:
            try:
                run.advance(limit, evaluator, workers, callback, reporter.report)
            finally:
                reporter.report(run.anchor, last=True)
        except BaseException as error:
            error.__dict__["partial_result"] = run.salvage()
            raise
    return run.result()


def _open_checkpoint(path: checkpoints.Path | None, resume: bool) -> tuple[dict[str, Any], Anchor | None]:
    if path is None and resume:
        raise ValueError("resume needs a checkpoint file")
    if path is None or not os.path.exists(path):
        return {}, None
    if not resume:
        raise ValueError(f"{path} exists already: resume from it, or remove it to start again")
    return checkpoints.load(path)


def _as_limit(evaluations: float, anchor: Anchor) -> int:
    if isinstance(evaluations, float) and evaluations.is_integer():
        evaluations = int(evaluations)
    limit = as_count(evaluations, "evaluations", 0)
    if anchor.selector is None and limit < len(anchor.parents):
        raise ValueError(
            f"the first population alone takes {len(anchor.parents):,} evaluations, not {limit:,}"
        )
    reached = max(anchor.log, default=anchor.evaluations - 1) + 1
    if limit < reached:
        raise ValueError(f"the checkpoint is at {reached:,} evaluations, which is more than {limit:,}")
    return limit


class _Reporter(ExitStack):
    """Keeps the progress bar and the checkpoint up to date."""

    def __init__(
        self,
        limit: int,
        anchor: Anchor,
        progress: bool,
        path: checkpoints.Path | None,
        described: dict[str, Any],
    ) -> None:
        super().__init__()
        self._path, self._described = path, described
        self._due, self._bar = -math.inf, None
        self.report(anchor)  # A file that cannot be written is found out before any work.
        if progress:
            from tqdm import tqdm

            done = anchor.evaluations + len(anchor.log)
            self._bar = self.enter_context(tqdm(total=limit, initial=done, unit=" evaluations"))

    def report(self, anchor: Anchor, last: bool = False) -> None:
        began = monotonic()
        if self._path is not None and (last or began >= self._due):
            checkpoints.save(self._path, self._described, anchor)
            # A large archive is slow to write; it may take a twentieth of the time.
            self._due = began + max(SAVE_SECONDS, 20 * (monotonic() - began))
        if self._bar is not None:
            self._bar.update(anchor.evaluations + len(anchor.log) - self._bar.n)
