"""Improving a subset by exchanging its members for other points."""

from __future__ import annotations

import numpy as np

from hvcompile.face.engine import Engine, Options
from hvcompile.face.progress import in_steps
from hvcompile.face.results import Estimate, Floats, Integers

_EXTRA_MEMBERS = 0.16  # The first round lets the subset grow by this share, and later rounds by less.
_POLISHING = 0.3  # the share of the trials that go to the members' nearest neighbours at the end


def improve_by_swaps(
    engine: Engine, rows: Floats, start: Integers, ref: Floats, options: Options
) -> tuple[Integers, bool]:
    """A subset of the minimised rows that covers at least as much as `start`, and whether bounds prove that.

    A trial adds a row and drops the least contributor, which is the best exchange for that row. Such trials
    soon stall, so each round lets the subset grow for a while and then thins it again, which moves members to
    where they are worth more. The best round's subset is polished. The search is seeded, so it repeats.
    """
    (n, k), keep = rows.shape, len(start)
    # Trials get dearer with more objectives. This many take up to twice as long as greedy inclusion.
    trials = min(int(1.2 * 0.62 ** min(max(k - 3, 0), 7) * max(n, 200 * keep)), 20 * n)
    rounds = min(max(trials // (70 * keep), 2), 12)
    third = int(trials * (1 - _POLISHING)) // (3 * rounds) + 1
    search = _Search(engine, rows, ref, options)
    members = best = start
    first = most = search.volume(start)
    for done in in_steps(range(rounds)):
        extra = max(round(_EXTRA_MEMBERS * keep * (1 - done / rounds)), 1)
        members = search.offer(members, search.draw(third), keep + extra)
        members = members[engine.select(rows[members], ref, None, keep, options)[0]]
        members = search.offer(members, search.draw(2 * third), keep)
        if (volume := search.volume(members)).value > most.value:
            best, most = members, volume
    members = best
    for _ in range(2):
        members = search.offer(members, search.around(members, int(trials * _POLISHING / 2)), keep)
    if (volume := search.volume(members)).value > most.value:
        best, most = members, volume
    return best, best is start or most.lower >= first.upper


class _Search:
    """Chooses rows to try, and tries them."""

    def __init__(self, engine: Engine, rows: Floats, ref: Floats, options: Options) -> None:
        self.engine, self.rows, self.ref, self.options = engine, rows, ref, options
        self.random = np.random.default_rng(0)
        self.order, self.drawn = self.random.permutation(len(rows)), 0
        self.accepted = np.zeros(len(rows), bool)  # at any time
        columns = np.ascontiguousarray(rows.T)
        ideal = columns.min(axis=1, keepdims=True)
        ranges = columns.max(axis=1, keepdims=True) - ideal
        self.scaled = ((columns - ideal) / np.where(ranges > 0, ranges, 1.0)).astype(np.float32)

    def volume(self, members: Integers) -> Estimate[float]:
        budget = self.options.budget  # That is for one eviction.
        options = Options(
            budget=budget * len(members) if budget > 0 else budget, threads=self.options.threads
        )
        return Estimate(*self.engine.hypervolume(self.rows[members], self.ref, options))

    def offer(self, members: Integers, others: Integers, size: int) -> Integers:
        """The members that are left when these others have come one by one, with room for `size`."""
        offered = np.concatenate([members, others])
        selector = self.engine.selector(size, len(self.ref), self.ref, self.options)
        evicted = selector.push_many(self.rows.take(offered, axis=0), np.zeros(len(offered)))
        self.accepted[offered[evicted != np.arange(len(offered))]] = True
        return offered[selector.roster().ids]

    def draw(self, count: int) -> Integers:
        """Rows to try: up to a third that have been members before, and the rest in turn."""
        known = self.random.permutation(self.accepted.nonzero()[0])[: count // 3]
        places = self.drawn + np.arange(count - len(known))
        self.drawn += len(places)
        return self.random.permutation(np.concatenate([known, self.order[places % len(self.order)]]))

    def around(self, members: Integers, count: int) -> Integers:
        """About this many rows, an equal number nearest to each member."""
        each = min(count // len(members) + 1, len(self.order) - 1)
        step, near = max(each // 16, 1), []
        for member in members.tolist():
            offsets = self.scaled - self.scaled[:, member, None]
            distances = np.einsum("ji,ji->i", offsets, offsets)
            radius = np.partition(distances[::step], each // step)[each // step]  # judged from a sample
            near.append((distances <= radius).nonzero()[0][: 2 * each])
        return self.random.permutation(np.unique(np.concatenate(near)))
