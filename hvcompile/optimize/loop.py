"""Driving a run with the user's function, so that an exception at any line loses no evaluation.

The loop keeps a recent `State` of the run, and writes each evaluation into that state's log before the run
hears of it. The pair is therefore whole at every moment, and it is what a checkpoint holds. A run that
resumes from it proposes the same designs again, and takes their values from the log.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from time import monotonic
from typing import Any

from hvcompile.face.results import Floats
from hvcompile.optimize.evaluation import Evaluator
from hvcompile.optimize.results import Result
from hvcompile.optimize.run import Run
from hvcompile.optimize.state import Settings, State
from hvcompile.parallel import Workers

# These two bound the log's memory and the time that a replay takes. Neither affects the result.
_LOG_SECONDS = 0.2
_LOG_ENTRIES = 4_096


class Loop:
    """A run and its latest state. Its methods pass each new state to `report`."""

    def __init__(
        self,
        settings: Settings,
        state: State,
        evaluator: Evaluator,
        workers: Workers,
        callback: Callable[[Run], Any] | None,
    ) -> None:
        self.state, self.run = state, Run(settings, state)
        self._evaluator, self._workers, self._callback = evaluator, workers, callback
        self._stop = False
        for _, f, _ in state.log.values():
            self.run.expect(len(f))

    def in_batches(self, limit: int, batch: int, report: Callable[[State], None]) -> None:
        """Goes on to `limit` evaluations, which enter in the order in which their designs were proposed."""
        run, callback = self.run, self._callback
        propose, evaluate, admit = run.propose, self._evaluator.one, run.admit
        replayed = run.evaluations  # The callback has seen the evaluations up to this one.
        while replayed in self.state.log:
            replayed += 1
        singly = batch == 1 and not self._evaluator.vectorized
        first, due = run.unstarted, monotonic() + _LOG_SECONDS

        while run.evaluations < limit and not self._stop:
            number, log = run.evaluations, self.state.log
            if singly and not first and number not in log:  # The usual case, without the cost of lists.
                if (x := propose()) is None:
                    break
                entry = evaluate(x)
                if len(entry[1]) != run.objectives:
                    run.expect(len(entry[1]))
                log[number] = entry
                admit(entry)
                end = number + 1
                self._stop = callback is not None and callback(run)
            else:
                if not (designs := [x for _ in range(first or batch) if (x := propose()) is not None]):
                    break
                first, end = 0, number + len(designs)
                self._log_batch(designs[: limit - number], report)
                for n in range(number, min(end, limit)):
                    admit(log[n])
                    if callback is not None and n >= replayed:
                        self._call_back()
            # A batch that the limit cut short stays in the log, so that a longer run can complete it.
            if (len(log) >= _LOG_ENTRIES or monotonic() >= due) and end <= limit:
                self._renew_state()
                report(self.state)
                due = monotonic() + _LOG_SECONDS

    def asynchronously(self, limit: int, report: Callable[[State], None]) -> None:
        """Gives each worker a new design as soon as it is free. Evaluations enter as they finish.

        Their order cannot be replayed, so the state is renewed after each, and the log holds at most one.
        """
        run = self.run
        for entry in self.state.log.values():
            run.admit(entry)
        self._renew_state()

        designs = islice(self._asking(), limit - run.evaluations)
        for entry in self._evaluator.as_completed(designs, self._workers):
            run.expect(len(entry[1]))
            self.state.log[run.evaluations] = entry
            run.admit(entry)
            self._renew_state()
            report(self.state)
            if run.objectives:
                self._call_back()
            elif run.evaluations >= run.settings.size:
                break
        self._need_objectives(run.evaluations)

    def salvage(self) -> Result | None:
        """The result of everything evaluated before an exception, or None if nothing was of use."""
        if not self.run.objectives:
            return None
        run = Run(self.run.settings, self.state)
        run.expect(self.run.objectives)
        for number in sorted(self.state.log):
            run.admit(self.state.log[number])
        return run.result()

    def _asking(self) -> Iterator[Floats]:
        """First the designs that were under way when this run was stopped, if it was, and then new ones."""
        yield from list(self.run.pending.values())
        while not self._stop and (x := self.run.ask()) is not None:
            yield x

    def _log_batch(self, designs: list[Floats], report: Callable[[State], None]) -> None:
        """Evaluates those of the next designs that the log lacks."""
        log = self.state.log
        missing = {n: x for n, x in enumerate(designs, self.run.evaluations) if n not in log}
        numbers = list(missing)
        due = monotonic() + _LOG_SECONDS
        for row, entry in self._evaluator.many([*missing.values()], self._workers):
            self.run.expect(len(entry[1]))
            log[numbers[row]] = entry
            if monotonic() >= due:
                report(self.state)
                due = monotonic() + _LOG_SECONDS
        self._need_objectives(len(designs))

    def _need_objectives(self, evaluated: int) -> None:
        if not self.run.objectives:
            raise ValueError(
                f"each of the first {evaluated} evaluations returned a single NaN, so the number of "
                "objectives is unknown; to go on regardless, return one NaN for each objective"
            )

    def _call_back(self) -> None:
        if self._callback is not None and self._callback(self.run):
            self._stop = True

    def _renew_state(self) -> None:
        later = {number: entry for number, entry in self.state.log.items() if number >= self.run.evaluations}
        self.state = replace(self.run.state(), log=later)
