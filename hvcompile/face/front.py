"""A set of points that changes."""

from __future__ import annotations

import threading
from typing import Any, Literal, overload

import numpy as np
from numpy.typing import ArrayLike

from hvcompile.face.calls import reference_used
from hvcompile.face.checks import Budget, Flags, Vector, as_call, as_points, as_vector, refuse_count
from hvcompile.face.engine import MAX_POINTS
from hvcompile.face.labels import Labels
from hvcompile.face.lookup import find_backend
from hvcompile.face.results import Choice, Estimate, Floats, Integers
from hvcompile.face.saving import add_snapshot, resume_snapshot, save_settings, saved_settings

_FRONT_FIELDS = ("ids", "points", "next_id")


class Front:
    """A set of points that remembers what it has worked out, so that a change costs less than a fresh call.

    Every point counts, dominated or not. The first rows have ids 0, 1, 2 and so on, later points continue
    the count, and no id is used twice. The arguments are those of `hypervolume`. Threads may share a front.
    """

    def __init__(
        self,
        points: ArrayLike,
        ref: Vector | None = None,
        *,
        model: Any = "default",
        maximize: Flags = False,
        tolerance: float = 0.0,
        budget: Budget = "auto",
        threads: int = 1,
    ) -> None:
        self._backend = find_backend(model)
        self._labels = Labels()
        self._engine, rows, corner, self._options = as_call(
            self._backend, points, ref, maximize, tolerance, budget, threads, labels=self._labels
        )
        self.objectives: int = rows.shape[1]
        self._ref = None if corner is None else corner.copy()
        self._state = self._engine.front(self.objectives, self._ref, self._options)
        self._lock = threading.RLock()
        self._slots: dict[int, int] = {}  # by id, in the order of adding
        self._ids: dict[int, int] = {}  # by slot
        self._next_id = 0
        self.add_many(rows)

    def add(self, point: Vector) -> int:
        """Adds a point and returns its id."""
        return self._add(as_vector(self._labels.vector(point, "point"), "point", self.objectives)[None]).start

    def add_many(self, points: ArrayLike) -> Integers:
        """Adds all the rows, or none if one is bad, and returns their ids."""
        ids = self._add(as_points(self._labels.table(points, "points"), self.objectives))
        return np.arange(ids.start, ids.stop, dtype=np.int64)

    def _add(self, rows: Floats) -> range:
        with self._lock:
            if len(self._slots) + len(rows) > MAX_POINTS:
                refuse_count(len(self._slots) + len(rows))
            ids = range(self._next_id, self._next_id + len(rows))
            try:
                slots = self._state.add(rows)
                self._slots.update(zip(ids, slots, strict=True))
                self._ids.update(zip(slots, ids, strict=True))
            except KeyboardInterrupt:  # It may have come after the engine had finished.
                self._match_slots([*(old for old in self._slots if old < ids.start), *ids])
                raise
            self._next_id = ids.stop
            return ids

    def remove(self, id: int) -> None:
        """Removes the point with this id."""
        with self._lock:
            if id not in self._slots:
                raise ValueError(f"the front holds no point with id {id}")
            slot = self._slots[id]
            try:
                self._state.remove(slot)
                del self._slots[id], self._ids[slot]
            except KeyboardInterrupt:
                held = slot in self._state.members()[0]
                self._match_slots([old for old in self._slots if held or old != id])
                raise

    def _match_slots(self, ids: list[int]) -> None:
        """Gives these ids, as far as they are needed, to the engine's members."""
        self._slots = dict(zip(ids, self._state.members()[0], strict=False))
        self._ids = {slot: number for number, slot in self._slots.items()}
        self._next_id = max(self._next_id, max(self._slots, default=-1) + 1)

    def __len__(self) -> int:
        return len(self._slots)

    @property
    def ids(self) -> Integers:
        """The members' ids, ascending. `points` and `contributions()` are in this order."""
        with self._lock:
            return np.fromiter(self._slots, np.int64, len(self._slots))

    @property
    def points(self) -> Floats:
        """A copy of the members."""
        with self._lock:
            return self._state.members()[1]

    def hypervolume(self) -> Estimate[float]:
        """The volume that the members dominate."""
        with self._lock:
            return Estimate(*self._state.hypervolume())

    def contributions(self) -> Estimate[Floats]:
        """What the hypervolume loses without each member."""
        with self._lock:
            return Estimate(*self._state.contributions())

    @overload
    def least_contributor(self, *, details: Literal[False] = False) -> int: ...
    @overload
    def least_contributor(self, *, details: Literal[True]) -> Choice: ...
    def least_contributor(self, *, details: bool = False) -> int | Choice:
        """The id of the member that contributes least, or with `details` a `Choice` that holds it."""
        with self._lock:
            slot, proven = self._state.least_contributor()
            if details:
                return Choice(self._ids[slot], proven, reference_used(self.points, self._ref, self._options))
            return self._ids[slot]

    def __getstate__(self) -> dict[str, Any]:
        with self._lock:
            state = save_settings(self.objectives, self._ref, self._options)
            state["labels"] = np.array(self._labels.names, str)
            state.update(model=self._backend, ids=self.ids, points=self.points, next_id=self._next_id)
            add_snapshot(state, _FRONT_FIELDS, self._engine, self._state)
            return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        settings = saved_settings(state, *_FRONT_FIELDS)
        Front.__init__(self, state["points"][:0], model=state["model"], **settings)
        self._labels = Labels(state.get("labels", ()))
        if not resume_snapshot(state, _FRONT_FIELDS, self._engine, self._state):
            self._state.add(as_points(state["points"]))
        self._next_id = state["next_id"]
        self._match_slots(state["ids"].tolist())

    def __repr__(self) -> str:
        return f"<Front of {len(self)} points in {self.objectives} objectives>"
