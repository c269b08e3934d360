"""The promises that a kernel is held to, each with the inputs that put it to the test."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name

from hypothesis import strategies as st

from hvcompile.kinds import KINDS, Kind
from hvcompile.verify import strategies as draw
from hvcompile.verify.properties import agreement, formula, improving, incremental, measuring, selecting
from hvcompile.verify.targets import Target
from hvcompile.verify.trial import Trial

Trials = st.SearchStrategy[Trial]


@dataclass(frozen=True)
class Property:
    name: str
    promise: str
    check: Callable[[Target, Trial], None]
    #: The inputs, for a target and an objective count.
    trials: Callable[[Target, int], Trials]
    applies: Callable[[Target], bool] = lambda target: target.can_be_exact
    #: Its share of the examples asked for. Properties that make many calls in a trial take fewer.
    share: float = 1.0
    #: The calls that it checks. A kernel built with `--only` may have none of them.
    calls: tuple[str, ...] = measuring.CALLS

    def fits(self, target: Target) -> bool:
        return self.applies(target) and bool(target.having(*self.calls))


def _fronts(target: Target, k: int) -> Trials:
    return draw.fronts(k) if target.takes_reference else draw.unreferenced_fronts(k)


def _limited(target: Target, k: int) -> Trials:
    return draw.with_limits(_fronts(target, k)) if target.can_be_exact else _fronts(target, k)


def _populations(target: Target, k: int) -> Trials:
    return draw.populations(_limited(target, k))


def _always(target: Target) -> bool:
    return True


def _own_rule(kind: Kind) -> Property:
    """For a kind with an oracle of its own."""
    promise = resolve_name(str(kind.oracle)).promise
    return Property(kind.name, promise, measuring.measures, _fronts, lambda target: target.kind == kind.name)


PROPERTIES = {
    each.name: each
    for each in (
        Property(
            "formula",
            "predict gives the model's formula as written",
            formula.predicts,
            lambda target, k: draw.feature_rows(len(target.feature_names)),
            applies=lambda target: target.model is not None or target.twin is not None,
            share=0.25,
            calls=("predict",),
        ),
        Property("exact", "with no budget, results equal exact WFG", measuring.measures, _fronts),
        Property(
            "bounds",
            "at any budget or tolerance, bounds hold and nothing is falsely called exact or proven",
            measuring.measures,
            _limited,
        ),
        *(_own_rule(kind) for kind in KINDS.values() if kind.oracle),
        Property(
            "refusals",
            "NaN and infinity on the good side are errors that name the row",
            measuring.refusals,
            lambda target, k: draw.histories(_fronts(target, k)),
            applies=_always,
            share=0.1,
        ),
        Property(
            "front",
            "after any adds and removes, a Front answers as a fresh call does",
            incremental.answers,
            lambda target, k: draw.histories(_limited(target, k)),
            applies=_always,
            share=0.5,
            calls=("front",),
        ),
        Property(
            "select",
            "select evicts by SMS-EMOA's rule",
            selecting.select,
            _populations,
            applies=_always,
            share=0.5,
            calls=("select",),
        ),
        Property(
            "selector",
            "Selector evicts by SMS-EMOA's rule, and keeps its ranks and reference",
            selecting.selector,
            _populations,
            applies=_always,
            share=0.5,
            calls=("selector",),
        ),
        Property(
            "improvement",
            "improvement, its history and its expectation have bounds that hold, and are exact when claimed",
            improving.improves,
            _limited,
            share=0.25,
            calls=improving.CALLS,
        ),
        Property(
            "greedy",
            "greedy adds the best point, swap does no worse, and both keep the best fronts",
            improving.includes,
            lambda target, k: _limited(target, k).map(lambda trial: trial.take(slice(6))),
            share=0.05,
            calls=("improvement",),
        ),
        Property(
            "ties",
            "among equals, the last goes",
            selecting.ties,
            lambda target, k: draw.lattices(k),
            share=0.5,
            calls=("least_contributor", "select", "selector"),
        ),
        Property(
            "threads",
            "results do not depend on the number of threads",
            agreement.threads,
            lambda target, k: draw.large_fronts(k),
            applies=lambda target: target.can_be_exact and target.language == "c",
            share=0.2,
            calls=(*measuring.CALLS, "select"),
        ),
        Property(
            "agreement",
            "C and NumPy give the same estimates",
            agreement.targets,
            lambda target, k: draw.with_limits(draw.smooth_fronts(k, 2 * draw.most_points(k))),
            applies=lambda target: target.can_be_exact and target.twin is not None,
            share=0.25,
            calls=agreement.ESTIMATES,
        ),
    )
}
