"""The three exact questions, as each library asks them, and one contest."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import moocore
import numpy as np
import pygmo

import hvcompile as hv
from benchmarks.timing import Timed, ratio, timed, timed_apart
from hvcompile.face.results import Floats
from hvcompile.optimize.shapes import draw_front

Question = Callable[[Floats, Floats], Any]

QUESTIONS = ("hypervolume", "contributions", "least_contributor")
TITLES = ("Hypervolume", "All contributions", "Least contributor")
PEERS: dict[str, dict[str, Question]] = {
    "moocore": {
        "hypervolume": lambda p, ref: moocore.hypervolume(p, ref),
        "contributions": lambda p, ref: moocore.hv_contributions(p, ref),
        "least_contributor": lambda p, ref: moocore.hv_contributions(p, ref).argmin(),
    },
    "pygmo": {
        "hypervolume": lambda p, ref: pygmo.hypervolume(p).compute(ref),
        "contributions": lambda p, ref: pygmo.hypervolume(p).contributions(ref),
        "least_contributor": lambda p, ref: pygmo.hypervolume(p).least_contributor(ref),
    },
}


class Contest(NamedTuple):
    peer: str
    theirs: Timed
    ours: Timed

    @property
    def speedup(self) -> float:
        return ratio(self.theirs, self.ours)


def fronts(shape: str, n: int, k: int) -> list[Floats]:
    """Several fronts of one kind; more where they are small."""
    return [draw_front(shape, n, k, seed) for seed in range(100, 100 + min(16, 1 + 4000 // n))]


def agrees(question: str, points: Floats, ref: Floats, ours: Any, theirs: Any) -> bool:
    """To 1e-9 of the box, or to the 1.5e-8 below which moocore reports a contribution as 0."""
    slack = 1e-9 * np.prod(ref - points.min(axis=0)) + 2e-8
    if question != "least_contributor":
        return bool(np.abs(np.asarray(ours.value) - theirs).max() <= slack)
    if ours == theirs:
        return True
    contributions = hv.contributions(points, ref, budget=None).value
    return bool(abs(contributions[ours] - contributions[theirs]) <= slack)


def contest(
    question: str, inputs: Sequence[Floats], ref: Floats, limit: float, first: str = ""
) -> Contest | None:
    """We against the faster peer whose answer is the same. None if no peer answers within the limit."""
    answers: dict[str, Timed] = {}
    ours = None
    for peer in sorted(PEERS, key=lambda name: name != first):
        ask = PEERS[peer][question]
        theirs = timed_apart(lambda p: ask(p, ref), inputs, limit)  # noqa: B023 (used at once)
        if theirs is None:
            continue
        ours = ours or time_kernel(hv, question, inputs, ref)
        if agrees(question, inputs[0], ref, ours.result, theirs.result):
            answers[peer] = theirs
            limit = min(limit, theirs.times[0])
        else:
            print(f"{peer} differs from us: {question} of {inputs[0].shape}")
    if ours is None or not answers:
        return None
    peer = min(answers, key=lambda name: ratio(answers[name], ours))
    return Contest(peer, answers[peer], ours)


def time_kernel(kernel: Any, question: str, inputs: Sequence[Floats], ref: Floats) -> Timed:
    ask = getattr(kernel, question)
    ask(inputs[0][:2], ref)
    return timed(lambda p: ask(p, ref, budget=None), inputs)
