"""One call, one answer."""

from __future__ import annotations

import functools
import math
from typing import Any, Literal, overload

import numpy as np
from numpy.typing import ArrayLike

from hvcompile.face.checks import (
    Budget,
    Flags,
    Vector,
    as_call,
    as_count,
    as_options,
    as_points,
    as_violations,
    check_points,
    check_reference,
    match_labels,
    signs_of,
)
from hvcompile.face.dominance import front_ranks
from hvcompile.face.engine import MARGIN, MOST_DIVISIONS, Engine, Options
from hvcompile.face.greedy import select_greedily
from hvcompile.face.improvement import check_takes_reference
from hvcompile.face.labels import LabelledPoint, Labels
from hvcompile.face.progress import with_progress
from hvcompile.face.results import Choice, Estimate, Floats, Integers, Selection


def hypervolume(
    points: ArrayLike,
    ref: Vector | None = None,
    *,
    model: Any = "default",
    maximize: Flags = False,
    tolerance: float = 0.0,
    budget: Budget = "auto",
    threads: int = 1,
    progress: bool = False,
) -> Estimate[float]:
    """The volume that the points dominate, up to `ref`.

    Args:
        points: One row per point. Rows that do not strictly dominate `ref` add nothing.
        ref: The reference point, in the points' own units and direction. Optional for a moments model.
            A Series or a dict, here or as `maximize`, is matched with a DataFrame's columns by label.
        model: A bundled name, a path, a model or a kernel. A generated file has only its own.
        maximize: One flag, or one per objective.
        tolerance: Stop once the bounds prove this relative error.
        budget: A cap on work, past which the model's estimate comes back with its bounds. "auto" is exact
            wherever that is cheap, and None lifts the cap.
        threads: How many the C back end may use. The result does not depend on it.
        progress: Show a bar on standard error once the call has taken a second.
    """
    engine, rows, corner, options = as_call(model, points, ref, maximize, tolerance, budget, threads)
    measure = with_progress(engine.hypervolume, "hypervolume") if progress else engine.hypervolume
    value, lower, upper, exact = measure(rows, corner, options)
    return Estimate(value, lower, upper, exact)


def contributions(
    points: ArrayLike,
    ref: Vector | None = None,
    *,
    model: Any = "default",
    maximize: Flags = False,
    tolerance: float = 0.0,
    budget: Budget = "auto",
    threads: int = 1,
    progress: bool = False,
) -> Estimate[Floats]:
    """What the hypervolume loses without each row. The arguments are those of `hypervolume`."""
    engine, rows, corner, options = as_call(model, points, ref, maximize, tolerance, budget, threads)
    measure = with_progress(engine.contributions, "contributions") if progress else engine.contributions
    value, lower, upper, exact = measure(rows, corner, options)
    return Estimate(value, lower, upper, exact)


@overload
def least_contributor(
    points: ArrayLike, ref: Vector | None = None, *, details: Literal[False] = False, **options: Any
) -> int: ...
@overload
def least_contributor(
    points: ArrayLike, ref: Vector | None = None, *, details: Literal[True], **options: Any
) -> Choice: ...
def least_contributor(  # type: ignore[misc]
    points: ArrayLike,
    ref: Vector | None = None,
    *,
    model: Any = "default",
    maximize: Flags = False,
    tolerance: float = 0.0,
    budget: Budget = "auto",
    threads: int = 1,
    progress: bool = False,
    details: bool = False,
) -> int | Choice:
    """The row that contributes least, or with `details` a `Choice`.

    It contributes at most `1 + tolerance` times the least. The other arguments are those of `hypervolume`.
    """
    engine, rows, corner, options = as_call(model, points, ref, maximize, tolerance, budget, threads)
    measure = (
        with_progress(engine.least_contributor, "least contributor") if progress else engine.least_contributor
    )
    index, proven = measure(rows, corner, options)
    return Choice(index, proven, reference_used(rows, corner, options)) if details else index


@overload
def select(
    points: ArrayLike,
    keep: int,
    ref: Vector | None = None,
    violation: ArrayLike | None = None,
    *,
    details: Literal[False] = False,
    **options: Any,
) -> Integers: ...
@overload
def select(
    points: ArrayLike,
    keep: int,
    ref: Vector | None = None,
    violation: ArrayLike | None = None,
    *,
    details: Literal[True],
    **options: Any,
) -> Selection: ...
def select(  # type: ignore[misc]
    points: ArrayLike,
    keep: int,
    ref: Vector | None = None,
    violation: ArrayLike | None = None,
    *,
    method: Literal["sms", "greedy", "swap"] = "sms",
    model: Any = "default",
    maximize: Flags = False,
    tolerance: float = 0.0,
    budget: Budget = "auto",
    threads: int = 1,
    progress: bool = False,
    details: bool = False,
) -> Integers | Selection:
    """The ascending row numbers of `keep` survivors, or with `details` a `Selection`.

    Rows with a NaN or an infinity go first, then those with the largest `violation` above zero, then the
    worst fronts. `method` thins the front that only partly fits:

    - "sms" evicts the least contributor, one at a time, as SMS-EMOA does.
    - "greedy" starts from nothing and adds the point that adds most, one at a time.
    - "swap" then improves that set by exchanges. It is the best choice for few points out of many.

    With no `ref`, one is set beyond the nadir. The budget is for each eviction or addition. The other
    arguments are those of `hypervolume`.
    """
    if method != "sms":
        if method not in ("greedy", "swap"):
            raise ValueError(f'method must be "sms", "greedy" or "swap", not {method!r:.40}')
        check_takes_reference(f'method="{method}"', model)
    engine, rows, corner, options = as_call(model, points, ref, maximize, tolerance, budget, threads, True)
    n = len(rows)
    keep = min(as_count(keep, "keep", 0), n)
    excess = None if violation is None else as_violations(violation, points, n)
    choose = (
        engine.select
        if method == "sms"
        else functools.partial(_select_by_inclusion, engine, method == "swap")
    )
    chosen = (with_progress(choose, "select") if progress else choose)(rows, corner, excess, keep, options)
    return Selection(*chosen) if details else chosen[0]


def _select_by_inclusion(
    engine: Engine,
    swap: bool,
    rows: Floats,
    ref: Floats | None,
    excess: Floats | None,
    keep: int,
    options: Options,
) -> tuple[Integers, bool, Floats]:
    """Takes the place of `Engine.select`."""
    check_reference(ref)
    feasible = np.flatnonzero(np.isfinite(rows).all(axis=1) & (True if excess is None else excess <= 0))
    if not 0 < keep < len(feasible):  # The hypervolume has no say.
        return engine.select(rows, ref, excess, keep, options)
    signs = signs_of(options, rows.shape[1])
    rows = rows.take(feasible, axis=0) * signs
    corner = beyond_nadir(rows, margin_share(keep, len(signs))) if ref is None else ref * signs
    chosen, proven = select_greedily(engine, rows, corner, keep, options._replace(maximize=b""), swap)
    return np.sort(feasible[chosen]), proven, corner * signs


def reference_point(*point_sets: ArrayLike, maximize: Flags = False, nondominated: bool = False) -> Floats:
    """One reference point for all the sets: their nadir plus a tenth of each range.

    A range of zero counts as 1, and rows with an infinity on the bad side are left out. With `nondominated`,
    only the joint front of the sets counts. DataFrames are matched by label with the first of them; if their
    orders differ, the result carries labels too, so that it suits each.
    """
    labels, reordered = Labels(), False
    sets: list[Floats] = []
    for number, points in enumerate(point_sets):
        try:
            ordered = labels.table(points, "points")
            reordered |= ordered is not points
            rows = as_points(ordered, sets[0].shape[1] if sets else None)
            if len(rows):
                flags = match_labels(labels, maximize, "maximize")
                options = as_options(rows.shape[1], flags, 0.0, "auto", 1)
                check_points(rows, options)
                sets.append(rows)
        except ValueError as error:
            raise ValueError(f"set {number}: {error}" if len(point_sets) > 1 else str(error)) from None
    joint = np.concatenate(sets) if sets else np.empty((0, 1))
    joint = joint[np.isfinite(joint).all(axis=1)]
    if not len(joint):
        raise ValueError("a reference point needs at least one finite point")
    signs = signs_of(options, joint.shape[1])
    joint *= signs
    if nondominated:
        joint = joint[front_ranks(joint) == 0]
    ref = beyond_nadir(joint, MARGIN) * signs + 0.0
    if not reordered:
        return ref
    labelled = ref.view(LabelledPoint)
    labelled.labels = labels.names
    return labelled


def margin_share(size: int, k: int) -> float:
    """The margin beyond the nadir, as a share of each range, that keeps `size` points evenly spread.

    It is 1/H for the finest simplex lattice of at most that many points (Ishibuchi et al. 2018), and at
    least 0.1.
    """
    divisions = 1
    while divisions < MOST_DIVISIONS and math.comb(divisions + k, k - 1) <= size:
        divisions += 1
    return 1 / divisions


def beyond_nadir(points: Floats, share: float) -> Floats:
    """The nadir of finite minimised points plus a share of each range; NaN if there are none.

    It is finite, and strictly beyond the nadir unless that is the largest double.
    """
    if not len(points):
        return np.full(points.shape[1], np.nan)
    ideal, nadir = points.min(axis=0), points.max(axis=0)
    with np.errstate(all="ignore"):
        span = nadir - ideal
        margin = np.where(
            span == 0, share, np.where(span < np.inf, share * span, share * nadir - share * ideal)
        )
        ref: Floats = np.maximum(nadir + margin, np.nextafter(nadir, np.inf))
    return np.minimum(ref, np.finfo(np.float64).max)


def reference_used(points: Floats, ref: Floats | None, options: Options) -> Floats:
    """A copy of `ref`, or the one that a moments model takes in its absence."""
    signs = signs_of(options, points.shape[1])
    return beyond_nadir(points * signs, MARGIN) * signs if ref is None else ref.copy()
