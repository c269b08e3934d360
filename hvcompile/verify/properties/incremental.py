"""A `Front` after any adds and removes answers as a fresh computation would."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from hvcompile.verify.properties.measuring import truth_for
from hvcompile.verify.properties.truth import require
from hvcompile.verify.targets import Target
from hvcompile.verify.trial import Trial

LEAST, CONTRIBUTIONS, HYPERVOLUME = 1, 2, 4
EVERYTHING = LEAST + CONTRIBUTIONS + HYPERVOLUME


def play(target: Target, trial: Trial) -> Iterator[tuple[Any, list[int], int]]:
    """Run the trial's history. At each question, yield the front, the rows in it, and what to ask.

    Asking only now and then leaves cached values in place across several changes, as real use does.
    """
    n = len(trial.points)
    start = min(trial.keep, n)
    leaves = np.arange(n) + (n if trial.lifetime is None else trial.lifetime)
    front = target.kernel.Front(trial.points[:start], trial.ref, **trial.options)
    rows = list(range(start))
    yield front, rows, LEAST
    for step in range(n):
        if step >= start:
            given = front.add(trial.points[step])
            require(given == step, f"Front.add gave id {given} to point {step}")
            rows.append(step)
        for row in np.flatnonzero(leaves == step).tolist():
            front.remove(row)
            rows.remove(row)
        if trial.query is not None and trial.query[step]:
            yield front, rows, int(trial.query[step])
    require(list(front.ids) == rows, f"Front.ids is {list(front.ids)}, not {rows}")
    require(np.array_equal(front.points, trial.points[rows]), "Front.points differs from what was added")
    yield front, rows, EVERYTHING


def answers(target: Target, trial: Trial) -> None:
    for front, rows, query in play(target, trial):
        truth = truth_for(target, trial.take(rows))
        if query & LEAST and rows:
            choice = front.least_contributor(details=True)
            require(choice.index in rows, f"Front.least_contributor gave id {choice.index}, not in {rows}")
            truth.check_least(rows.index(choice.index), choice.proven, f"least_contributor of Front {rows}")
        if query & CONTRIBUTIONS:
            truth.check_contributions(front.contributions(), f"of Front {rows}, contributions")
        if query & HYPERVOLUME:
            truth.check_hypervolume(front.hypervolume(), f"hypervolume of Front {rows}")
