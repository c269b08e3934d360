"""What `dataset`, `train` and `evaluate` share: reading fronts and datasets, and printing tables."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import click
import numpy as np

from hvcompile.cli.output import count, note
from hvcompile.cli.reading import read_files
from hvcompile.search.dataset import Dataset, load_dataset
from hvcompile.search.fronts import Given


def read_fronts(paths: Sequence[str], subsets: int, reading: dict[str, Any]) -> list[Given]:
    """One source to a file, minimised. Files need not have the same objectives."""
    sources = []
    for path in paths:
        (file,) = read_files([path], **reading)
        signs = np.where(file.maximize, -1.0, 1.0)
        sources.append(Given(Path(file.name).name, [each.points * signs for each in file.sets], subsets))
    return sources


def read_datasets(paths: Iterable[str]) -> list[Dataset]:
    datasets = list(map(load_dataset, paths))
    for dataset in datasets:
        if dataset.dropped:
            note(f"{dataset.name}: dropped {count(dataset.dropped, 'row')} with NaN, kept {len(dataset):,}.")
    return datasets


def refuse_overwrite(outputs: Iterable[str | Path | None], inputs: Iterable[str | Path]) -> None:
    taken = {Path(path).resolve() for path in inputs}
    for path in filter(None, outputs):
        if str(path) == "-":
            raise click.UsageError("this command writes files, and cannot write to standard output.")
        if Path(path).resolve() in taken:
            raise click.UsageError(f"{path} would be overwritten. Name another output.")
        taken.add(Path(path).resolve())


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """The first column to the left, and the others to the right."""
    lines = [header, *rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for first, *others in lines:
        cells = [cell.rjust(width) for cell, width in zip(others, widths[1:], strict=True)]
        click.echo("  ".join([first.ljust(widths[0]), *cells]).rstrip())
