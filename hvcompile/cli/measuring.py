"""What `hv`, `contributions` and `select` share: their options, their input and their kernel."""

import os
import sys
from collections.abc import Sequence
from typing import Any

import click
import numpy as np

import hvcompile
from hvcompile.cli import options
from hvcompile.cli.destinations import check_outputs, model_file
from hvcompile.cli.output import count, note
from hvcompile.cli.reading import read_files
from hvcompile.face.kernel import Kernel
from hvcompile.face.progress import progress_bar
from hvcompile.pointfiles import PointFile, PointSet
from hvcompile.pointfiles.writer import check_format

union_option = click.option("--union", is_flag=True, help="Take all the sets of a file as one.")
format_options = options.combine(
    click.option("--table", is_flag=True, help="Print CSV, with the bounds."),
    click.option("--json", "as_json", is_flag=True, help="Print the same fields as JSON."),
)
output_options = options.combine(
    click.option("-o", "--output", type=options.OutputFile(), help="Write here, not to standard output."),
    click.option(
        "--verbatim", is_flag=True, help="Copy even cells that a spreadsheet would run as formulas."
    ),
)


def refuse_together(**given: object) -> None:
    flags = [f"--{name.replace('_', '-')}" for name, value in given.items() if value]
    if len(flags) > 1:
        raise click.UsageError(f"{flags[0]} and {flags[1]} do not go together. Give one.")


def _input_paths(paths: Sequence[str], maximize: str | None) -> Sequence[str]:
    """The files to read: standard input if none is named."""
    if paths:
        return paths
    if maximize is not None and (maximize == "-" or os.path.isfile(maximize)):
        raise click.UsageError(f"--maximize took {maximize!r} for a column. Put --maximize after the files.")
    if sys.stdin is None or sys.stdin.isatty():
        raise click.UsageError("Name a point file, or pipe one in.")
    return ["-"]


def _load_kernel(model: str, file: PointFile, exact: bool) -> Kernel:
    kernel = hvcompile.load(model)
    if exact and not kernel.can_be_exact:
        raise ValueError(f"--exact needs a cover model, such as the default: {model} only estimates")
    if kernel.objectives not in (None, len(file.names)):
        raise ValueError(
            f"the model {model} is for {kernel.objectives} objectives, but {file.name} has {len(file.names)}"
        )
    return kernel


def prepare(
    paths: Sequence[str],
    union: bool,
    output: str | None = None,
    plot: str | None = None,
    *,
    model: str,
    exact: bool,
    tolerance: float,
    budget: float | str | None,
    threads: int,
    **reading: Any,
) -> tuple[list[PointFile], Kernel, dict[str, Any]]:
    """Checks the options and the outputs. Returns the files, the kernel, and the options for its calls.

    On a terminal, the rest of the command has a progress bar.
    """
    refuse_together(union=union, group_by=reading["group_by"])
    settings = options.kernel_settings(exact=exact, tolerance=tolerance, budget=budget, threads=threads)
    paths = _input_paths(paths, reading["maximize"])
    check_outputs([*paths, model_file(model)], [output or "-"], [plot])
    context = click.get_current_context()
    context.with_resource(
        progress_bar(context.info_name or "", sys.stderr is not None and sys.stderr.isatty())
    )
    files = read_files(paths, **reading)
    check_format(output, files[0], union)
    return files, _load_kernel(model, files[0], exact), settings


def sets_of(file: PointFile, union: bool) -> list[PointSet]:
    return [PointSet(("1",), np.arange(len(file.points)), file.points)] if union else file.sets


def describe_set(file: PointFile, each: PointSet, among: int) -> str:
    return f"{file.name}, set {each.label}" if among > 1 else file.name


def json_label(label: str) -> int | str:
    """A set's number as a number, and any other label as text."""
    return (
        int(label)
        if label.isascii() and label.isdigit() and len(label) < 16 and str(int(label)) == label
        else label
    )


def report_guarded(cells: int) -> None:
    if cells:
        note(
            f"Put an apostrophe before {count(cells, 'cell')} that a spreadsheet would run as a formula. "
            "--verbatim leaves them as they are."
        )
