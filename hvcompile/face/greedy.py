"""Choosing few points of many by greedy inclusion (Chen, Ishibuchi and Shang 2020)."""

from __future__ import annotations

import numpy as np

from hvcompile.face.dominance import best_dominator, front_ranks
from hvcompile.face.engine import Engine, Options
from hvcompile.face.gains import Gains
from hvcompile.face.progress import in_steps
from hvcompile.face.results import Floats, Integers
from hvcompile.face.swaps import improve_by_swaps


def select_greedily(
    engine: Engine, rows: Floats, ref: Floats, keep: int, options: Options, swap: bool
) -> tuple[Integers, bool]:
    """The best `keep` of more finite, minimised rows, and whether every choice was proven.

    Whole fronts are kept, and the rest are chosen from the next front alone. A large archive fills the quota
    from its first front, so the fronts are not worked out until that has failed.
    """
    chosen, proven = _choose_from_first_front(engine, rows, ref, keep, options, swap)
    if len(chosen) == keep:
        return chosen, proven
    ranks = front_ranks(rows)
    split = np.partition(ranks, keep)[keep]
    kept, front = (ranks < split).nonzero()[0], (ranks == split).nonzero()[0]
    room = keep - len(kept)
    if split:
        chosen, proven = _choose_from_first_front(engine, rows[front], ref, room, options, swap)
    if len(chosen) < room:  # All that add anything fit, so SMS-EMOA's rule drops only those that do not.
        rows = rows[front]
        useful = np.unique(rows[(rows < ref).all(axis=1)], axis=0)
        proven = len(useful) <= room  # Or else gains have underflowed beside a far reference.
        chosen = engine.select(rows, ref, None, room, options)[0]
    return np.concatenate([kept, front[chosen]]), proven


def _choose_from_first_front(
    engine: Engine, rows: Floats, ref: Floats, keep: int, options: Options, swap: bool
) -> tuple[Integers, bool]:
    """Adds the best row in turn. Gives fewer than `keep` if no more would add anything."""
    columns = np.ascontiguousarray(rows.T)
    rows, ref = _within_range(rows, columns, ref)
    gains, proven = Gains(engine, rows, ref, options), True
    chosen, members = np.empty(keep, np.int64), np.empty((keep, len(ref)))
    for count in in_steps(range(keep)):
        row, certain = gains.best(members[:count])
        if row < 0:
            return chosen[:count], proven
        chosen[count] = better = best_dominator(
            columns, row
        )  # A tie or an estimate may favour a dominated row.
        members[count] = rows[better]
        gains.withdraw(row)
        gains.withdraw(better)
        proven &= certain
    if not swap or not keep:
        return chosen, proven
    useful = gains.upper > 0
    useful[chosen] = True
    pool = useful.nonzero()[0]
    swapped, certain = improve_by_swaps(engine, rows[pool], pool.searchsorted(chosen), ref, options)
    # The search sees only part of the pool. Two rows may give way to the same one, which leaves room.
    final = np.unique([best_dominator(columns, row) for row in pool[swapped].tolist()])
    return np.concatenate([final, chosen[~np.isin(chosen, final)]])[:keep], proven and certain


def _within_range(rows: Floats, columns: Floats, ref: Floats) -> tuple[Floats, Floats]:
    """Scales the axes by powers of two if volumes could otherwise overflow or underflow."""
    sizes = np.frexp(ref / 2 - np.minimum(columns.min(axis=1), ref) / 2)[1]
    widest = 400 // len(ref)
    shifts = np.where(abs(sizes) > widest, sizes - widest, 0)
    if not shifts.any():
        return rows, ref
    return np.ldexp(np.minimum(rows, ref), -shifts), np.ldexp(ref, -shifts)
