"""What defines a run, and what it takes to go on with one."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from hvcompile.face.kernel import Kernel
from hvcompile.face.results import Floats
from hvcompile.optimize.horizon import Horizon
from hvcompile.optimize.results import Snapshot, Solutions
from hvcompile.optimize.variation import Variation

Entry = tuple[Floats, Floats, float]  # x, f and the violation


@dataclass(frozen=True, eq=False)
class Settings:
    """The checked arguments that shape a run. `selection` holds the keyword options of `Selector`."""

    lower: Floats
    upper: Floats
    size: int
    batch: int
    seed: int
    variation: Variation
    archive: bool
    kernel: Kernel
    selection: dict[str, Any]


@dataclass(frozen=True, eq=False)
class Anchor:
    """A run as it stood between two batches, with a log of every evaluation since.

    The loop is deterministic, so replaying the log restores any later moment. Only the log ever
    changes, by one whole entry at a time, so an interrupt cannot leave an anchor half written.
    """

    parents: Floats  # the members' variables by slot; before the first push, the first population
    ids: list[int] = field(default_factory=list)  # the members' ids by slot
    selector: dict[str, Any] | None = None  # None before the first push
    given: Solutions | None = None  # first members that came with their values; None after the first push
    horizon: Horizon | None = None
    cursor: int = 0
    evaluations: int = 0
    failures: int = 0
    history: tuple[Snapshot, ...] = ()
    archive: tuple[Solutions, ...] = ()
    log: dict[int, Entry] = field(default_factory=dict)  # by the number of the evaluation, from 0


def tabulate(entries: list[Entry], variables: int, objectives: int) -> Solutions:
    """Entries as a table, in which a failure that had no objectives is a row of NaN."""
    failed, n = np.full(objectives, np.nan), len(entries)
    return Solutions(
        np.array([entry[0] for entry in entries]).reshape(n, variables),
        np.array([entry[1] if len(entry[1]) else failed for entry in entries]).reshape(n, objectives),
        np.array([entry[2] for entry in entries], np.float64),
    )
