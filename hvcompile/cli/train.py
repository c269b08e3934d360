"""`hvcompile train`: from datasets to a model file."""

from collections.abc import Callable
from itertools import combinations
from pathlib import Path
from typing import Any

import click

from hvcompile.cli import options
from hvcompile.cli.destinations import check_outputs
from hvcompile.cli.output import count, note
from hvcompile.cli.training_io import print_table, read_datasets
from hvcompile.files import is_stream
from hvcompile.search.dataset import Dataset
from hvcompile.search.settings import COVER, Settings
from hvcompile.search.training import ModelFront, Training, run


def _setting(name: str, kind: type, meaning: str) -> Callable[[Any], Any]:
    paper, cover = getattr(Settings, name), getattr(COVER, name)
    default = paper if paper == cover else f"{paper}; {cover} for cover"
    return click.option(f"--{name}", type=kind, metavar="N", help=f"{meaning}  [default: {default}]")


def _checkpoint_of(output: Path) -> Path:
    return output.with_name(f"{output.name.removesuffix('.json')}.checkpoint")


def _pairs(datasets: list[Dataset], directory: Path) -> dict[Path, list[Dataset]]:
    if len({dataset.name for dataset in datasets}) < max(2, len(datasets)):
        raise click.UsageError("--pairs needs two or more datasets, with different file names.")
    return {directory / f"{a.name}+{b.name}.json": [a, b] for a, b in combinations(datasets, 2)}


def _list(front: ModelFront, chosen: int) -> None:
    rows = []
    for number, model in enumerate(front.models):
        scores = model.provenance["scores"]
        errors = [f"{scores[key]:.4g}" for key in ("fitted", "held_out")]
        rows.append(
            [f"{number}{' *' * (number == chosen)}", str(len(model.terms)), str(scores["cost"]), *errors]
        )
    print_table(["model", "terms", "cost", "fitted RMSE", "held-out RMSE"], rows)


@click.command("train")
@click.argument("data", nargs=-1, required=True, metavar="DATA.npz...")
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    required=True,
    help="The model file; with --pairs, a directory.",
)
@click.option(
    "--name",
    default="model",
    show_default=True,
    help="The prefix of the files and C names that `build` makes.",
)
@options.seed
@click.option(
    "--holdout", multiple=True, metavar="DATA.npz", help="Choose by this dataset, and fit all of the others."
)
@click.option("--list", "listing", is_flag=True, help="Print the front of held-out error against cost.")
@click.option("--pick", type=click.IntRange(min=0), metavar="N", help="Write this model of the front.")
@click.option(
    "--resume", is_flag=True, help="Go on from the checkpoint. After a finished search this is quick."
)
@click.option("--checkpoint", type=options.OutputFile(), help="Keep it here, and not beside the model.")
@click.option("--pairs", is_flag=True, help="Train one model on each pair of the datasets.")
@click.option(
    "--symmetric", is_flag=True, help="Average each gene over the cyclic shifts of the objectives (moments)."
)
@click.option(
    "--anchored/--no-anchored",
    default=None,
    help="Evolve a correction to the probe, and not the whole formula (cover).  [default: on]",
)
@_setting("searches", int, "Independent searches, with seeds of their own, to choose among.")
@_setting("population", int, "Formulas in a generation.")
@_setting("generations", int, "Length of a search.")
@_setting("genes", int, "Most genes in a formula.")
@_setting("depth", int, "Most levels in a gene.")
@_setting("crossover", float, "Share of matings; the rest are mutations.")
@_setting("tournament", int, "Formulas that compete to be a parent.")
@_setting("elite", float, "Share that survives unchanged.")
@_setting("constants", float, "Largest size of a new constant.")
@click.option("--functions", metavar="NAMES", help="The operators to use, such as add,sub,mul,div,log.")
@click.option("--features", metavar="NAMES", help="The features to use.")
@click.option("--quiet", is_flag=True, help="Show no progress.")
@options.jobs
@options.scheduler
def command(
    data: tuple[str, ...],
    output: Path,
    holdout: tuple[str, ...],
    listing: bool,
    pick: int | None,
    checkpoint: str | None,
    pairs: bool,
    quiet: bool,
    jobs: int,
    scheduler: str | None,
    **settings: Any,
) -> None:
    """Evolve a model by multigene genetic programming.

    A fifth of each dataset is held out: whole runs or files, or failing those its last rows. The model
    written is the cheapest within 1% of the least held-out error. To take another, run the same command with
    --resume --list, and then with --resume --pick N.
    """
    if pairs and (checkpoint or pick is not None):
        raise click.UsageError("--pairs makes many models, so it takes neither --checkpoint nor --pick.")
    if not pairs:
        options.OutputFile().convert(output, None, click.get_current_context())
        if is_stream(output) and not checkpoint:
            raise click.UsageError(f"no checkpoint can lie beside {output}. Give --checkpoint.")
    datasets, held = read_datasets(data), read_datasets(holdout)
    tasks = _pairs(datasets, output) if pairs else {output: datasets}
    checkpoints = {path: Path(checkpoint or _checkpoint_of(path)) for path in tasks}
    check_outputs(data + holdout, files=[*tasks, *checkpoints.values()])
    trainings = {
        path: Training(tables, holdout=held, checkpoint=checkpoints[path], **settings)
        for path, tables in tasks.items()
    }
    if pairs:
        output.mkdir(parents=True, exist_ok=True)
    try:
        run(list(trainings.values()), jobs, scheduler, progress=not quiet)
        for path, training in trainings.items():
            front = training.front()
            model = front.pick(pick)
            model.save(path)
            if listing:
                _list(front, front.choice if pick is None else pick)
            scores = model.provenance["scores"]
            note(
                f"Wrote {path}: {count(len(model.terms), 'term')}, seed {training.seed}. "
                f"RMSE {scores['fitted']:.4g} fitted, {scores['held_out']:.4g} held out."
            )
    except KeyboardInterrupt:
        note("Add --resume to the same command to go on.")
        raise
