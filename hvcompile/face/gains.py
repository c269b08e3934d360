"""Finding the candidate that would add most to a growing set, while measuring few of them."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from hvcompile.face.engine import AUTO_BUDGET, FAST_BUDGET, NO_BUDGET, Engine, Options
from hvcompile.face.results import Floats, Integers

_EQUAL_GAINS = 1e-12  # Gains within this relative distance of the largest are equal, and the first row wins.
_BATCH_SPREAD = 0.97  # Candidates whose bounds are this close to the highest are measured in one call.
_FIRST_ALLOWANCE = 1e4  # The work of a candidate's first, rough measurement, which is never refused.
_ALLOWANCE_GROWTH = 4.0  # Each closer measurement may do this many times the work of the one before.
_LEAST_CAUTION = 1 / 16  # An estimate is seldom off by more than this share of its distance to a bound.


class Gains:
    """Bounds on what each minimised candidate would add.

    A gain only falls as the set grows, so old upper bounds stay valid, and a candidate is measured again only
    when its bound is the highest (Minoux 1978). With many objectives it is measured roughly at first, and
    more closely for as long as it might win.
    """

    def __init__(self, engine: Engine, candidates: Floats, ref: Floats, options: Options) -> None:
        m, k = candidates.shape
        self.engine, self.candidates, self.ref, self.options = engine, candidates, ref, options
        self.always_exact = k <= 3 or (k <= 6 and options.budget <= 0)
        budgets = {AUTO_BUDGET: 4e8 + 2e4 * m, FAST_BUDGET: 1e7 + 1e3 * m, NO_BUDGET: math.inf}
        self.budget = math.inf if self.always_exact else budgets.get(options.budget, options.budget)
        self.lower, self.value, self.upper = np.zeros(m), np.zeros(m), np.full(m, math.inf)
        self.effort = np.zeros(m, np.int16)  # how often each one's allowance has grown
        # Candidates compete on bounds that are drawn in towards their estimates, to this share of the
        # distance. It falls below 1 while proofs cost more than the budget.
        self.caution = 1.0
        self.likely_upper = self.upper.copy()

    def best(self, members: Floats) -> tuple[int, bool]:
        """The candidate that would add most to the members, or -1 if none would add anything.

        Also says whether the bounds prove it. `members` must include those of the call before.
        """
        waiting = self.likely_upper.copy()  # 0 once a candidate is known exactly
        fresh, measured = np.zeros(len(waiting), bool), np.empty(0, np.int64)  # against these members
        leader, bar, spent, spread = -1, 0.0, 0.0, _BATCH_SPREAD
        while (top := waiting.max()) > 0 and top >= bar and (leader < 0 or spent < self.budget):
            batch = (waiting >= max(top * spread, bar)).nonzero()[0]
            if len(batch) == 1 and batch[0] == leader and np.count_nonzero(waiting >= bar) == 1:
                break
            if self.always_exact:
                self._measure(members, batch, NO_BUDGET)
                spread *= spread
            else:
                batch, work = self._refine(members, batch, fresh[batch])
                spent += work
            measured = np.concatenate([measured, batch[~fresh[batch]]])
            fresh[batch] = True
            waiting[batch] = self.likely_upper[batch] * (self.lower[batch] < self.upper[batch])
            likely_lower = self._drawn_in(self.lower, measured)
            if (most := likely_lower.max()) > 0:
                leader = int(measured[likely_lower >= most * (1 - _EQUAL_GAINS)].min())
                bar = most * (1 + self.options.tolerance) * (1 - _EQUAL_GAINS)
        if self.always_exact:
            return leader, True
        proven = self._proves(leader)
        if spent >= self.budget:  # The leader has the best lower bound, but the estimates are better guides.
            leader = leader if proven else int(measured[self.value[measured].argmax()])
            self._set_caution(max(self.caution / 4, _LEAST_CAUTION))
        elif spent < self.budget / 16:
            self._set_caution(min(self.caution * 2, 1.0))
        return leader, proven

    def withdraw(self, row: int) -> None:
        """Rules out a candidate that the set now covers."""
        self.lower[row] = self.value[row] = self.upper[row] = self.likely_upper[row] = 0.0

    def _refine(self, members: Floats, batch: Integers, fresh: NDArray[np.bool_]) -> tuple[Integers, float]:
        """Measures the most promising of a batch that a quarter of the budget pays for, and the fresh ones
        more closely than before. Returns those, and the work that they were allowed."""
        order = np.argsort(-self.likely_upper[batch], kind="stable")
        batch, efforts = batch[order], (self.effort[batch] + fresh)[order]
        work = np.cumsum(_FIRST_ALLOWANCE * _ALLOWANCE_GROWTH**efforts * (efforts > 0))
        count = max(int(work.searchsorted(self.budget / 4)), 1)
        batch, efforts = batch[:count], efforts[:count]
        self.effort[batch] = efforts
        for effort in np.unique(efforts).tolist():
            some = batch[efforts == effort]
            budget = len(some) * _FIRST_ALLOWANCE * _ALLOWANCE_GROWTH**effort if effort else 1.0
            self._measure(members, some, budget)
        return batch, float(work[count - 1])

    def _measure(self, members: Floats, rows: Integers, budget: float) -> None:
        options = Options(budget=budget, threads=self.options.threads)
        value, lower, upper, _ = self.engine.improvement(
            members, self.candidates.take(rows, axis=0), self.ref, options
        )
        self.upper[rows] = upper = np.maximum(np.minimum(self.upper[rows], upper), lower)
        self.lower[rows], self.value[rows] = lower, np.minimum(value, upper)
        self.likely_upper[rows] = self._drawn_in(self.upper, rows)

    def _drawn_in(self, bounds: Floats, rows: Integers | slice) -> Floats:
        if self.caution == 1:
            return bounds[rows]
        return self.value[rows] + self.caution * (bounds[rows] - self.value[rows])

    def _set_caution(self, caution: float) -> None:
        if caution != self.caution:
            self.caution = caution
            self.likely_upper[:] = self._drawn_in(self.upper, slice(None))

    def _proves(self, leader: int) -> bool:
        if leader < 0:
            return True
        rivals = self.upper > self.lower[leader] * (1 + self.options.tolerance) * (1 + 2 * _EQUAL_GAINS)
        rivals[leader] = False
        return not rivals.any()
