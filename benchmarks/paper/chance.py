"""Selection by chance within the worst front: the floor that a model of contributions must beat."""

from __future__ import annotations

import random
from typing import Any

import moocore
import numpy as np

import hvcompile as hv
from hvcompile.face.results import Floats, Integers


class ChanceSelector:
    """As much of `Selector` as an unconstrained, minimising run needs."""

    ref, exact = None, False

    def __init__(self, size: int, objectives: int, seed: int) -> None:
        self._columns = np.empty((objectives, size + 1))  # one member to a column, oldest first
        self._ids: list[int] = []
        self._dominators = np.zeros(size + 1, np.int64)
        self._size, self._pushes, self._random = size, 0, random.Random(seed)

    def push(self, point: Floats, violation: float) -> int | None:
        n = len(self._ids)
        over, under = self._compare(point, n)
        self._columns[:, n], self._dominators[n] = point, np.count_nonzero(over)
        self._dominators[:n] += under
        self._ids.append(self._pushes)
        self._pushes += 1
        if n < self._size:
            return None
        # Those that nothing dominates are the first front, so the rest can be ranked among themselves.
        worst = np.flatnonzero(self._dominators)
        if len(worst) > 1:
            ranks = moocore.pareto_rank(self._columns.T[worst])
            worst = worst[ranks == ranks.max()]
        row = int(self._random.choice(worst)) if len(worst) else self._random.randrange(n + 1)
        # A member of the worst front dominates nobody, so no count changes.
        self._columns[:, row:n], self._dominators[row:n] = (
            self._columns[:, row + 1 :],
            self._dominators[row + 1 :],
        )
        return self._ids.pop(row)

    def _compare(self, point: Floats, n: int) -> tuple[Any, Any]:
        """Which members dominate the point, and which it dominates."""
        members = self._columns[:, :n]
        no_worse, no_better = (members <= point[:, None]).all(axis=0), (members >= point[:, None]).all(axis=0)
        return no_worse > no_better, no_better > no_worse

    @property
    def ids(self) -> Integers:
        return np.array(self._ids)

    @property
    def points(self) -> Floats:
        return self._columns[:, : len(self._ids)].T.copy()

    @property
    def violations(self) -> Floats:
        return np.zeros(len(self._ids))

    @property
    def ranks(self) -> Integers:
        return moocore.pareto_rank(self.points)

    def state(self) -> dict[str, Any]:
        """These runs are never resumed half way."""
        return {}


class ChanceKernel(hv.Kernel):
    """For `sms_emoa(model=...)`."""

    def __init__(self, seed: int) -> None:
        super().__init__(hv.load_model("default"), "auto")
        self.seed = seed

    def Selector(self, size: int, objectives: int, ref: Any = None, **options: Any) -> Any:
        return ChanceSelector(size, objectives, self.seed)
