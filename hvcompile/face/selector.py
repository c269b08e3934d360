"""The steady-state SMS-EMOA step."""

from __future__ import annotations

import threading
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from hvcompile.face.checks import (
    DOUBLE,
    Budget,
    Flags,
    Vector,
    as_count,
    as_options,
    as_points,
    as_reference,
    as_vector,
    as_violations,
    check_reference,
)
from hvcompile.face.engine import MAX_OBJECTIVES, MAX_POINTS, Roster
from hvcompile.face.labels import Labels
from hvcompile.face.lookup import find_backend
from hvcompile.face.results import Floats, Integers, Members
from hvcompile.face.saving import add_snapshot, resume_snapshot, save_settings, saved_settings

_SELECTOR_FIELDS = ("size", *Roster._fields)


class Selector:
    """A population of at most `size` points, which evicts one by the rule of `select` when it overflows.

    Ids count pushes from 0. With no `ref` it keeps its own, beyond the population's nadir. The other
    arguments are those of `select`. Threads may share a selector.

    The first labelled argument (`ref`, `maximize`, or else a pushed point) sets the order of the objectives,
    and later ones are matched with it.
    """

    def __init__(
        self,
        size: int,
        objectives: int,
        ref: Vector | None = None,
        *,
        model: Any = "default",
        maximize: Flags = False,
        tolerance: float = 0.0,
        budget: Budget = "auto",
        threads: int = 1,
    ) -> None:
        self.size = as_count(size, "size", 1, MAX_POINTS - 1)
        self.objectives = k = as_count(objectives, "objectives", 1, MAX_OBJECTIVES)
        self._shape = (k,)
        self._labels = Labels()
        ref, maximize = self._labels.vector(ref, "ref"), self._labels.vector(maximize, "maximize")
        self._given_ref = None if ref is None else as_reference(ref, k).copy()
        self._options = as_options(k, maximize, tolerance, budget, threads)
        self._backend = find_backend(model)
        self._engine = self._backend.engine(k)
        self._state = self._engine.selector(self.size, k, self._given_ref, self._options)
        self._lock = threading.RLock()

    def push(self, point: Vector, violation: float = 0.0) -> int | None:
        """Adds a point. Returns the id that left, which may be its own, or None while there is room."""
        if type(point) is not np.ndarray or point.dtype is not DOUBLE or point.shape != self._shape:
            point = as_vector(self._labels.vector(point, "point"), "point", self.objectives)
        if not isinstance(violation, float):
            violation = float(as_vector(violation, "violation", 1, "point")[0])
        with self._lock:
            evicted = self._state.push(point, violation)
        return None if evicted < 0 else evicted

    def push_many(self, points: ArrayLike, violation: ArrayLike | None = None) -> Integers:
        """Pushes the rows in order. Returns the id that each evicted, or -1 where there was room."""
        rows = as_points(self._labels.table(points, "points"), self.objectives)
        n = len(rows)
        excess = np.zeros(n) if violation is None else as_violations(violation, points, n)
        with self._lock:
            return self._state.push_many(rows, excess)

    def _roster(self) -> Roster:
        with self._lock:
            return self._state.roster()

    def members(self) -> Members:
        """Ids, points, violations and ranks, all as of one moment."""
        with self._lock:
            roster = self._state.roster()
            return Members(roster.ids, roster.points, roster.violations, self._state.ranks())

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def ids(self) -> Integers:
        """The members' ids, ascending. The other arrays are in this order."""
        return self._roster().ids

    @property
    def points(self) -> Floats:
        """A copy of the members."""
        return self._roster().points

    @property
    def violations(self) -> Floats:
        """The members' constraint violations."""
        return self._roster().violations

    @property
    def ranks(self) -> Integers:
        """Fronts from 0; then infeasible points, one rank to each distinct violation; then failed ones."""
        with self._lock:
            return self._state.ranks()

    @property
    def ref(self) -> Floats | None:
        """The reference point in use; None until a selector that keeps its own has needed one."""
        return self._roster().ref

    @property
    def exact(self) -> bool:
        """Whether every eviction so far was proven."""
        return self._roster().exact

    @property
    def pushes(self) -> int:
        """How many points have been pushed, which is also the next id."""
        return self._roster().pushes

    def state(self) -> dict[str, Any]:
        """Everything but the model, as arrays, numbers and text that `np.savez` can store."""
        with self._lock:
            roster = self._state.roster()
            state = save_settings(self.objectives, self._given_ref, self._options)
            state.update(
                roster._asdict(), size=self.size, ref=np.empty(0) if roster.ref is None else roster.ref
            )
            state["labels"] = np.array(self._labels.names, str)
            add_snapshot(state, _SELECTOR_FIELDS, self._engine, self._state)
            return state

    @classmethod
    def from_state(cls, state: Mapping[str, Any], *, model: Any = "default") -> Selector:
        """The selector that `state()` described, in any later version and on either back end.

        On the kernel that saved it, it goes on bit for bit as the original would have.
        """
        selector = cls.__new__(cls)
        selector.__setstate__({**state, "model": model})
        return selector

    def __getstate__(self) -> dict[str, Any]:
        return {**self.state(), "model": self._backend}

    def __setstate__(self, state: Mapping[str, Any]) -> None:
        settings = saved_settings(state, *_SELECTOR_FIELDS)
        Selector.__init__(
            self, int(state["size"]), int(state["objectives"]), model=state["model"], **settings
        )
        self._labels = Labels(state.get("labels", ()))
        if not resume_snapshot(state, _SELECTOR_FIELDS, self._engine, self._state):
            self._state.restore(self._saved_roster(state))

    def _saved_roster(self, state: Mapping[str, Any]) -> Roster:
        points = as_points(state["points"], self.objectives)
        ids, pushes = np.array(state["ids"], np.int64), int(state["pushes"])
        in_order = ids.shape == (len(points),) and (np.diff(ids, prepend=-1, append=pushes) > 0).all()
        if not in_order or len(ids) > self.size:
            raise ValueError("this state is damaged: its ids do not fit its points, size and count of pushes")
        violations = as_vector(state["violations"], "violations", len(ids), "points")
        ref = as_reference(state["ref"], self.objectives) if len(state["ref"]) else self._given_ref
        check_reference(ref)
        return Roster(ids, points, violations, ref, pushes, bool(state["exact"]))

    def __repr__(self) -> str:
        return f"<Selector of {len(self)}/{self.size} points in {self.objectives} objectives>"
