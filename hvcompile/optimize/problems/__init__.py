"""The DTLZ and WFG test problems, all minimised, with the same values as pymoo's."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hvcompile.face.engine import MAX_OBJECTIVES

from . import dtlz, wfg
from .columns import ARRAYS, FLOATS, Columns, Maths

__all__ = ["NAMES", "Problem", "get_problem"]

NAMES = (*dtlz.FUNCTIONS, *wfg.FUNCTIONS)
INVERTED = {"inverted-dtlz1": 1, "inverted-dtlz2": 2}  # each with the norm that is constant on its front


@dataclass(frozen=True, eq=False)
class Problem:
    """A test problem. Call it on one solution, or on a matrix with one solution to a row.

    `ideal` and `nadir` enclose the front that the problem was designed to have. DTLZ5 and DTLZ6 (from
    four objectives) and WFG3 also have optimal points away from their curve, which may lie beyond `nadir`.
    """

    name: str
    objectives: int
    lower: NDArray[np.float64]
    upper: NDArray[np.float64]
    ideal: NDArray[np.float64]
    nadir: NDArray[np.float64]
    function: Callable[[Columns, Columns, Maths], Columns]

    @property
    def variables(self) -> int:
        return len(self.upper)

    def __call__(self, x: ArrayLike) -> NDArray[np.float64]:
        x = np.asarray(x, dtype=np.float64)
        split = self.objectives - 1
        if x.shape == self.upper.shape:
            ys = (x / self.upper).tolist()
            return np.array(self.function(ys[:split], ys[split:], FLOATS), dtype=np.float64)
        if x.shape[1:] != self.upper.shape:
            raise ValueError(f"{self.name} takes {self.variables} variables; got an array of shape {x.shape}")
        ys = list(np.ascontiguousarray((x / self.upper).T))
        return np.column_stack(self.function(ys[:split], ys[split:], ARRAYS))


def _inverted(
    function: Callable[[Columns, Columns, Maths], Columns], power: int, x: Columns, y: Columns, maths: Maths
) -> Columns:
    f = function(x, y, maths)
    norm = sum(value**power for value in f) ** (1 / power)
    return [norm - value for value in f]


def get_problem(name: str, objectives: int) -> Problem:
    """DTLZ1 to DTLZ7 or WFG1 to WFG9, by name in any letter case.

    Each has `objectives - 1` position variables and 10 distance variables (DTLZ1 has 5, DTLZ7 has 20).
    "inverted-dtlz1" and "inverted-dtlz2" have those fronts turned over inside the same box.
    """
    key = name.lower()
    if key in INVERTED:
        problem = get_problem(key.removeprefix("inverted-"), objectives)
        return replace(problem, name=key, function=partial(_inverted, problem.function, INVERTED[key]))
    if key not in NAMES:
        raise ValueError(
            f"there is no problem called {name!r}; the names are dtlz1 to dtlz7 and wfg1 to wfg9"
        )
    if not isinstance(objectives, int | Integral) or not 2 <= objectives <= MAX_OBJECTIVES:
        raise ValueError(f"{key} takes 2 to {MAX_OBJECTIVES} objectives; got {objectives!r}")
    family = dtlz if key in dtlz.FUNCTIONS else wfg
    upper = family.upper_bounds(key, objectives)
    ideal, nadir = family.extent(key, objectives)
    return Problem(key, int(objectives), np.zeros_like(upper), upper, ideal, nadir, family.FUNCTIONS[key])
