"""What a back end provides.

The face has checked shapes and options by the time it calls an engine, and arrays are C-ordered doubles in
the user's direction. The engine checks the values, since C can do so for nothing, and raises the errors that
`checks` words.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from hvcompile.face.results import Floats, Integers

MAX_OBJECTIVES = 32
MAX_POINTS = 10_000_000
AUTO_BUDGET = 0.0
NO_BUDGET = -1.0
FAST_BUDGET = -2.0
NAMED_BUDGETS = {"auto": AUTO_BUDGET, "fast": FAST_BUDGET, None: NO_BUDGET}
STATE_FORMAT = 1
AXIS_POINTS_FROM = 6  # objectives, from which selection with its own reference spares the axis points
AXIS_GAP = 0.05  # It spares none on an axis whose inner half has a point within this many ranges.
REFERENCE_SLACK = 2  # a selector moves its own reference when a margin is out by this factor
MOST_DIVISIONS = 10  # selection's own margin is at least 1 / this of each range
MARGIN = 0.1  # the usual reference lies beyond the nadir by this share of each range


class Options(NamedTuple):
    """The keyword options, as C takes them. `maximize` has a byte per objective, or none if all are zero."""

    maximize: bytes = b""
    tolerance: float = 0.0
    budget: float = AUTO_BUDGET
    threads: int = 1


class Roster(NamedTuple):
    """All that defines a selector's population, on any back end."""

    ids: Integers
    points: Floats
    violations: Floats
    ref: Floats | None
    pushes: int
    exact: bool


class Snapshots(Protocol):
    """State with its caches, which only an engine of the same `identity` can read back."""

    def snapshot(self) -> bytes: ...
    def resume(self, snapshot: bytes) -> None: ...


class FrontState(Snapshots, Protocol):
    """A changing set whose points are known by slot, and listed in the order of their adding."""

    def add(self, points: Floats) -> list[int]: ...
    def remove(self, slot: int) -> None: ...
    def members(self) -> tuple[list[int], Floats]: ...
    def hypervolume(self) -> tuple[float, float, float, bool]: ...
    def contributions(self) -> tuple[Floats, Floats, Floats, bool]: ...
    def least_contributor(self) -> tuple[int, bool]: ...


class SelectorState(Snapshots, Protocol):
    """A population. `push` returns the id that left, or -1."""

    def push(self, point: Floats, violation: float) -> int: ...
    def push_many(self, points: Floats, violations: Floats) -> Integers: ...
    def roster(self) -> Roster: ...
    def ranks(self) -> Integers: ...
    def restore(self, roster: Roster) -> None: ...


class Engine(Protocol):
    """One model on one back end, for one number of objectives."""

    identity: str

    def hypervolume(
        self, points: Floats, ref: Floats | None, options: Options
    ) -> tuple[float, float, float, bool]: ...

    def contributions(
        self, points: Floats, ref: Floats | None, options: Options
    ) -> tuple[Floats, Floats, Floats, bool]: ...

    def least_contributor(self, points: Floats, ref: Floats | None, options: Options) -> tuple[int, bool]: ...

    def select(
        self, points: Floats, ref: Floats | None, violation: Floats | None, keep: int, options: Options
    ) -> tuple[Integers, bool, Floats]: ...

    # Only a model that takes the caller's reference has these.
    def improvement(
        self, points: Floats, candidates: Floats, ref: Floats, options: Options
    ) -> tuple[Floats, Floats, Floats, bool]: ...

    def hypervolume_history(
        self, points: Floats, ref: Floats, options: Options
    ) -> tuple[Floats, Floats, Floats, bool]: ...

    def uncovered_volumes(
        self, ranks: NDArray[np.uint32], levels: Floats, logarithms: bool, gradient: bool, options: Options
    ) -> tuple[Floats, Floats] | None:
        """As in the C header, with levels of shape (k, n + 2, m). None if the boxes exceed the budget."""

    def predict(self, features: Floats) -> Floats: ...
    def front(self, k: int, ref: Floats | None, options: Options) -> FrontState: ...
    def selector(self, size: int, k: int, ref: Floats | None, options: Options) -> SelectorState: ...


class Backend:
    """A model's description and its engines, each made on first use."""

    def __init__(
        self,
        name: str,
        kind: str,
        objectives: int | None,
        feature_names: tuple[str, ...],
        make_engine: Callable[[int], Engine],
        takes_reference: bool,
        can_be_exact: bool,
    ) -> None:
        self.name = name
        self.kind = kind
        self.objectives = objectives
        self.feature_names = feature_names
        self.takes_reference = takes_reference  # or it measures only against the points' own
        self.can_be_exact = can_be_exact
        self._make_engine = make_engine
        self.engines: dict[int, Engine] = {}

    def engine(self, k: int) -> Engine:
        """The engine for `k` objectives."""
        try:
            return self.engines[k]
        except KeyError:
            pass
        if self.objectives not in (None, k):
            raise ValueError(f"{self.name} was built for {self.objectives} objectives, not {k}")
        return self.engines.setdefault(k, self._make_engine(k))
