"""Sums up a comparison, and says in words whether a model beats its rival."""

import math
from collections.abc import Mapping, Sequence
from statistics import geometric_mean

import numpy as np

from hvcompile.search.comparison import Trial, Trials

LEAST_GAIN = 1.1  # a smaller ratio of errors is a tie
MOST_RATIO = 10.0  # that one trial counts for, since an error can be near 0 by luck
TOO_SLOW = 1.5  # this much more time would have bought the rival a smaller error too


def by_budget(trials: Sequence[Trial]) -> dict[float, float]:
    """The mean error over the fronts."""
    budgets = sorted({trial.budget for trial in trials})
    return {b: float(np.mean([trial.error for trial in trials if trial.budget == b])) for b in budgets}


def overall(trials: Trials, question: str) -> dict[str, float]:
    """Each model's geometric mean error over the budgets at which all had one, or else its plain mean."""
    errors = np.array([list(by_budget(each[question]).values()) for each in trials.values()])
    inexact = errors[:, (errors > 0).all(axis=0)]
    means = np.exp(np.log(inexact).mean(axis=1)) if inexact.size else errors.mean(axis=1)
    return dict(zip(trials, means.tolist(), strict=True))


def standing(ours: Sequence[Trial], theirs: Sequence[Trial]) -> int:
    """1 if our errors are clearly the smaller, -1 if theirs are, and 0 if chance could explain the gap."""
    pairs = [(a.error, b.error) for a, b in zip(ours, theirs, strict=True) if not (a.exact and b.exact)]
    if not pairs:
        return 0
    a, b = np.maximum(np.array(pairs).T, 1e-15)
    gains = np.log(np.clip(b / a, 1 / MOST_RATIO, MOST_RATIO))
    doubt = 2 * gains.std(ddof=1) / math.sqrt(len(gains)) if len(gains) > 1 else math.log(MOST_RATIO) / 2
    return int(np.sign(gains.mean())) if abs(gains.mean()) > max(doubt, math.log(LEAST_GAIN)) else 0


def speed_verdict(ratios: Mapping[str, Sequence[float]], name: str, rival: str) -> str:
    """A sentence on the speed of exact results, from the rival's times over those of the model `name`."""
    means = {question: geometric_mean(each) for question, each in ratios.items()}
    gain = geometric_mean(means.values())
    told = "faster than" if gain > LEAST_GAIN else "slower than" if gain < 1 / LEAST_GAIN else "as fast as"
    speeds = " and ".join(f"{mean:.2f} times its speed for {question}" for question, mean in means.items())
    return f"For exact results {name} is {told} the {rival}: {speeds}."


def verdict(trials: Trials, name: str, rival: str, exact_anyway: bool) -> list[str]:
    """Sentences on the estimates of the model `name`, beside those of `rival`."""
    ours, theirs = trials[name], trials[rival]
    standings = {question: standing(ours[question], theirs[question]) for question in ours}
    better, worse = (" and ".join(q for q, s in standings.items() if s == side) for side in (1, -1))
    if better and worse:
        told = f"{name} beats the {rival} at {better}, but loses at {worse}."
    elif better:
        told = f"{name} beats the {rival} at {better}, and loses at nothing."
    elif worse:
        told = f"{name} does not beat the {rival}: it loses at {worse}."
    else:
        told = f"{name} does not beat the {rival}: their errors differ by no more than chance or 10%."
    sentences = [told]

    ratios = [a.seconds / b.seconds for q in ours for a, b in zip(ours[q], theirs[q], strict=True)]
    if better and (slowdown := float(np.median(ratios))) > TOO_SLOW:
        sentences.append(f"But it takes {slowdown:.1f} times as long for the same budget.")
    if exact_anyway:
        first = f"These fronts are exact anyway: at its usual budget the {rival} makes no error on them."
        if all(trial.exact for found in ours.values() for trial in found):
            return [first, "No estimate was needed at any budget that was tried."]
        return [first, "At small budgets, " + sentences[0], *sentences[1:]]
    return sentences
