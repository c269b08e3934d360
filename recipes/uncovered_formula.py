"""How the default model's `uncovered` formula is evolved."""

from dataclasses import replace
from typing import Any

from hvcompile.kinds.cover import UNCOVERED
from hvcompile.model import Model
from hvcompile.optimize.shapes import TRAINING_SHAPES
from hvcompile.search.dataset import Dataset
from hvcompile.search.fronts import Draw, Run, Source
from hvcompile.search.labelling import make_dataset
from hvcompile.search.training import train

SEED = 1
# 8 and 10 objectives, and the other eleven problems, are left for the benchmarks to judge by.
OBJECTIVES = (6, 9, 12, 15)
PROBLEMS = ("dtlz1", "dtlz2", "dtlz5", "dtlz7", "wfg2", "wfg4", "inverted-dtlz2")
POINTS = (30, 70, 140, 400, 2000)
RUN_AXES = 5  # A problem gets one run for so many objectives, since the formula errs most with many.
POPULATIONS = 8  # of each run
SEARCHES, CELLS = 6, 6


def uncovered_dataset(model: Model, **workers: Any) -> Dataset:
    """Cells from drawn fronts, and from runs that select by the formula of an untrained model."""
    assert UNCOVERED.default
    untrained = model.with_formula("uncovered", UNCOVERED.default)
    sources: list[Source] = []
    for k in OBJECTIVES:
        sources += [Run(name, k, 100, 100, 100, "fast", untrained) for name in PROBLEMS * (k // RUN_AXES)]
        sources += [Draw(shape, k, n) for shape in TRAINING_SHAPES for n in POINTS]
    dataset = make_dataset(
        sources,
        "cover",
        SEED,
        formula="uncovered",
        model=untrained,
        fronts=POPULATIONS,
        cells=CELLS,
        **workers,
    )
    return replace(dataset, name="shapes and runs")


def with_uncovered_formula(model: Model, **workers: Any) -> Model:
    dataset = uncovered_dataset(model, **workers)
    return train(
        dataset, SEED, formula="uncovered", model=model, name=model.name, searches=SEARCHES, **workers
    )
