"""Steady-state SMS-EMOA (Beume, Naujoks and Emmerich 2007), as the two halves of a step."""

from __future__ import annotations

from collections import deque
from dataclasses import replace

import numpy as np

from hvcompile.face.results import Floats
from hvcompile.face.selector import Selector
from hvcompile.optimize.results import Result, Snapshot, Solutions, joined
from hvcompile.optimize.state import Entry, Settings, State, tabulate
from hvcompile.optimize.variation import Breeder, random_stream

MOST_SNAPSHOTS = 64
_MOST_RECENT = 4_096  # Entries are tabulated in blocks of this many.
_MOST_REPEATS = 100  # After this many children that were seen before, a random design is taken.


class Run:
    """A run in progress. A callback may read it, but must change nothing.

    `propose` and `admit` check nothing, and are for this package's drivers. Users have `Optimizer`.
    """

    selector: Selector  # exists once `objectives` is known
    offspring: Floats  # the objectives that entered last
    evicted: int | None  # the id that left then, or None while there was room
    evaluations: int  # those that have entered
    objectives: int  # 0 until an evaluation has shown how many there are

    def __init__(self, settings: Settings, state: State) -> None:
        self.settings, space = settings, settings.space
        self.evaluations, self.evicted, self.objectives = state.evaluations, None, 0
        self.pending = {x.tobytes(): x for x in state.pending}
        self._waiting = deque(state.waiting)
        self._seen = set(state.seen) if space.integers.any() else None
        self._drawn, self._random = (
            state.drawn,
            random_stream(settings.seed, 0, state.drawn * space.variables),
        )
        parents = np.empty((settings.size, space.variables))
        parents[: len(state.parents)] = state.parents
        self._breeder = Breeder(parents, space, settings.variation, settings.seed, state.cursor)
        self._slots = {member: slot for slot, member in enumerate(state.ids)}
        self._full, self._pushes = len(state.ids) == settings.size, 0
        self._failures, self._archive = state.failures, list(state.archive)
        self._recent: list[Entry] = []  # not yet in `_failures` and `_archive`
        self._history = list(state.history)
        self._next_snapshot = self._following_snapshot()
        if state.selector is not None:
            self.selector = Selector.from_state(state.selector, model=settings.kernel)
            self.objectives, self._pushes = self.selector.objectives, self.selector.pushes
        elif state.given is not None:
            self.expect(state.given.f.shape[1])
            for entry in zip(state.given.x, state.given.f, state.given.violation, strict=True):
                self._push(*entry)

    @property
    def population(self) -> Solutions:
        """A copy of the members, in the order of `selector.ids`."""
        slots = [self._slots[member] for member in self.selector.ids.tolist()]
        return Solutions(self._breeder.parents[slots], self.selector.points, self.selector.violations)

    @property
    def unstarted(self) -> int:
        """How many evaluations the first population still needs."""
        return max(len(self._waiting), self.settings.size - len(self._slots))

    def propose(self) -> Floats | None:
        """The next design: a starting one, a random one until the population is full, and then a child.

        With integers it is one that has not been seen, or None if there is no such design left.
        """
        if self._seen is None:
            return self._breeder.child() if self._full and not self._waiting else self._unbred()
        repeats = 0
        while len(self._seen) < self.settings.space.designs:
            breeds = self._full and not self._waiting and repeats < _MOST_REPEATS
            x = self._breeder.child() if breeds else self._unbred()
            if (key := x.tobytes()) not in self._seen:
                self._seen.add(key)
                return x
            repeats += 1
        return None

    def ask(self) -> Floats | None:
        """As `propose`, and the design is `pending` until it is admitted."""
        x = self.propose()
        if x is not None:
            self.pending[x.tobytes()] = x
        return x

    def expect(self, objectives: int) -> None:
        """Learns the number of objectives from the first answer that has any, and holds the rest to it."""
        if not objectives or objectives == self.objectives:
            return
        if self.objectives:
            raise ValueError(
                f"the objective returned {objectives} values, but there were {self.objectives} before"
            )
        self.selector = self.settings.kernel.Selector(
            self.settings.size, objectives, **self.settings.selection
        )
        self.objectives = objectives
        self._archive = [replace(part, f=np.full((len(part), objectives), np.nan)) for part in self._archive]

    def admit(self, entry: Entry) -> None:
        """Lets in an evaluation whose objectives have been passed to `expect`.

        A failure that comes before their number is known is counted, but does not become a member.
        """
        x, f, violation = entry
        self._push(x, f if len(f) else np.full(self.objectives, np.nan), violation)
        if self.pending:
            self.pending.pop(x.tobytes(), None)
        self._recent.append(entry)
        self.evaluations += 1
        if not self.evaluations % _MOST_RECENT:
            self._tabulate_recent()
        if self.evaluations >= self._next_snapshot and self.objectives:
            self._history.append(self._snapshot())
            if len(self._history) == MOST_SNAPSHOTS:
                del self._history[::2]
            self._next_snapshot = self._following_snapshot()

    def result(self) -> Result:
        """The result, were the run to end now."""
        if not self.objectives:
            raise ValueError("there is no result yet, since no evaluation has returned its objectives")
        self._tabulate_recent()
        settings = self.settings
        history = [then for then in self._history if then.evaluations < self.evaluations]
        nothing = tabulate([], settings.space.variables, self.objectives)
        return Result(
            population=self.population,
            ranks=self.selector.ranks,
            history=(*history, self._snapshot()),
            archive=joined([nothing, *self._archive]) if settings.archive else None,
            evaluations=self.evaluations,
            failures=self._failures,
            seed=settings.seed,
            maximize=tuple(np.resize(settings.selection["maximize"], self.objectives).astype(bool).tolist()),
            ref=self.selector.ref,
            exact=self.selector.exact,
            repeatable=not settings.evaluation.get("asynchronous"),
        )

    def state(self) -> State:
        """What a new `Run` needs to go on exactly as this one will."""
        self._tabulate_recent()
        variables = self.settings.space.variables
        return State(
            parents=self._breeder.parents[: len(self._slots)].copy(),
            waiting=np.reshape(self._waiting, (-1, variables)),
            pending=np.reshape([*self.pending.values()], (-1, variables)),
            seen=tuple(self._seen or ()),
            ids=sorted(self._slots, key=self._slots.__getitem__),
            selector=self.selector.state() if self.objectives else None,
            drawn=self._drawn,
            cursor=self._breeder.cursor,
            evaluations=self.evaluations,
            failures=self._failures,
            history=tuple(self._history),
            archive=tuple(self._archive),
        )

    def _unbred(self) -> Floats:
        if self._waiting:
            return self._waiting.popleft()
        self._drawn += 1
        return self.settings.space.draw(self._random)

    def _push(self, x: Floats, f: Floats, violation: float) -> None:
        if self._seen is not None:
            self._seen.add(x.tobytes())
        if not self.objectives:
            return
        newcomer, self.offspring = self._pushes, f
        self.evicted = evicted = self.selector.push(f, violation)
        self._pushes = newcomer + 1
        if evicted != newcomer:
            slot = len(self._slots) if evicted is None else self._slots.pop(evicted)
            self._slots[newcomer] = slot
            self._breeder.replace(slot, x)
            self._full = len(self._slots) == self.settings.size

    def _following_snapshot(self) -> int:
        if not self._history:
            return self.settings.size
        return self._history[-1].evaluations + self._history[0].evaluations

    def _snapshot(self) -> Snapshot:
        population = self.population
        return Snapshot(self.evaluations, population.f[population.feasible])

    def _tabulate_recent(self) -> None:
        variables = self.settings.space.variables if self.settings.archive else 0
        table, self._recent = tabulate(self._recent, variables, self.objectives), []
        self._failures += int(table.failed.sum()) if self.objectives else len(table)
        if self.settings.archive and len(table):
            self._archive.append(table)
