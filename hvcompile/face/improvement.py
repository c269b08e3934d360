"""What further points would add to a set."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from hvcompile.face.checks import Budget, Flags, Vector, as_call, as_rows
from hvcompile.face.engine import Engine, Options
from hvcompile.face.labels import Labels
from hvcompile.face.lookup import find_backend
from hvcompile.face.progress import progress_bar
from hvcompile.face.results import Estimate, Floats


def improvement(
    points: ArrayLike,
    candidates: ArrayLike,
    ref: Vector,
    *,
    model: Any = "default",
    maximize: Flags = False,
    tolerance: float = 0.0,
    budget: Budget = "auto",
    threads: int = 1,
    progress: bool = False,
) -> Estimate[Floats]:
    """What each row of `candidates` alone would add to the hypervolume of the points.

    The candidates share the budget. The other arguments are those of `hypervolume`.
    """
    settings = maximize, tolerance, budget, threads
    engine, rows, corner, options, (others,) = as_candidates_call(
        "improvement", model, points, ref, settings, candidates=candidates
    )
    with progress_bar("improvement", progress):
        return Estimate(*engine.improvement(rows, others, corner, options))


def hypervolume_history(
    points: ArrayLike,
    ref: Vector,
    *,
    model: Any = "default",
    maximize: Flags = False,
    tolerance: float = 0.0,
    budget: Budget = "auto",
    threads: int = 1,
    progress: bool = False,
) -> Estimate[Floats]:
    """The hypervolume of the first row, of the first two, and so on. It never falls.

    The rows share the budget. The other arguments are those of `hypervolume`.
    """
    check_takes_reference("hypervolume_history", model)
    engine, rows, corner, options = as_call(model, points, ref, maximize, tolerance, budget, threads)
    assert corner is not None
    with progress_bar("history", progress):
        return Estimate(*engine.hypervolume_history(rows, corner, options))


def check_takes_reference(what: str, model: Any) -> None:
    """Refuses a model that measures each set against its own reference, so that sets cannot be compared."""
    backend = find_backend(model)
    if not backend.takes_reference:
        raise ValueError(
            f"{what} needs a model that takes any ref, such as the default; {backend.name} does not"
        )


def as_candidates_call(
    what: str, model: Any, points: Any, ref: Any, settings: tuple[Any, Any, Any, Any], **tables: Any
) -> tuple[Engine, Floats, Floats, Options, list[Floats]]:
    """As `as_call`, for a call that also takes tables with a row for each candidate."""
    check_takes_reference(what, model)
    labels = Labels()
    points = labels.table(points, "points")
    tables = {name: labels.table(table, name) for name, table in tables.items()}
    if isinstance(points, list | tuple) and not points:  # The candidates then give the number of objectives.
        name, table = next(iter(tables.items()))
        points = np.empty((0, as_rows(table, name).shape[1]))
    engine, rows, corner, options = as_call(model, points, ref, *settings, labels=labels)
    assert corner is not None
    checked = [as_rows(table, name, len(corner)) for name, table in tables.items()]
    return engine, rows, corner, options, checked
