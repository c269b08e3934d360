"""`hvcompile evaluate`: a model's accuracy on datasets, and beside its rivals on fronts."""

import math
from collections.abc import Sequence
from typing import Any

import click
import numpy as np

from hvcompile.cli import options
from hvcompile.cli.destinations import check_outputs, model_file
from hvcompile.cli.evaluate_plot import Panel, plot_panels
from hvcompile.cli.output import count, note
from hvcompile.cli.training_io import print_table, read_datasets, read_fronts
from hvcompile.kinds.cover.cells import MIDPOINT
from hvcompile.model import Model, load_model
from hvcompile.search.comparison import QUESTIONS, compare
from hvcompile.search.fronts import MIN_POINTS, Given, normalise
from hvcompile.search.scores import score


def _percent(share: float) -> str:
    return (
        f"{100 * share:.3g}%"
        if share < 10
        else f"{100 * share:.0f}%"
        if share < 1e6
        else f"{100 * share:.2g}%"
    )


def _on_datasets(model: Model, paths: Sequence[str]) -> list[Panel]:
    rows, panels = [], []
    for dataset in read_datasets(paths):
        scores = score(model, dataset)
        pearson = "-" if math.isnan(scores.pearson) else f"{scores.pearson:.4f}"
        counts = [f"{len(dataset):,}", f"{scores.undefined:,}"]
        rows.append([dataset.name, *counts, f"{scores.rmse:.4g}", pearson, _percent(scores.relative)])
        panels.append(Panel(dataset.name, scores.quantity, {"": (scores.true, scores.predicted)}))
    print_table(["dataset", "rows", "undefined", "RMSE", "Pearson", "relative error"], rows)
    return panels


def _on_fronts(model: Model, sources: Sequence[Given], budget: float | None, exact: bool) -> list[Panel]:
    fronts: list[Any] = []
    for source in sources:
        if model.objectives not in (None, source.objectives):
            raise ValueError(
                f"{source.label} has {source.objectives} objectives, and the model is for {model.objectives}"
            )
        fronts += map(normalise, source.fronts(np.random.default_rng(0)))
    if not fronts:
        raise ValueError(f"no front has {MIN_POINTS} or more non-dominated points")
    label = model.source or model.name
    rivals = {label: model, "default": load_model("default"), "midpoint": MIDPOINT}
    trials = compare(rivals, fronts, budget, exact)

    rows = []
    for name, by_question in trials.items():
        cells = [name]
        for question in QUESTIONS:
            errors = [trial.error for trial in by_question[question]]
            seconds = sum(trial.seconds for trial in by_question[question]) / len(fronts)
            cells += [_percent(float(np.mean(errors))), _percent(max(errors)), f"{1000 * seconds:.3g}"]
        rows.append(cells)
    note(f"Relative error on {count(len(fronts), 'front')}, at equal budget:")
    print_table(["model", "hypervolume", "worst", "ms", "contributions", "worst", "ms"], rows)
    if not any(trial.error for question in QUESTIONS for trial in trials["midpoint"][question]):
        note("The cover models were exact on these fronts, so their formulas played no part.")
    if unsure := sum(not trial.certain for question in QUESTIONS for trial in trials[label][question]):
        note(
            f"{unsure} of the {2 * len(fronts)} true results are the default's estimates at a far larger "
            "budget. --exact waits for exact ones."
        )

    def values(name: str, question: str) -> tuple[Any, Any]:
        each = trials[name][question]
        return np.concatenate([t.true for t in each]), np.concatenate([t.predicted for t in each])

    return [
        Panel(q, q.removesuffix("s"), {name: values(name, q) for name in trials}, True) for q in QUESTIONS
    ]


@click.command("evaluate")
@click.argument("model")
@click.argument("files", nargs=-1, required=True, metavar="DATA.npz|FILE...")
@click.option(
    "--budget",
    type=click.FloatRange(1, 1e15),
    metavar="N",
    help="For fronts: the work for a hypervolume, of which each contribution gets a tenth. By default, too "
    "little for the exact result.",
)
@click.option("--exact", is_flag=True, help="For fronts: wait for the exact truth, however long it takes.")
@options.plot
@options.reading
def command(
    model: str, files: tuple[str, ...], budget: float | None, exact: bool, plot: str | None, **reading: Any
) -> None:
    """Score a model on datasets (.npz), or on files of fronts.

    On a dataset it prints RMSE, Pearson's correlation and the mean relative error. On fronts it compares the
    model's hypervolumes and contributions with those of the default model and the plain midpoint.
    """
    check_outputs([*files, model_file(model)], ["-"], [plot])
    loaded = load_model(model)
    tables = [path for path in files if path.lower().endswith(".npz")]
    sources = read_fronts([path for path in files if path not in tables], 0, reading)
    panels = _on_datasets(loaded, tables) if tables else []
    if sources:
        panels += _on_fronts(loaded, sources, budget, exact)
    if plot:
        plot_panels(plot, panels)
