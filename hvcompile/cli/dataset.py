"""`hvcompile dataset`: labelled rows from test problems, shapes or the user's fronts."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import Any

import click
import numpy as np

from hvcompile.cli import options
from hvcompile.cli.output import count, note
from hvcompile.cli.training_io import read_fronts, refuse_overwrite
from hvcompile.face.engine import MAX_OBJECTIVES
from hvcompile.kinds import KINDS
from hvcompile.optimize.problems import NAMES
from hvcompile.optimize.shapes import SHAPES
from hvcompile.search.fronts import MIN_POINTS, Draw, Run, Source
from hvcompile.search.labelling import CELLS, COVER_FRONTS, make_dataset

MAX_POINTS = 100_000
_POSITIVE = click.IntRange(min=1)


def _names(patterns: Sequence[str], known: Sequence[str], option: str) -> list[str]:
    chosen: list[str] = []
    for pattern in " ".join(patterns).lower().replace(",", " ").split():
        matches = [name for name in known if pattern == "all" or fnmatchcase(name, pattern)]
        if not matches:
            raise click.BadParameter(f"{pattern!r} is not one of {', '.join(known)}.", param_hint=option)
        chosen += matches
    return list(dict.fromkeys(chosen))


def _size(spans: Sequence[range], rng: np.random.Generator) -> int:
    """Evenly on a log scale within one of the spans."""
    span = spans[int(rng.integers(len(spans)))]
    return min(int(span.start * (span.stop / span.start) ** rng.random()), span[-1])


@click.command("dataset")
@click.argument("files", nargs=-1, metavar="[FILE]...")
@click.option("-o", "--output", type=options.OutputFile(), required=True, help="The .npz file to write.")
@click.option(
    "--features",
    type=click.Choice(list(KINDS)),
    default="cover",
    show_default=True,
    help="The kind of model.",
)
@click.option(
    "--problem", multiple=True, metavar="NAMES", help="Run SMS-EMOA on dtlz2,wfg4 or 'dtlz*' or all."
)
@click.option("--shape", multiple=True, metavar="NAMES", help=f"Draw fronts: all, or {', '.join(SHAPES)}.")
@click.option(
    "--objectives",
    type=options.Ranges(2, MAX_OBJECTIVES),
    metavar="K",
    help="For problems and shapes: 5, or for cover 4-8,10.",
)
@click.option("--runs", type=_POSITIVE, default=1, show_default=True, help="Runs of each problem.")
@click.option(
    "--size",
    type=click.IntRange(min=MIN_POINTS),
    default=Run.size,
    show_default=True,
    help="A run's population.",
)
@click.option(
    "--generations", type=_POSITIVE, default=Run.generations, show_default=True, help="A run's length."
)
@click.option(
    "--every",
    type=_POSITIVE,
    default=Run.every,
    show_default=True,
    help="Offspring between samples of the worst front.",
)
@click.option("--draws", type=_POSITIVE, default=20, show_default=True, help="Fronts of each shape.")
@click.option(
    "--points",
    "sizes",
    type=options.Ranges(MIN_POINTS, MAX_POINTS),
    default="20-300",
    metavar="N",
    show_default=True,
    help="Points in a drawn front.",
)
@click.option(
    "--subsets",
    type=click.IntRange(min=0),
    default=0,
    help="Also take this many random parts of each set in a FILE.",
)
@click.option(
    "--fronts",
    type=_POSITIVE,
    help=f"Most fronts to label from a run or FILE.  [default: all; {COVER_FRONTS} for cover]",
)
@click.option(
    "--cells", type=_POSITIVE, default=CELLS, show_default=True, help="Most cells to label in a result."
)
@options.seed
@options.jobs
@options.scheduler
@options.reading
def command(
    files: tuple[str, ...],
    output: str,
    features: str,
    problem: tuple[str, ...],
    shape: tuple[str, ...],
    objectives: list[range] | None,
    runs: int,
    size: int,
    generations: int,
    every: int,
    draws: int,
    sizes: list[range],
    subsets: int,
    fronts: int | None,
    cells: int,
    seed: int | None,
    jobs: int,
    scheduler: str | None,
    **reading: Any,
) -> None:
    """Make training data from the fronts in FILEs, from runs on test problems, or from shapes.

    A moments dataset has one row to a front, labelled by its hypervolume. A cover dataset has one row to a
    cell, labelled by how much of it is covered.
    """
    refuse_overwrite([output], files)
    if not output.lower().endswith(".npz"):
        raise click.UsageError("a dataset's name must end in .npz, which tells it from a file of points.")
    problems, shapes = _names(problem, NAMES, "--problem"), _names(shape, SHAPES, "--shape")
    if not (files or problems or shapes):
        raise click.UsageError("give files of fronts, --problem or --shape.")
    if bool(problems or shapes) != (objectives is not None):
        raise click.UsageError(
            "--objectives goes with --problem and --shape, which need it. A FILE has its own."
        )
    counts = sorted({k for span in objectives or [] for k in span})
    seed = secrets.randbelow(1 << 32) if seed is None else seed
    rng = np.random.default_rng(seed)

    sources: list[Source] = [*read_fronts(files, subsets, reading)]
    for k in counts:
        sources += [Run(name, k, size, generations, every) for name in problems for _ in range(runs)]
        sources += [Draw(name, k, _size(sizes, rng)) for name in shapes for _ in range(draws)]
    dataset = make_dataset(
        sources, features, seed, fronts=fronts, cells=cells, jobs=jobs, scheduler=scheduler, progress=True
    )
    if problems:
        dataset = replace(
            dataset, recipe={**dataset.recipe, "size": size, "generations": generations, "every": every}
        )
    dataset.save(output)

    rows = count(len(dataset), "front")
    if features == "cover":
        exact = dataset.columns["exact"].mean()
        results = count(len(dataset.starts), "result")
        rows = f"{count(len(dataset), 'cell')} ({exact:.0%} labelled exactly) of {results}"
    origins = count(len(np.unique(dataset.columns["source"])), "source")
    note(f"Wrote {output}: {rows} from {origins}, seed {seed}.")
    if dataset.dropped:
        note(
            f"Dropped {count(dataset.dropped, 'row')} with NaN, as when an objective is constant on a front."
        )
