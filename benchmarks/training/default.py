"""The default model beside simpler formulas, on shapes, sizes and objective counts kept out of its training.

    python -m benchmarks.training.default accuracy    # at equal budget
    python -m benchmarks.training.default time        # at equal time; needs an idle machine
    python -m benchmarks.training.default tameness    # far from the training data

The default's dataset and the exact results are kept in --work, so only the first run is slow.
"""

from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import click
import numpy as np

import hvcompile as hv
from benchmarks.markdown import header, line
from benchmarks.timing import Stopwatch
from hvcompile.files import open_atomic
from hvcompile.kinds.cover.cells import MIDPOINT
from hvcompile.kinds.cover.features import PROBE
from hvcompile.kinds.cover.training import COVERED, CellSample
from hvcompile.model import Model, load_model
from hvcompile.optimize.shapes import HELD_OUT_SHAPES, draw_front
from hvcompile.search import load_dataset
from hvcompile.search.dataset import Array, Dataset, hold_out
from hvcompile.search.least_squares import Scorer
from recipes.default_model import default_dataset

SIZES = ((8, 100), (8, 300), (10, 100), (10, 300))
SEEDS, BUDGETS = range(8), (1e6, 1e7, 1e8)


class Case(NamedTuple):
    points: Array
    ref: Array
    truth: Array


def linear_fit(rows: Dataset, anchored: bool) -> Model:
    """The search's own least squares, with each feature as a gene."""
    genes = COVERED.settings.features + (() if anchored else (PROBE,))
    scorer = Scorer(CellSample(rows, anchored), len(genes))
    return load_model("default").with_formula(None, scorer.formula(genes, scorer.fit([genes])[0]))


def rivals(work: Path) -> dict[str, Any]:
    if not (path := work / "default.npz").exists():
        default_dataset().save(path)
    rows = hold_out(load_dataset(path))[0]
    models = {
        "Midpoint": MIDPOINT,
        "Rays alone": Model("probe", "cover", 0.0, [(1.0, PROBE)]),
        "Linear": linear_fit(rows, anchored=False),
        "Linear, anchored": linear_fit(rows, anchored=True),
        "Default": load_model("default"),
    }
    return {name: hv.load(model, backend="c") for name, model in models.items()}


def cases(work: Path, k: int, n: int) -> Iterator[Case]:
    for shape, seed in product(HELD_OUT_SHAPES, SEEDS):
        points = draw_front(shape, n, k, seed)
        ref = hv.reference_point(points)
        if not (path := work / f"{shape}_{k}_{n}_{seed}.npy").exists():
            with open_atomic(path) as stream:
                np.save(stream, hv.hypervolume(points, ref, budget=None).value)
        yield Case(points, ref, np.load(path))


def measure(kernel: Any, fronts: list[Case], budget: float) -> tuple[float, float]:
    """The mean relative error, and the seconds for a front."""
    call, errors, seconds = kernel.hypervolume, [], 0.0
    call(fronts[0].points[:20], fronts[0].ref)
    for points, ref, truth in fronts:
        with Stopwatch() as watch:
            value = call(points, ref, budget=budget).value
        seconds += watch.seconds
        errors.append(abs(value / truth - 1))
    return float(np.mean(errors)), seconds / len(fronts)


def percent(error: float) -> str:
    return np.format_float_positional(100 * error, precision=2, fractional=False, trim="-") + "%"


def accuracy(work: Path) -> None:
    kernels, ratios = rivals(work), []
    header(["k × n", "Budget", *kernels, "Midpoint / default"])
    fronts = {size: list(cases(work, *size)) for size in SIZES}
    for (k, n), budget in product(SIZES, BUDGETS):
        errors = np.array([measure(kernel, fronts[k, n], budget)[0] for kernel in kernels.values()])
        if errors[0] > 1e-6:  # else the results are exact, or nearly
            line([f"{k} × {n}", f"{budget:.0e}", *map(percent, errors), f"{errors[0] / errors[-1]:.1f}"])
            ratios.append(errors / errors[-1])
    line(["Error / default's", "", *(f"{x:.2f}" for x in np.exp(np.log(ratios).mean(axis=0))), ""])


def equal_time(work: Path) -> None:
    """The midpoint's budget grows until it takes at least as long as the default."""

    def best(kernel: Any, fronts: list[Case], budget: float) -> tuple[float, float]:
        return min(measure(kernel, fronts, budget) for _ in range(3))

    default, midpoint = hv.load(backend="c"), hv.load(MIDPOINT, backend="c")
    header(["k × n", "Default", "ms", "Midpoint", "ms", "Midpoint / default"])
    for k, n in SIZES:
        fronts, budget = list(cases(work, k, n)), BUDGETS[1]
        ours = best(default, fronts, budget)
        while (theirs := best(midpoint, fronts, budget))[1] < ours[1] and theirs[0] > 1e-9:
            budget *= 1.15
        cells = [
            text for error, seconds in (ours, theirs) for text in (percent(error), f"{1000 * seconds:.3g}")
        ]
        line([f"{k} × {n}", *cells, f"{theirs[0] / ours[0]:.1f}"])


def tameness(work: Path) -> None:
    """No exact result is in reach here, so this measures how far the formula moves the unbiased probe."""
    default, probe = hv.load(backend="c"), hv.load(Model("probe", "cover", 0.0, [(1.0, PROBE)]), backend="c")
    header(["k × n", "Budget", "Largest shift, of the bounds' width", "Largest shift, of the value"])
    for k, n in ((10, 100_000), (20, 1000), (32, 100), (32, 100_000)):
        for budget in (1e8, "auto"):
            shifts = []
            for shape in HELD_OUT_SHAPES:
                points = draw_front(shape, n, k, 0)
                ours, raw = (
                    kernel.hypervolume(points, hv.reference_point(points), budget=budget)
                    for kernel in (default, probe)
                )
                shifts.append(abs(ours.value - raw.value) / np.array([raw.upper - raw.lower, raw.value]))
            line([f"{k} × {n:,}", budget, *map(percent, np.max(shifts, axis=0))])


@click.command(help=__doc__)
@click.argument("study", type=click.Choice(["accuracy", "time", "tameness"]))
@click.option("--work", type=click.Path(path_type=Path), default="build/default")
def main(study: str, work: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    {"accuracy": accuracy, "time": equal_time, "tameness": tameness}[study](work)


if __name__ == "__main__":
    main()
