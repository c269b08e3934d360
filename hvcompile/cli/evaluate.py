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
from hvcompile.cli.training_io import print_table, read_datasets, read_fronts, split_paths
from hvcompile.model import Model, load_model
from hvcompile.search.comparison import QUESTIONS, SELECTION, Trials, compare, exact_anyway, speed_ups
from hvcompile.search.dataset import Dataset
from hvcompile.search.fronts import MIN_POINTS, Given, normalise
from hvcompile.search.scores import score
from hvcompile.search.task import Simulation
from hvcompile.search.verdict import by_budget, overall, speed_verdict, verdict


def _percent(share: float) -> str:
    return (
        f"{100 * share:.3g}%"
        if share < 10
        else f"{100 * share:.0f}%"
        if share < 1e6
        else f"{100 * share:.2g}%"
    )


def _error(question: str, error: float) -> str:
    return f"{error:.1f}" if question == SELECTION else _percent(error)


def _on_datasets(model: Model, datasets: Sequence[Dataset]) -> list[Panel]:
    rows, panels = [], []
    for dataset in datasets:
        scores = score(model, dataset)
        pearson = "-" if math.isnan(scores.pearson) else f"{scores.pearson:.4f}"
        counts = [f"{len(dataset):,}", f"{scores.undefined:,}"]
        rows.append([dataset.name, *counts, f"{scores.rmse:.4g}", pearson, _percent(scores.relative)])
        panels.append(Panel(dataset.name, scores.quantity, {"": (scores.true, scores.predicted)}))
    print_table(["dataset", "rows", "undefined", "RMSE", "Pearson", "relative error"], rows)
    return panels


def _print_trials(trials: Trials) -> None:
    questions = (*QUESTIONS, SELECTION)
    rows = []
    for question in questions:
        errors = [by_budget(each[question]) for each in trials.values()]
        rows += [[question, f"{b:.3g}", *(_error(question, e[b]) for e in errors)] for b in errors[0]]
    print_table(["question", "budget", *trials], rows)
    note("\nGeometric means over the budgets:")
    means = {question: overall(trials, question) for question in questions}
    rows = []
    for name, each in trials.items():
        seconds = np.mean([trial.seconds for found in each.values() for trial in found])
        rows.append([name, *(_error(q, means[q][name]) for q in questions), f"{1000 * seconds:.3g}"])
    print_table(["model", *questions, "ms a call"], rows)


def _searches_otherwise(model: Model, default: Model) -> bool:
    """Whether they differ in a formula that is trained for the speed of exact results."""
    return model.kind == default.kind and any(
        isinstance(role.task, Simulation)
        and model.formula(role.name).terms != default.formula(role.name).terms
        for role in model.kind.roles
    )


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
    default = load_model("default")
    rivals = {"default": default} | default.kind.role().task.baselines()
    label = model.source or model.name
    label = f"./{label}" if label in rivals and model != rivals[label] else label
    trials = compare({label: model} | rivals, fronts, budget, exact)

    note(f"Relative errors, and the evicted point's true rank, on {count(len(fronts), 'front')}:")
    _print_trials(trials)
    if not all(trial.certain for found in trials[label].values() for trial in found):
        note("Some truths are the default's estimates at a far larger budget. --exact waits for exact ones.")
    if label != "default":
        click.echo("Verdict: " + " ".join(verdict(trials, label, "default", exact_anyway(fronts))))
    if _searches_otherwise(model, default):
        click.echo(speed_verdict(speed_ups(model, default, fronts), label, "default"))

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
    help="For fronts: the work for a hypervolume, of which each contribution and eviction gets a tenth. "
    "By default 1e5, 1e6, 1e7 and 1e8 in turn.",
)
@click.option("--exact", is_flag=True, help="For fronts: wait for the exact truth, however long it takes.")
@options.plot
@options.reading
def command(
    model: str, files: tuple[str, ...], budget: float | None, exact: bool, plot: str | None, **reading: Any
) -> None:
    """Score a model on datasets (.npz), or on files of fronts.

    On a dataset it prints RMSE, Pearson's correlation and the mean relative error. On fronts it compares the
    model's hypervolumes, contributions and evictions with the default's at several budgets, and says which
    model is the better. If they differ in `pivot` or `axis_order`, it also times their exact results.
    """
    check_outputs([*files, model_file(model)], ["-"], [plot])
    loaded = load_model(model)
    paths, others = split_paths(files)
    sources, tables = read_fronts(others, 0, reading), []
    for dataset in read_datasets(paths):
        if isinstance(task := dataset.task, Simulation):
            sources += [Given(dataset.name, [front]) for front in task.fronts(dataset)]
        else:
            tables.append(dataset)
    panels = _on_datasets(loaded, tables) if tables else []
    if sources:
        panels += _on_fronts(loaded, sources, budget, exact)
    if plot:
        plot_panels(plot, panels)
