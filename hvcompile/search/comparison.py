"""Whole results of several models on the same fronts, against the truth."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

import hvcompile as hv
from hvcompile.model import Model
from hvcompile.search.dataset import Array

QUESTIONS = ("hypervolume", "contributions")
SELECTION = "selection"
BUDGETS = (1e5, 1e6, 1e7, 1e8)  # for a hypervolume; each contribution and each eviction gets a tenth
MOST_WORK = 1e9  # in one call of a sweep, which must stay well short of the truth's automatic budget
MOST_TIMED_WORK = 3e8  # for the hypervolume of a front whose exact results are timed
ROUNDING = 1e-9  # a smaller relative difference is none
SHUFFLES = 5  # of a front's rows and objectives, since one eviction says little

Trials = dict[str, dict[str, list["Trial"]]]  # by model and question; the models' lists pair up


class Trial(NamedTuple):
    """One model's answer to one question about one front, at one budget."""

    budget: float
    predicted: Array
    true: Array
    error: float  # the mean relative error; for selection, the evicted point's mean true rank, from 1
    exact: bool  # whether the answer is exact, or the choice proven
    certain: bool  # whether `true` is exact
    seconds: float


def compare(
    models: Mapping[str, Model], fronts: Sequence[Array], budget: float | None = None, exact: bool = False
) -> Trials:
    """Against each front's own `reference_point`, at one budget or at rising ones until a model is exact.

    Unless `exact`, the truth is the default model's result at the automatic budget, which is exact on all but
    the largest fronts.
    """
    kernels = {name: hv.load(model) for name, model in models.items()}
    trials: Trials = {name: {question: [] for question in (*QUESTIONS, SELECTION)} for name in models}
    for front in fronts:
        for kernel in kernels.values():
            kernel.engine(front.shape[1])  # so that compiling is not timed
        for question, share, attempt in _questions(front, exact):
            budgets = [budget] if budget else [b for b in BUDGETS if b * share <= MOST_WORK] or BUDGETS[:1]
            for each in budgets:
                for name, kernel in kernels.items():
                    trials[name][question].append(attempt(kernel, each, each * share))
                if any(trials[name][question][-1].exact for name in kernels):
                    break
    return trials


def exact_anyway(fronts: Sequence[Array]) -> bool:
    """Whether the default, at the automatic budget, is exact on these fronts and proves its evictions."""
    return all(
        hv.hypervolume(front, ref := hv.reference_point(front)).exact
        and np.all(hv.contributions(front, ref).exact)
        and hv.select(front, len(front) - 1, ref, details=True).proven
        for front in fronts
    )


def speed_ups(model: Model, rival: Model, fronts: Sequence[Array]) -> dict[str, list[float]]:
    """For each question and front, the rival's time for the exact result over the model's.

    A front on which that would take long is thinned at random first.
    """
    kernels = hv.load(rival), hv.load(model)
    ratios: dict[str, list[float]] = {question: [] for question in QUESTIONS}
    for whole in fronts:
        front, ref = np.random.default_rng(0).permutation(whole), hv.reference_point(whole)
        while not kernels[0].hypervolume(front, ref, budget=MOST_TIMED_WORK).exact:
            front = front[: len(front) * 3 // 4]
        for question in QUESTIONS:
            calls = [getattr(kernel, question) for kernel in kernels]
            rounds = [[_timed(call, front, ref, budget=None)[1] for call in calls] for _ in range(3)]
            theirs, ours = np.min(rounds, axis=0)
            ratios[question].append(float(theirs / ours))
    return ratios


def _questions(front: Array, exact: bool) -> Iterator[tuple[str, float, Callable[..., Trial]]]:
    """Each question, the share of the budget that a call gets, and what puts it to a kernel."""
    ref = hv.reference_point(front)
    truths = {q: getattr(hv, q)(front, ref, budget=None if exact else "auto") for q in QUESTIONS}

    def measure(question: str) -> Callable[..., Trial]:
        true, certain = np.atleast_1d(truths[question].value), bool(np.all(truths[question].exact))

        def attempt(kernel: Any, budget: float, cap: float) -> Trial:
            answer, seconds = _timed(getattr(kernel, question), front, ref, budget=cap)
            found, counted = np.atleast_1d(answer.value), true > 0
            is_exact = bool(np.all(answer.exact))
            misses = np.abs(found[counted] / true[counted] - 1)
            error = float(misses.mean()) if not is_exact and misses.max(initial=0) > ROUNDING else 0.0
            return Trial(budget, found, true, error, is_exact, certain, seconds)

        return attempt

    def evict(kernel: Any, budget: float, cap: float) -> Trial:
        rng, truth = np.random.default_rng(0), truths["contributions"]
        evicted, proven, seconds = [], True, 0.0
        for _ in range(SHUFFLES):
            rows, axes = rng.permutation(len(front)), rng.permutation(len(ref))
            shuffled = np.ascontiguousarray(front[rows][:, axes])
            choice, spent = _timed(kernel.least_contributor, shuffled, ref[axes], budget=cap, details=True)
            evicted.append(rows[choice.index])
            proven, seconds = proven and choice.proven, seconds + spent / SHUFFLES
        lost = truth.value[evicted]
        rank = 1.0 if proven else 1 + float((truth.value < lost[:, None] * (1 - ROUNDING)).sum(axis=1).mean())
        least = np.full(SHUFFLES, truth.value.min())
        return Trial(budget, lost, least, rank, proven, bool(np.all(truth.exact)), seconds)

    yield "hypervolume", 1.0, measure("hypervolume")
    yield "contributions", len(front) / 10, measure("contributions")
    yield SELECTION, 0.1, evict


def _timed(call: Callable[..., Any], *args: Any, **options: Any) -> tuple[Any, float]:
    begun = time.perf_counter()
    return call(*args, **options), time.perf_counter() - begun
