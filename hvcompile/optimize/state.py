"""What defines a run, and what it takes to go on with one."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from hvcompile.face.kernel import Kernel
from hvcompile.face.labels import Labels
from hvcompile.face.results import Floats
from hvcompile.optimize.results import Snapshot, Solutions
from hvcompile.optimize.space import Space
from hvcompile.optimize.variation import Variation

Entry = tuple[Floats, Floats, float]  # an evaluation: the design, its objectives and its violation


@dataclass(frozen=True, eq=False)
class Settings:
    """The checked arguments that shape a run."""

    space: Space
    size: int
    seed: int
    variation: Variation
    archive: bool
    kernel: Kernel
    labels: Labels  # the order of labelled objectives
    selection: dict[str, Any]  # the keyword options of `Selector`
    evaluation: dict[str, Any]  # what is evaluated and how, as far as a resumed run must match it


@dataclass(frozen=True, eq=False)
class State:
    """A run at one moment. Only `log` ever changes, and by one whole entry at a time."""

    parents: Floats  # the members' designs, in the slots from which the breeder picks
    waiting: Floats  # starting designs that have not been asked for yet
    pending: Floats  # designs that have been asked for and not told
    seen: tuple[bytes, ...] = ()  # with integers, every design that is not to be proposed again
    ids: list[int] = field(default_factory=list)  # the members' ids by slot
    selector: dict[str, Any] | None = None  # None until the number of objectives is known
    given: Solutions | None = None  # starting members that came with their values, until they have entered
    drawn: int = 0  # random designs so far
    cursor: int = 0  # children so far
    evaluations: int = 0
    failures: int = 0
    history: tuple[Snapshot, ...] = ()
    archive: tuple[Solutions, ...] = ()
    log: dict[int, Entry] = field(default_factory=dict)  # later evaluations by their number; see loop.py


def tabulate(entries: list[Entry], variables: int, objectives: int) -> Solutions:
    """Entries as a table, in which a failure that had no objectives is a row of NaN.

    With `variables` at 0 the designs are left out.
    """
    failed, n = np.full(objectives, np.nan), len(entries)
    return Solutions(
        np.array([entry[0] for entry in entries] if variables else []).reshape(n, variables),
        np.array([entry[1] if len(entry[1]) else failed for entry in entries]).reshape(n, objectives),
        np.array([entry[2] for entry in entries], np.float64),
    )
