"""`Optimizer`: SMS-EMOA for callers who do the evaluating themselves."""

from __future__ import annotations

import threading
from collections.abc import Mapping
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike

from hvcompile.face.checks import DOUBLE, Budget, Flags, Vector, as_count
from hvcompile.face.results import Floats
from hvcompile.files import AnyPath
from hvcompile.optimize import checkpoint as checkpoints
from hvcompile.optimize.evaluation import as_objectives, as_violation
from hvcompile.optimize.results import Result
from hvcompile.optimize.run import Run
from hvcompile.optimize.start import MOST_MEMBERS, Initial, start
from hvcompile.optimize.state import Entry, Settings, State
from hvcompile.optimize.variation import Variation


class Optimizer:
    """Steady-state SMS-EMOA that hands out designs with `ask`, and takes their results with `tell`.

    Results may come in any order or never, and may be for designs that were not asked for. It pickles, and
    threads may share it. The arguments are those of `sms_emoa`, but `checkpoint` is written at every call.
    """

    run: Run  # the run so far, as a callback of `sms_emoa` sees it

    def __init__(
        self,
        lower: Vector,
        upper: Vector,
        size: int = 100,
        seed: int | None = None,
        integers: Flags | None = None,
        *,
        maximize: Flags = False,
        initial: Initial = None,
        variation: Variation | None = None,
        archive: bool = False,
        checkpoint: AnyPath | None = None,
        resume: bool = False,
        ref: Vector | None = None,
        model: Any = "default",
        tolerance: float = 0.0,
        budget: Budget = "auto",
        threads: int = 1,
    ) -> None:
        settings, state = start(
            lower,
            upper,
            size,
            seed,
            {"problem": "ask and tell"},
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
        self.__setstate__((settings, state, checkpoint))
        self._save()

    @overload
    def ask(self) -> Floats | None: ...
    @overload
    def ask(self, n: int) -> Floats: ...
    def ask(self, n: int | None = None) -> Floats | None:
        """A design to evaluate, or `n` rows of them.

        With integers no design is given twice. Once there are none left, the answer is None, or fewer rows.
        """
        with self._lock:
            if n is None:
                x = self.run.ask()
                x = None if x is None else x.copy()
            else:
                asked = (self.run.ask() for _ in range(as_count(n, "n", 0, MOST_MEMBERS)))
                x = self._as_table([design for design in asked if design is not None])
            self._save()
            return x

    def tell(self, x: Vector, f: Vector, constraints: ArrayLike | None = None) -> None:
        """Takes the objectives of one design, or of rows of designs. A refused call changes nothing.

        A NaN or an infinity marks a failed evaluation, and a single NaN may stand for all the objectives.
        A design is feasible if its `constraints` are all at most 0.
        """
        with self._lock:
            entries = self._as_entries(x, f, constraints)
            for _, values, _ in entries:
                self.run.expect(len(values))
            for entry in entries:
                self.run.admit(entry)
            self._save()

    def result(self) -> Result:
        """The result of everything told so far. The optimiser can go on afterwards."""
        with self._lock:
            return self.run.result()

    @property
    def evaluations(self) -> int:
        """How many results have been told."""
        return self.run.evaluations

    @property
    def pending(self) -> Floats:
        """The designs that have been asked for and not told, oldest first."""
        with self._lock:
            return self._as_table([*self.run.pending.values()])

    def _as_table(self, designs: list[Floats]) -> Floats:
        return np.reshape(designs, (-1, self.run.settings.space.variables))

    def _as_entries(self, x: Any, f: Any, constraints: Any) -> list[Entry]:
        space, labels = self.run.settings.space, self.run.settings.labels
        # A design of our own needs no checks, which would cost more than the rest of the step.
        is_vector = type(x) is np.ndarray and x.dtype is DOUBLE and x.ndim == 1
        design = self.run.pending.get(x.tobytes()) if is_vector else None
        if design is None and _is_one_design(x):
            design = space.checked([x], "x")[0]
        if design is not None:
            return [
                (design, as_objectives(f, labels), 0.0 if constraints is None else as_violation(constraints))
            ]
        designs = space.checked(x, "x")
        f = f if isinstance(f, list | tuple) else labels.table(f, "f")
        objectives = [as_objectives(row, labels) for row in _one_per_design(f, "f", len(designs))]
        if len(counts := sorted({len(row) for row in objectives} - {0})) > 1:
            raise ValueError(f"some rows of f have {counts[0]} objectives, and some have {counts[1]}")
        limits = np.zeros(len(designs)) if constraints is None else constraints
        violations = map(as_violation, _one_per_design(limits, "constraints", len(designs)))
        return list(zip(designs, objectives, violations, strict=True))

    def _save(self) -> None:
        if self._checkpoint is not None:
            checkpoints.save(self._checkpoint, self.run.settings, self.run.state())

    def __getstate__(self) -> tuple[Settings, State, AnyPath | None]:
        with self._lock:
            return self.run.settings, self.run.state(), self._checkpoint

    def __setstate__(self, saved: tuple[Settings, State, AnyPath | None]) -> None:
        settings, state, self._checkpoint = saved
        self.run, self._lock = Run(settings, state), threading.RLock()

    def __repr__(self) -> str:
        return f"<Optimizer after {self.evaluations:,} evaluations, with {len(self.run.pending):,} pending>"


def _is_one_design(x: Any) -> bool:
    if isinstance(x, list | tuple):
        return bool(x) and np.isscalar(x[0])
    return isinstance(x, Mapping) or np.ndim(x) == 1


def _one_per_design(values: Any, what: str, designs: int) -> Any:
    rows = values if isinstance(values, list | tuple) else np.atleast_1d(values)
    if len(rows) != designs:
        raise ValueError(f"{what} has {len(rows)} rows, but x has {designs}")
    return rows
