"""`hvcompile train`: from datasets to a model file."""

from collections.abc import Callable
from dataclasses import fields, replace
from itertools import combinations
from pathlib import Path
from typing import Any

import click

from hvcompile.cli import options
from hvcompile.cli.destinations import check_outputs, model_file
from hvcompile.cli.output import count, note
from hvcompile.cli.training_io import (
    defaults,
    gather_sources,
    generated_fronts,
    print_table,
    read_datasets,
    split_paths,
    which_formula,
)
from hvcompile.files import is_stream
from hvcompile.kinds import DEFAULT_KIND
from hvcompile.model import load_model
from hvcompile.search.dataset import Dataset
from hvcompile.search.labelling import make_dataset
from hvcompile.search.settings import Settings
from hvcompile.search.task import ModelFront
from hvcompile.search.training import Training, run


def _setting(name: str, kind: type, meaning: str) -> Callable[[Any], Any]:
    default = defaults(lambda task: getattr(task.settings, name))
    return click.option(f"--{name}", type=kind, metavar="N", help=f"{meaning}  {default}")


def _checkpoint_of(output: Path) -> Path:
    return output.with_name(f"{output.name.removesuffix('.json')}.checkpoint")


def _pairs(datasets: list[Dataset], directory: Path) -> dict[Path, list[Dataset]]:
    if len({dataset.name for dataset in datasets}) < max(2, len(datasets)):
        raise click.UsageError("--pairs needs two or more datasets, with different file names.")
    return {directory / f"{a.name}+{b.name}.json": [a, b] for a, b in combinations(datasets, 2)}


def _list(training: Training, front: ModelFront, chosen: int) -> None:
    rows = []
    for number, model in enumerate(front.models):
        formula = model.formula(training.rows.formula)
        scores = formula.provenance["scores"]
        errors = [f"{scores[key]:.4g}" for key in ("fitted", "held_out")]
        rows.append(
            [f"{number}{' *' * (number == chosen)}", str(len(formula.terms)), str(scores["cost"]), *errors]
        )
    measure = training.task.measure
    print_table(["model", "terms", "cost", f"fitted {measure}", f"held-out {measure}"], rows)


@click.command("train")
@click.argument("data", nargs=-1, metavar="[DATA.npz|FILE]...")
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
@which_formula
@generated_fronts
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
    help="Evolve a correction to the rays, and not the whole formula (cover).  [default: on]",
)
@click.option(
    "--screen/--no-screen",
    default=None,
    help="Also fit fronts unlike the data, so as to stay sane on others (moments).  [default: on]",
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
@options.reading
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
    formula: str | None,
    model: str | None,
    problems: list[str],
    shapes: list[str],
    objectives: list[range] | None,
    **reading: Any,
) -> None:
    """Evolve one of a model's formulas by multigene genetic programming.

    It learns from datasets, or straight from FILEs of fronts, problems and shapes, which it samples as
    `dataset --seed 0` does.

    A fifth of each dataset is held out: whole runs or files, or failing those its last rows. The model
    written is the cheapest within 1% of the least held-out error. To take another, run the same command with
    --resume --list, and then with --resume --pick N.
    """
    names = ("name", "seed", "resume", *(field.name for field in fields(Settings)))
    settings = {name: reading.pop(name) for name in names}
    if not (data or problems or shapes):
        raise click.UsageError("give datasets, files of fronts, --problem or --shape.")
    if pairs and (checkpoint or pick is not None):
        raise click.UsageError("--pairs makes many models, so it takes neither --checkpoint nor --pick.")
    if not pairs:
        options.OutputFile().convert(output, None, click.get_current_context())
        if is_stream(output) and not checkpoint:
            raise click.UsageError(f"no checkpoint can lie beside {output}. Give --checkpoint.")
    paths, files = split_paths(data)
    datasets, held = read_datasets(paths), read_datasets(holdout)
    if pairs and len(paths) < len(data) + len(problems + shapes):
        raise click.UsageError("--pairs takes only datasets.")
    tasks = _pairs(datasets, output) if pairs else {output: datasets}
    checkpoints = {path: Path(checkpoint or _checkpoint_of(path)) for path in tasks}
    check_outputs([*data, *holdout, model_file(model)], files=[*tasks, *checkpoints.values()])
    if files or problems or shapes or objectives:
        kind = load_model(model).kind if model else DEFAULT_KIND
        plan = kind.role(formula).task.plan
        made = make_dataset(
            gather_sources(files, problems, shapes, objectives, plan, 0, reading),
            kind.name,
            0,
            formula=formula,
            model=model,
            jobs=jobs,
            scheduler=scheduler,
            progress=not quiet,
        )
        tasks[output] = [*datasets, replace(made, name="fronts")]
    trainings = {
        path: Training(
            tables, holdout=held, formula=formula, model=model, checkpoint=checkpoints[path], **settings
        )
        for path, tables in tasks.items()
    }
    if pairs:
        output.mkdir(parents=True, exist_ok=True)
    try:
        run(list(trainings.values()), jobs, scheduler, progress=not quiet)
        for path, training in trainings.items():
            front = training.front()
            chosen = front.pick(pick)
            chosen.save(path)
            if listing:
                _list(training, front, front.choice if pick is None else pick)
            evolved = chosen.formula(training.rows.formula)
            scores = evolved.provenance["scores"]
            note(
                f"Wrote {path}: {count(len(evolved.terms), 'term')}, seed {training.seed}. "
                f"{training.task.measure} {scores['fitted']:.4g} fitted, {scores['held_out']:.4g} held out."
            )
    except KeyboardInterrupt:
        note("Add --resume to the same command to go on.")
        raise
