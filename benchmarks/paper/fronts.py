"""Tables 9, 12 and 13: the published models' error and speed on final fronts."""

from __future__ import annotations

from collections.abc import Sequence

import moocore
import numpy as np
import pygmo

import hvcompile as hv
from benchmarks.markdown import print_table
from benchmarks.optimisers.study import Record, Study
from benchmarks.paper.selection import OBJECTIVES, SIZE, SUITES, optimise
from benchmarks.timing import timed
from hvcompile.face.results import Floats
from hvcompile.optimize.problems import NAMES
from hvcompile.search.fronts import normalise

SIZES = (100, 300, 600, 1000, 2000)
PRINTED_ERRORS = (0.0207, 0.0301, 0.0463, 0.0583, 0.0718)  # the averages of the paper's Table 12


def final_front(name: str, objectives: int, size: int, seed: int) -> Record:
    return {"f": optimise("exact", name, objectives, seed, size).f}


def errors(study: Study) -> None:
    seeds = range(1, study.seeds + 1)
    fronts = study.records(
        final_front, [(n, 3, size, seed) for seed in seeds for size in SIZES for n in NAMES]
    )

    def error(name: str, size: int, seed: int, model: str) -> float:
        f = normalise(fronts[name, 3, size, seed]["f"])
        ref = hv.reference_point(f)
        return abs(hv.hypervolume(f, ref, model=model).value / moocore.hypervolume(f, ref=ref) - 1)

    table = np.array(
        [[np.mean([error(n, size, s, "paper_k3") for s in seeds]) for size in SIZES] for n in NAMES]
    )
    labels = [*map(str.upper, NAMES), "**Mean**", "Paper's mean"]
    rows = zip(labels, [*table, table.mean(axis=0), PRINTED_ERRORS], strict=True)
    print_table(
        f"Table 12: relative error of paper_k3, {study.seeds} seeds",
        ["Problem", *(f"N = {size:,}" for size in SIZES)],
        [[label, *(f"{value:.3f}" for value in row)] for label, row in rows],
    )
    largest = max(error(name, size, seed, "default") for name, _, size, seed in fronts)
    print(f"\nThe default's largest relative error on the same fronts is {largest:.0e}.")


def _measure(f: Floats) -> Record:
    ref, model = hv.reference_point(f), f"paper_k{f.shape[1]}"
    calls = {
        "hypervolume WFG": lambda: pygmo.hypervolume(f).compute(ref, pygmo.hvwfg()),
        "hypervolume moocore": lambda: moocore.hypervolume(f, ref=ref),
        "hypervolume published": lambda: hv.hypervolume(f, model=model),
        "hypervolume default": lambda: hv.hypervolume(f, ref),
        "contributions WFG": lambda: pygmo.hypervolume(f).contributions(ref, pygmo.hvwfg()),
        "contributions moocore": lambda: moocore.hv_contributions(f, ref=ref),
        "contributions published": lambda: hv.contributions(f, model=model),
        "contributions default": lambda: hv.contributions(f, ref),
    }
    for each in ("default", model):
        hv.hypervolume(f, ref, model=each)  # Loading the kernel is not timed.
    return {label: timed(lambda work: work(), [call]).mean() for label, call in calls.items()}


def speeds(study: Study) -> None:
    cases = dict.fromkeys([(k, SIZE) for k in OBJECTIVES] + [(3, size) for size in SIZES])
    fronts = study.records(final_front, [(name, k, size, 1) for k, size in cases for name in SUITES["DTLZ"]])

    def call_times(*task: object) -> Record:
        return _measure(normalise(fronts[task]["f"]))

    times = study.records(call_times, fronts, timed=True)

    def row(what: str, names: Sequence[str], k: int, size: int) -> list[str]:
        ways = ("WFG", "moocore", "published", "default")
        means = [np.mean([times[name, k, size, 1][f"{what} {way}"] for name in names]) for way in ways]
        return [*(f"{mean * 1e6:,.0f}" for mean in means), *(f"{means[0] / mean:,.0f}" for mean in means[2:])]

    header = ["WFG", "moocore", "Published", "Default (exact)", "WFG / published", "WFG / default"]
    print_table(
        f"Table 9: µs for the hypervolume of {SIZE} points, mean over DTLZ1–7",
        ["Objectives", *header],
        [[k, *row("hypervolume", SUITES["DTLZ"], k, SIZE)] for k in OBJECTIVES],
    )
    print_table(
        "Table 13: µs at 3 objectives, mean over DTLZ1–7",
        ["Call", "N", *header],
        [
            [what, f"{size:,}", *row(what, SUITES["DTLZ"], 3, size)]
            for what in ("hypervolume", "contributions")
            for size in SIZES
        ],
    )
    print_table(
        "Tables 9 and 13 by problem",
        ["Problem", "Objectives", "N", "Call", *header],
        [
            [n.upper(), k, size, what, *row(what, [n], k, size)]
            for n, k, size, _ in times
            for what in ("hypervolume", "contributions")
        ],
    )
