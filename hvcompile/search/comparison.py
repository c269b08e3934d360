"""Whole results of several models on the same fronts, against the truth."""

import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

import hvcompile as hv
from hvcompile.model import Model
from hvcompile.search.dataset import Array

QUESTIONS = ("hypervolume", "contributions")
FIRST_BUDGET = 4e6  # for a hypervolume; each contribution gets a tenth


class Trial(NamedTuple):
    """One model's answer to one question about one front."""

    predicted: Array
    true: Array
    certain: bool  # whether `true` is exact
    seconds: float

    @property
    def error(self) -> float:
        """The mean relative error."""
        counted = self.true > 0
        return (
            float(np.abs(self.predicted[counted] / self.true[counted] - 1).mean()) if counted.any() else 0.0
        )


def compare(
    models: Mapping[str, Model], fronts: Sequence[Array], budget: float | None = None, exact: bool = False
) -> dict[str, dict[str, list[Trial]]]:
    """Trials by model and question, against each front's own `reference_point`.

    With no `budget`, each question gets one that is too small for the exact result. Unless `exact`, the truth
    is the default model's result at the automatic budget, which is exact on all but the largest fronts.
    """
    kernels = {name: hv.load(model) for name, model in models.items()}
    judge = hv.load()
    trials: dict[str, dict[str, list[Trial]]] = {name: {q: [] for q in QUESTIONS} for name in models}
    for front in fronts:
        ref = hv.reference_point(front)
        for question in QUESTIONS:
            ask = getattr(judge, question)
            truth = ask(front, ref, budget=None if exact else "auto")
            share = 1.0 if question == "hypervolume" else len(front) / 10
            cap = budget * share if budget else _short_budget(ask, front, ref, FIRST_BUDGET * share)
            for name, kernel in kernels.items():
                call = getattr(kernel, question)
                call(front[:3], hv.reference_point(front[:3]))  # so that compiling is not timed
                begun = time.perf_counter()
                answer = call(front, ref, budget=cap)
                seconds = time.perf_counter() - begun
                values = np.atleast_1d(answer.value), np.atleast_1d(truth.value)
                trials[name][question].append(Trial(*values, bool(np.all(truth.exact)), seconds))
    return trials


def _short_budget(ask: Callable[..., Any], front: Array, ref: Array, budget: float) -> float:
    while budget > 4 and np.all(ask(front, ref, budget=budget).exact):
        budget /= 4
    return budget
