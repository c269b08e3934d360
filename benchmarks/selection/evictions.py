"""Steps and contributions on recorded populations, beside another version and against exact results."""

from __future__ import annotations

import sys
from itertools import product

import numpy as np

import hvcompile as hv
from benchmarks.markdown import print_table
from benchmarks.optimisers.study import Record, Study
from benchmarks.selection import measure
from benchmarks.selection.runs import EARLY, FIRST_SEED, FORMULAS, HELD_OUT, SIZE, model_with
from benchmarks.versions import shared_interpreter
from hvcompile.face.results import Floats
from hvcompile.optimize import get_problem

STREAM = 340  # points that each selector is given
AUDITED = 2  # one in so many of the timed evictions
BUDGETS = (1, 5e6, 1e7, 2e7, 4e7, 1e8, 3e8)
MILLISECONDS = (3, 10, 30)


def population(name: str, objectives: int) -> Record:
    """A population part-way through a run, its reference, its next points, and some exact contributions."""
    problem = get_problem(name, objectives)
    arguments = problem, problem.lower, problem.upper, SIZE, EARLY, FIRST_SEED
    archive = hv.sms_emoa(*arguments, budget="fast", archive=True).archive
    assert archive is not None
    log = archive.f
    selector = hv.Selector(SIZE, objectives, budget="fast")
    selector.push_many(log[:-STREAM])
    points, ref = selector.points, selector.ref
    assert ref is not None
    rows = np.arange(0, SIZE, 1 if objectives <= 10 else 8)
    exact = [
        hv.improvement(np.delete(points, i, axis=0), points[[i]], ref, budget=None).value[0] for i in rows
    ]
    return {"points": points, "ref": ref, "stream": log[-STREAM:], "rows": rows, "exact": exact}


def _populations(study: Study, objectives: int) -> list[Record]:
    return list(study.records(population, product(HELD_OUT, [objectives])).values())


def _true_evictions(case: Record, evicted: list[int]) -> list[bool]:
    """Whether each audited eviction was the one that an exact search makes."""
    points, members, verdicts = np.vstack([case["points"], case["stream"]]), list(range(SIZE)), []
    for step, gone in enumerate(evicted):
        members.append(SIZE + step)
        if step >= measure.SETTLING and step % AUDITED == 0:
            verdicts.append(
                members.index(gone) not in hv.select(points[members], SIZE, case["ref"], budget=None)
            )
        members.remove(gone)
    return verdicts


def steps(study: Study) -> None:
    """Every selector gets the population's reference, so that all versions follow the same rule."""
    ways = {"default": (sys.executable, "auto"), '"fast"': (sys.executable, "fast")}
    ways = ({"baseline": (str(study.baseline), "auto")} if study.baseline else {}) | ways

    def step_times(objectives: int, label: str) -> Record:
        (python, budget), cases = ways[label], _populations(study, objectives)
        call = shared_interpreter(python)
        answers = [call(measure.push, c["points"], c["stream"], c["ref"], budget=budget) for c in cases]
        return dict(zip(("seconds", "evicted"), zip(*answers, strict=True), strict=True))

    records, rows = study.records(step_times, product((10, 15), ways), timed=True), []
    for (k, label), record in records.items():
        first, right = records[k, next(iter(ways))]["seconds"], ""
        if k == 10:
            verdicts = np.hstack([*map(_true_evictions, _populations(study, k), record["evicted"].tolist())])
            right = f"{np.mean(verdicts):.1%} of {len(verdicts)}"
        seconds, ratios = record["seconds"].mean(), first / record["seconds"]
        spread = f"{ratios.min():.1f}–{ratios.max():.1f}"
        rows.append([k, label, f"{1e6 * seconds:,.0f}", f"{first.mean() / seconds:.1f}", spread, right])
    columns = ["Objectives", "Selection", "Mean µs", "Times as fast", "By problem", "True least contributor"]
    print_table("A step, on the problems that training never saw", columns, rows)


def first_pass(study: Study) -> None:
    rows = []
    for formula in FORMULAS:
        row, model = [formula], model_with(formula)
        for k in (8, 10):
            cases, ranks = _populations(study, k), []
            for case, shift in product(cases, range(k)):  # Another order of the axes gives other samples.
                points, ref = (np.roll(case[key], shift, axis=-1) for key in ("points", "ref"))
                least = hv.least_contributor(points, ref, model=model, budget=0)
                ranks.append(1 + (case["exact"] < case["exact"][least]).sum())
            row.append(f"{np.mean(ranks):.1f}")
        rows.append(row)
    print_table(f"The first pass alone: mean true rank of {SIZE}", ["Formula", "8 objectives", "10"], rows)


def _error(case: Record, values: Floats) -> float:
    """The mean relative error, in which no point counts for more than 100%."""
    positive = case["exact"] > 0
    return float(np.minimum(np.abs(values[case["rows"]][positive] / case["exact"][positive] - 1), 1).mean())


def errors(study: Study) -> None:
    ways = ["baseline"] * bool(study.baseline) + list(FORMULAS)

    def error_curve(objectives: int, way: str) -> Record:
        cases = _populations(study, objectives)
        python, options = (
            (str(study.baseline), {}) if way == "baseline" else (sys.executable, {"model": model_with(way)})
        )
        call, table = shared_interpreter(python), []
        for budget, case in product(BUDGETS, cases):
            seconds, values = call(
                measure.contributions, case["points"], case["ref"], budget=budget, **options
            )
            table.append((seconds, _error(case, np.array(values))))
        return {"curve": np.reshape(table, (len(BUDGETS), len(cases), 2)).mean(axis=1)}

    rows = []
    for (k, way), record in study.records(error_curve, product((8, 10, 15), ways), timed=True).items():
        seconds, error = np.log(np.maximum(record["curve"], 1e-6)).T
        at = np.exp(np.interp(np.log(np.array(MILLISECONDS) / 1e3), np.maximum.accumulate(seconds), error))
        rows.append(
            [
                k,
                way,
                f"{np.exp(error[0]):.1%} in {1e3 * np.exp(seconds[0]):.1f} ms",
                *(f"{e:.1%}" for e in at),
            ]
        )
    columns = ["Objectives", "Estimate", "First pass", *(f"At {ms} ms" for ms in MILLISECONDS)]
    print_table(f"Mean relative error of {SIZE} contributions", columns, rows)
