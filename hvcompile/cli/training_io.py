"""What `dataset`, `train` and `evaluate` share: options, reading fronts and datasets, and printing tables."""

from collections.abc import Callable, Iterable, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import click
import numpy as np

from hvcompile.cli import options
from hvcompile.cli.output import count, note
from hvcompile.cli.reading import read_files
from hvcompile.face.engine import MAX_OBJECTIVES
from hvcompile.kinds import KINDS
from hvcompile.optimize.problems import NAMES
from hvcompile.optimize.shapes import SHAPES
from hvcompile.search.dataset import Dataset, load_dataset
from hvcompile.search.fronts import Given, Plan, Source


def read_fronts(paths: Sequence[str], subsets: int, reading: dict[str, Any]) -> list[Given]:
    """One source to a file, minimised. Files need not have the same objectives."""
    sources = []
    for path in paths:
        (file,) = read_files([path], **reading)
        signs = np.where(file.maximize, -1.0, 1.0)
        sources.append(Given(Path(file.name).name, [each.points * signs for each in file.sets], subsets))
    return sources


def _names(known: Sequence[str]) -> Callable[[click.Context, click.Parameter, Sequence[str]], list[str]]:
    def match(ctx: click.Context, param: click.Parameter, patterns: Sequence[str]) -> list[str]:
        chosen: list[str] = []
        for pattern in " ".join(patterns).lower().replace(",", " ").split():
            matches = [name for name in known if pattern == "all" or fnmatchcase(name, pattern)]
            if not matches:
                raise click.BadParameter(f"{pattern!r} is not one of {', '.join(known)}.")
            chosen += matches
        return list(dict.fromkeys(chosen))

    return match


generated_fronts = options.combine(
    click.option(
        "--problem",
        "problems",
        multiple=True,
        metavar="NAMES",
        callback=_names(NAMES),
        help="Run SMS-EMOA on dtlz2,wfg4 or 'dtlz*' or all.",
    ),
    click.option(
        "--shape",
        "shapes",
        multiple=True,
        metavar="NAMES",
        callback=_names(SHAPES),
        help=f"Draw fronts: all, or {', '.join(SHAPES)}.",
    ),
    click.option(
        "--objectives",
        type=options.Ranges(2, MAX_OBJECTIVES),
        metavar="K",
        help="For problems and shapes: 5, or 4-8,10.",
    ),
)
_FORMULAS = "; ".join(
    f"{name} has {', '.join(role.name for role in kind.roles)}" for name, kind in KINDS.items()
)
which_formula = options.combine(
    click.option(
        "--formula", metavar="NAME", help=f"The formula, if not the first of its kind: {_FORMULAS}."
    ),
    click.option(
        "--model", metavar="MODEL", help="The model that gives the other formulas, if not the default."
    ),
)


def gather_sources(
    files: Sequence[str],
    problems: list[str],
    shapes: list[str],
    objectives: list[range] | None,
    plan: Plan,
    seed: int,
    reading: dict[str, Any],
) -> list[Source]:
    """The fronts in files, and those that `generated_fronts` asks for."""
    if bool(problems or shapes) != (objectives is not None):
        raise click.UsageError(
            "--objectives goes with --problem and --shape, which need it. A FILE has its own."
        )
    counts = sorted({k for span in objectives or [] for k in span})
    return [*read_fronts(files, plan.subsets, reading), *plan.sources(problems, shapes, counts, seed)]


def split_paths(paths: Sequence[str]) -> tuple[list[str], list[str]]:
    """The datasets, and the files of fronts."""
    tables = [path for path in paths if path.lower().endswith(".npz")]
    return tables, [path for path in paths if path not in tables]


def read_datasets(paths: Iterable[str]) -> list[Dataset]:
    datasets = list(map(load_dataset, paths))
    for dataset in datasets:
        if dataset.dropped:
            note(f"{dataset.name}: dropped {count(dataset.dropped, 'row')} with NaN, kept {len(dataset):,}.")
    return datasets


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """The first column to the left, and the others to the right."""
    lines = [header, *rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for first, *others in lines:
        cells = [cell.rjust(width) for cell, width in zip(others, widths[1:], strict=True)]
        click.echo("  ".join([first.ljust(widths[0]), *cells]).rstrip())


def defaults(value_of: Callable[[Any], object]) -> str:
    """For an option's help: its default for each formula's task."""
    formulas: dict[object, list[str]] = {}
    for kind in KINDS.values():
        for role in kind.roles:
            if role.training:
                formulas.setdefault(value_of(role.task), []).append(role.name)
    told = [f"{value} for {', '.join(names)}" for value, names in formulas.items()]
    return f"[default: {'; '.join(told) if len(told) > 1 else next(iter(formulas))}]"
