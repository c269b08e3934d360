"""`select` and `Selector` follow SMS-EMOA's rule.

Rounding can part two correct runs, so each eviction is judged on the kernel's own population.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from hvcompile import oracle
from hvcompile.oracle import Floats
from hvcompile.verify.properties.truth import ROUNDING, is_uncapped, require
from hvcompile.verify.targets import Target
from hvcompile.verify.trial import Trial


def select(target: Target, trial: Trial) -> None:
    n = len(trial.points)
    result = target.kernel.select(
        trial.points, trial.keep, trial.ref, violation=trial.violation, details=True, **trial.options
    )
    survivors = [int(row) for row in result.survivors]
    require(
        survivors == sorted(set(survivors) & set(range(n))) and len(survivors) == min(trial.keep, n),
        f"select gave {survivors}, which is not {min(trial.keep, n)} ascending rows",
    )
    if n <= trial.keep:
        return
    if target.can_be_exact:
        require(result.proven or not _must_prove(trial), "select is not proven, though nothing caps it")
        _check_reference(trial, result.ref, slack=1.0)
    proven = target.can_be_exact and result.proven
    require(
        _can_reach(target, trial, survivors, result.ref, proven),
        f"select kept {survivors}, which no order of allowed evictions leaves",
    )


def selector(target: Target, trial: Trial) -> None:
    steady = target.kernel.Selector(trial.keep, trial.points.shape[1], trial.ref, **trial.options)
    rows: list[int] = []
    was_exact = True
    for row, point in enumerate(trial.points):
        evicted = steady.push(point, 0.0 if trial.violation is None else trial.violation[row])
        rows.append(row)
        if len(rows) <= trial.keep:
            require(evicted is None, f"Selector evicted {evicted} at push {row}, with room to spare")
        else:
            proven = target.can_be_exact and steady.exact
            if target.can_be_exact:
                require(proven or not _must_prove(trial), "Selector is not exact, though nothing caps it")
                require(was_exact or not proven, "Selector.exact became true again")
                if _needs_reference(trial.take(rows)):
                    _check_reference(trial.take(rows), steady.ref, slack=2.0)
            allowed = _allowed(target, trial, rows, steady.ref, proven, _precedence(trial.take(rows)))
            require(evicted in allowed, f"Selector evicted {evicted} from {rows}; the rule allows {allowed}")
            rows.remove(evicted)
            was_exact = proven
        if len(rows) == trial.keep or row == len(trial.points) - 1:
            _check_members(steady, rows, trial.take(rows))


def ties(target: Target, trial: Trial) -> None:
    """Where arithmetic is exact there is one right answer: among equals, the last goes."""
    points, ref = trial.minimised(trial.points), trial.minimised(trial.ref)
    if target.having("least_contributor"):
        parts = oracle.rational_contributions(points, ref)
        last = max(row for row, part in enumerate(parts) if part == min(parts))
        least = target.kernel.least_contributor(trial.points, trial.ref, **trial.options)
        require(least == last, f"least_contributor gave row {least}, and the last of the least is {last}")

    if target.having("select"):
        rows, order = list(range(len(points))), _precedence(trial)
        while len(rows) > trial.keep:
            del rows[oracle.evict(points[rows], ref, order=order[rows])]
        kept = target.kernel.select(trial.points, trial.keep, trial.ref, **trial.options).tolist()
        require(kept == rows, f"select kept {kept}, and the rule keeps {rows}")

    if target.having("selector"):
        steady, rows = target.kernel.Selector(trial.keep, len(ref), trial.ref, **trial.options), []
        for row, point in enumerate(trial.points):
            rows.append(row)
            expected = rows.pop(oracle.evict(points[rows], ref)) if len(rows) > trial.keep else None
            evicted = steady.push(point)
            require(evicted == expected, f"Selector evicted {evicted} at push {row}, not {expected}")


def _must_prove(trial: Trial) -> bool:
    """Whether nothing caps the work, and the volumes to compare all fit within the range of a double."""
    origin = np.zeros(trial.points.shape[1])
    for column in np.vstack([trial.points, origin, origin if trial.ref is None else trial.ref]).T:
        gaps = np.diff(np.unique(column[np.isfinite(column)]))
        if len(gaps) and np.log10(gaps.sum()) - np.log10(gaps.min()) > 250 / trial.points.shape[1]:
            return False
    return is_uncapped(trial, selecting=True)


def _ranks(trial: Trial) -> oracle.Indices:
    return oracle.ranks(trial.minimised(trial.points), trial.violation)


def _precedence(trial: Trial) -> Floats:
    ref = None if trial.ref is None else trial.minimised(trial.ref)
    return oracle.precedence(trial.minimised(trial.points), ref, trial.keep, trial.violation)


def _is_feasible(trial: Trial) -> bool:
    return bool(np.isfinite(trial.points).all() and (trial.violation is None or (trial.violation <= 0).all()))


def _needs_reference(trial: Trial) -> bool:
    ranks = _ranks(trial)
    return _is_feasible(trial) and len(ranks[ranks == ranks.max()]) > 1


def _allowed(
    target: Target, trial: Trial, rows: list[int], ref: Floats | None, proven: bool, order: Floats
) -> list[int]:
    """Which of `rows` may go next. Their precedence is `order`.

    A cover kernel's unproven choice may be any member of the worst front that has the highest.
    """
    population = trial.take(rows)
    if not proven and _is_feasible(population):
        ranks = _ranks(population)
        positions = np.flatnonzero(ranks == ranks.max())
        if target.oracle:
            positions = positions[
                target.oracle.evictable(target, trial.minimised(population.points[positions]))
            ]
        else:
            positions = positions[order[positions] == order[positions].max()]
    else:
        points, corner = trial.minimised(population.points), None if ref is None else trial.minimised(ref)
        positions = oracle.evictable(points, corner, population.violation, trial.tolerance, order)
    return [rows[position] for position in positions]


def _can_reach(target: Target, trial: Trial, survivors: list[int], ref: Floats | None, proven: bool) -> bool:
    """Whether some order of allowed evictions leaves these survivors.

    A search through the orders, which branches only at near ties. It gives the kernel the benefit of the
    doubt if those are so many that it cannot finish.
    """
    stack = [tuple(range(len(trial.points)))]
    seen: set[tuple[int, ...]] = set()
    order = _precedence(trial)
    while stack and len(seen) < 3 * len(trial.points):
        rows = stack.pop()
        if len(rows) == len(survivors):
            return True
        if rows not in seen:
            seen.add(rows)
            allowed = _allowed(target, trial, list(rows), ref, proven, order[list(rows)])
            gone = [row for row in allowed if row not in survivors]
            stack += [tuple(other for other in rows if other != row) for row in gone]
    return bool(stack)


def _check_reference(trial: Trial, used: Floats | None, slack: float) -> None:
    """The reference is the given one, or has margins within a factor of `slack` of the rule's."""
    if trial.ref is not None:
        require(np.all(used == trial.ref), f"selection reports the reference {used}, not the given one")
        return
    points = trial.minimised(trial.points)
    feasible = [row for row in range(len(points)) if _is_feasible(trial.take([row]))]
    if len(feasible) <= trial.keep:
        return
    require(used is not None, "selection reports no reference")
    expected = np.asarray(oracle.selection_reference(points[feasible], trial.keep))
    nadir = points[feasible].max(axis=0)
    margin, wanted = trial.minimised(used) - nadir, expected - nadir
    rounding = ROUNDING * wanted + 4 * np.spacing(np.abs(nadir))
    require(
        np.all((margin > 0) & (wanted / slack - rounding <= margin) & (margin <= wanted * slack + rounding)),
        f"selection set the reference {used}, and the rule gives {trial.minimised(expected)}",
    )


def _check_members(steady: Any, rows: list[int], members: Trial) -> None:
    require(list(steady.ids) == rows, f"Selector.ids is {steady.ids}, not {rows}")
    same = np.array_equal(steady.points, members.points, equal_nan=True)
    require(same, "Selector.points differs from what was pushed")
    ranks = _ranks(members)
    require(np.array_equal(steady.ranks, ranks), f"Selector.ranks of {rows} is {steady.ranks}, not {ranks}")
