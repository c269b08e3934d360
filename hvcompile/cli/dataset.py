"""`hvcompile dataset`: labelled rows from test problems, shapes or the user's fronts."""

import secrets
from collections.abc import Callable
from dataclasses import fields, replace
from typing import Any

import click
import numpy as np

from hvcompile.cli import options
from hvcompile.cli.destinations import check_outputs, model_file
from hvcompile.cli.output import count, note
from hvcompile.cli.training_io import defaults, gather_sources, generated_fronts, which_formula
from hvcompile.kinds import DEFAULT_KIND, KINDS
from hvcompile.search.fronts import MIN_POINTS, Plan
from hvcompile.search.labelling import make_dataset

MAX_POINTS = 100_000


def _planned(name: str, least: int, meaning: str) -> Callable[[Any], Any]:
    """An option for a field of `Plan`."""
    default = defaults(lambda task: getattr(task.plan, name) or ("all" if least else 0))
    return click.option(
        f"--{name}", type=click.IntRange(min=least), metavar="N", help=f"{meaning}  {default}"
    )


@click.command("dataset")
@click.argument("files", nargs=-1, metavar="[FILE]...")
@click.option("-o", "--output", type=options.OutputFile(), required=True, help="The .npz file to write.")
@click.option(
    "--features",
    "kind",
    type=click.Choice(list(KINDS)),
    default=DEFAULT_KIND.name,
    show_default=True,
    help="The kind of model.",
)
@which_formula
@generated_fronts
@_planned("runs", 1, "Runs of each problem.")
@_planned("size", MIN_POINTS, "A run's population.")
@_planned("generations", 1, "A run's length.")
@_planned("every", 1, "Offspring between samples of the worst front.")
@_planned("draws", 1, "Fronts of each shape.")
@click.option(
    "--points",
    type=options.Ranges(MIN_POINTS, MAX_POINTS),
    metavar="N",
    help="Points in a drawn front.  "
    + defaults(lambda task: ",".join(f"{span[0]}-{span[-1]}" for span in task.plan.points)),
)
@_planned("subsets", 0, "Also take this many random parts of each set in a FILE.")
@_planned("fronts", 1, "Most fronts to label from a run or FILE.")
@_planned("cells", 1, "Most cells to label in a result.")
@options.seed
@options.jobs
@options.scheduler
@options.reading
def command(
    files: tuple[str, ...],
    output: str,
    kind: str,
    formula: str | None,
    model: str | None,
    problems: list[str],
    shapes: list[str],
    objectives: list[range] | None,
    seed: int | None,
    jobs: int,
    scheduler: str | None,
    **rest: Any,
) -> None:
    """Make training data from the fronts in FILEs, from runs on test problems, or from shapes.

    A moments dataset has one row to a front, labelled by its hypervolume. A cover dataset has one row to a
    cell, labelled by how much of it is covered.
    """
    check_outputs([*files, model_file(model)], files=[output])
    if not output.lower().endswith(".npz"):
        raise click.UsageError("a dataset's name must end in .npz, which tells it from a file of points.")
    if not (files or problems or shapes):
        raise click.UsageError("give files of fronts, --problem or --shape.")
    task = KINDS[kind].role(formula).task
    plan = task.plan.changed(**{field.name: rest.pop(field.name) for field in fields(Plan)})
    seed = secrets.randbelow(1 << 32) if seed is None else seed
    dataset = make_dataset(
        gather_sources(files, problems, shapes, objectives, plan, seed, reading=rest),
        kind,
        seed,
        formula=formula,
        model=model,
        fronts=plan.fronts,
        cells=plan.cells or None,
        jobs=jobs,
        scheduler=scheduler,
        progress=True,
    )
    if problems:
        runs = {"size": plan.size, "generations": plan.generations, "every": plan.every}
        dataset = replace(dataset, recipe={**dataset.recipe, **runs})
    dataset.save(output)

    origins = count(len(np.unique(dataset.columns["source"])), "source")
    note(f"Wrote {output}: {task.summary(dataset)} from {origins}, seed {seed}.")
    if dataset.dropped:
        note(
            f"Dropped {count(dataset.dropped, 'row')} with NaN, as when an objective is constant on a front."
        )
