"""From the caller's arguments, or a checkpoint, to a run's settings and first state."""

from __future__ import annotations

import secrets
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

import hvcompile as hv
from hvcompile.face.checks import Flags, Vector, as_count, as_options, as_rows, as_vector
from hvcompile.face.labels import Labels
from hvcompile.files import AnyPath
from hvcompile.optimize import checkpoint as checkpoints
from hvcompile.optimize.results import Result, Solutions
from hvcompile.optimize.space import Space, as_space
from hvcompile.optimize.state import Settings, State
from hvcompile.optimize.variation import Variation, as_variation

MOST_MEMBERS = 1_000_000

Initial = ArrayLike | Solutions | Result | None


def start(
    lower: Vector,
    upper: Vector,
    size: int,
    seed: int | None,
    evaluation: dict[str, Any],
    *,
    integers: Flags | None,
    initial: Initial,
    variation: Variation | None,
    archive: bool,
    checkpoint: AnyPath | None,
    resume: bool,
    model: Any,
    **selection: Any,
) -> tuple[Settings, State]:
    """Checks all that can be checked before the first evaluation."""
    saved, state = checkpoints.find(checkpoint, resume)
    if seed is None:
        seed = saved["seed"] if saved else secrets.randbits(32)
    space = as_space(lower, upper, integers, saved.get("variable_labels", ()))
    labels = Labels(saved.get("objective_labels", ()))
    selection |= {name: labels.vector(selection[name], name) for name in ("ref", "maximize")}
    settings = Settings(
        space,
        as_count(size, "size", 2, MOST_MEMBERS),
        as_count(seed, "seed", 0),
        as_variation(variation),
        bool(archive),
        hv.load(model),
        labels,
        selection,
        evaluation,
    )
    options = (selection[name] for name in ("maximize", "tolerance", "budget", "threads"))
    as_options(np.size(selection["maximize"]), *options)
    if checkpoint is not None and saved:
        checkpoints.check_same(checkpoint, saved, settings)
    return settings, state or _first_state(space, initial)


def _first_state(space: Space, initial: Initial) -> State:
    none = np.empty((0, space.variables))
    archive = None
    if isinstance(initial, Result):
        archive, initial = initial.archive, initial.population
    if not isinstance(initial, Solutions):
        return State(none, none if initial is None else space.checked(initial, "initial"), none)
    x, f = space.checked(initial.x, "initial"), as_rows(initial.f, "initial.f").copy()
    if len(f) != len(x):
        raise ValueError(f"initial.f has {len(f)} rows, but initial.x has {len(x)}")
    violation = as_vector(initial.violation, "initial.violation", len(x), "solutions").copy()
    evaluated = archive.x if archive is not None and space.integers.any() else none
    seen = tuple(row.tobytes() for row in evaluated[space.contains(evaluated).all(axis=1)])
    return State(none, none, none, seen, given=Solutions(x, f, violation) if len(x) else None)
