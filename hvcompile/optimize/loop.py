"""The steady-state loop (Beume, Naujoks and Emmerich 2007): breed, evaluate, push."""

from __future__ import annotations

from collections.abc import Callable
from time import monotonic
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hvcompile.face.results import Floats
from hvcompile.face.selector import Selector
from hvcompile.optimize import horizon
from hvcompile.optimize.evaluation import Evaluator
from hvcompile.optimize.results import Result, Snapshot, Solutions, joined
from hvcompile.optimize.state import Anchor, Entry, Settings, tabulate
from hvcompile.optimize.variation import Breeder
from hvcompile.parallel import Workers

# These two bound the log's memory and the time that a replay takes. Neither affects the result.
_ANCHOR_SECONDS = 0.2
_ANCHOR_ENTRIES = 4_096

MOST_SNAPSHOTS = 64


class Run:
    """A run in progress, as a callback sees it: read it, but change nothing."""

    selector: Selector
    offspring: Floats  # the objectives that were pushed last
    evicted: int | None  # the id that left then, or None while there was room
    evaluations: int  # those that have been pushed

    def __init__(self, settings: Settings, anchor: Anchor) -> None:
        self.settings, self.anchor = settings, anchor
        self.evaluations, self.evicted = anchor.evaluations, None
        self._log, self._horizon = anchor.log, anchor.horizon
        self._own_reference = settings.selection["ref"] is None and settings.kernel.kind == "cover"
        self._history = list(anchor.history)
        self._next_snapshot = self._following_snapshot()
        self._slots = {member: slot for slot, member in enumerate(anchor.ids)}
        self._objectives = self._pushes = 0
        parents = np.empty((settings.size, len(settings.lower)))
        self._breeder = Breeder(
            parents, settings.lower, settings.upper, settings.variation, settings.seed, anchor.cursor
        )
        if anchor.selector is not None:
            self.selector = Selector.from_state(anchor.selector, model=settings.kernel)
            self._objectives, self._pushes = self.selector.objectives, self.selector.pushes
            parents[:] = anchor.parents
        elif anchor.given is not None:
            self.selector = self._new_selector(anchor.given.f.shape[1])
            for entry in zip(anchor.given.x, anchor.given.f, anchor.given.violation, strict=True):
                self._push(*entry)
        for _, f, _ in self._log.values():
            self._check_count(f)

    @property
    def population(self) -> Solutions:
        """A copy of the members, in the order of `selector.ids`."""
        slots = [self._slots[member] for member in self.selector.ids.tolist()]
        return Solutions(self._breeder.parents[slots], self.selector.points, self.selector.violations)

    def advance(
        self,
        limit: int,
        evaluator: Evaluator,
        workers: Workers,
        callback: Callable[[Run], Any] | None,
        report: Callable[[Anchor], None],
    ) -> None:
        """Goes on to `limit` evaluations. `report` is called a few times a second at most."""
        log_ends = self.evaluations
        while log_ends in self._log:
            log_ends += 1
        child, evaluate, admit = self._breeder.child, evaluator.one, self._admit
        singly = self.settings.batch == 1 and not evaluator.vectorized
        waiting = list(self.anchor.parents) if self.anchor.selector is None else None
        due, stop = monotonic() + _ANCHOR_SECONDS, False

        while self.evaluations < limit and not stop:
            number, log = self.evaluations, self._log
            if waiting is None and singly and number not in log:
                x = child()
                f, violation = evaluate(x)
                if len(f) != self._objectives:
                    self._check_count(f)
                log[number] = (x, f, violation)
                batch = 1
                admit(x, f, violation)
                stop = callback is not None and callback(self)
            else:
                xs = [child() for _ in range(self.settings.batch)] if waiting is None else waiting
                batch, waiting = len(xs), None
                self._evaluate(xs[: limit - number], evaluator, workers, report)
                for entry in [log[n] for n in range(number, min(number + batch, limit))]:
                    admit(*entry)
                    if callback is not None and self.evaluations > log_ends and callback(self):
                        stop = True
            # A batch that the limit cut short stays in the log, so that a longer run can complete it.
            if (len(log) >= _ANCHOR_ENTRIES or monotonic() >= due) and number + batch <= limit:
                self._drop_anchor()
                report(self.anchor)
                due = monotonic() + _ANCHOR_SECONDS

    def result(self) -> Result:
        """The result, were the run to end now."""
        fresh = self._pushed_since_anchor()
        history = [then for then in self._history if then.evaluations < self.evaluations]
        return Result(
            population=self.population,
            ranks=self.selector.ranks,
            history=(*history, self._snapshot()),
            archive=joined([*self.anchor.archive, fresh]) if self.settings.archive else None,
            evaluations=self.evaluations,
            failures=self.anchor.failures + int(fresh.failed.sum()),
            seed=self.settings.seed,
            maximize=tuple(self._maximized().tolist()),
            horizon=self._horizon,
            ref=self.selector.ref,
            exact=self.selector.exact,
        )

    def salvage(self) -> Result | None:
        """The result of everything evaluated before an exception, or None if nothing was of use."""
        if not self._objectives:
            return None
        run = Run(self.settings, self.anchor)
        run._log = dict(enumerate((run._log[number] for number in sorted(run._log)), run.evaluations))
        for entry in run._log.values():
            run._admit(*entry)
        return run.result()

    def _new_selector(self, objectives: int) -> Selector:
        selector = self.settings.kernel.Selector(self.settings.size, objectives, **self.settings.selection)
        self._objectives = objectives
        return selector

    def _check_count(self, f: Floats) -> None:
        """Learns the number of objectives from the first answer that has one, and holds the rest to it."""
        if not len(f) or len(f) == self._objectives:
            return
        if self._objectives:
            raise ValueError(
                f"the objective returned {len(f)} values, but there were {self._objectives} before"
            )
        self.selector = self._new_selector(len(f))

    def _evaluate(
        self, xs: list[Floats], evaluator: Evaluator, workers: Workers, report: Callable[[Anchor], None]
    ) -> None:
        """Fills the log for the next batch."""
        missing = [i for i in range(len(xs)) if self.evaluations + i not in self._log]
        due = monotonic() + _ANCHOR_SECONDS
        for row, (f, violation) in evaluator.many([xs[i] for i in missing], workers):
            self._check_count(f)
            self._log[self.evaluations + missing[row]] = (xs[missing[row]], f, violation)
            if monotonic() >= due:
                report(self.anchor)
                due = monotonic() + _ANCHOR_SECONDS
        if not self._objectives:
            raise ValueError(
                f"each of the first {len(xs)} evaluations returned a single NaN, so the number of objectives "
                "is unknown; to go on regardless, return one NaN for each objective"
            )

    def _push(self, x: Floats, f: Floats, violation: float) -> None:
        newcomer = self._pushes
        if newcomer and not newcomer % self.settings.size:
            self._move_reference()
        self.offspring = f
        self.evicted = evicted = self.selector.push(f, violation)
        self._pushes = newcomer + 1
        if evicted != newcomer:
            slot = len(self._slots) if evicted is None else self._slots.pop(evicted)
            self._slots[newcomer] = slot
            self._breeder.replace(slot, x)

    def _maximized(self) -> NDArray[np.bool_]:
        return np.resize(self.settings.selection["maximize"], self._objectives).astype(bool)

    def _move_reference(self) -> None:
        if self._own_reference and self._objectives >= horizon.FEWEST_OBJECTIVES:
            self._horizon, ref = horizon.advance(self._horizon, self.selector, 1.0 - 2.0 * self._maximized())
            if ref is not None:
                state = self.selector.state() | {"given_ref": ref, "ref": ref}
                self.selector = Selector.from_state(state, model=self.settings.kernel)

    def _admit(self, x: Floats, f: Floats, violation: float) -> None:
        self._push(x, f if len(f) else np.full(self._objectives, np.nan), violation)
        self.evaluations += 1
        if self.evaluations == self._next_snapshot:
            self._history.append(self._snapshot())
            if len(self._history) == MOST_SNAPSHOTS:
                del self._history[::2]
            self._next_snapshot = self._following_snapshot()

    def _following_snapshot(self) -> int:
        if not self._history:
            return self.settings.size
        return self._history[-1].evaluations + self._history[0].evaluations

    def _snapshot(self) -> Snapshot:
        population = self.population
        return Snapshot(self.evaluations, population.f[population.feasible])

    def _pushed_since_anchor(self) -> Solutions:
        entries: list[Entry] = [self._log[n] for n in range(self.anchor.evaluations, self.evaluations)]
        return tabulate(entries, len(self.settings.lower), self._objectives)

    def _drop_anchor(self) -> None:
        fresh = self._pushed_since_anchor()
        self.anchor = Anchor(
            parents=self._breeder.parents.copy(),
            ids=sorted(self._slots, key=self._slots.__getitem__),
            selector=self.selector.state(),
            horizon=self._horizon,
            cursor=self._breeder.cursor,
            evaluations=self.evaluations,
            failures=self.anchor.failures + int(fresh.failed.sum()),
            history=tuple(self._history),
            archive=(*self.anchor.archive, fresh) if self.settings.archive else (),
            log={number: entry for number, entry in self._log.items() if number >= self.evaluations},
        )
        self._log = self.anchor.log
