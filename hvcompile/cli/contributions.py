"""`hvcompile contributions`."""

from collections.abc import Iterator, Sequence
from typing import Any

import click
import numpy as np

from hvcompile.cli import measuring, options
from hvcompile.cli.estimates import describe_widths, how_to_be_exact
from hvcompile.cli.output import note, write_csv, write_json, write_lines
from hvcompile.cli.scaling import (
    Corner,
    choose_scaling,
    scale_options,
)
from hvcompile.face.progress import in_steps
from hvcompile.face.results import Estimate
from hvcompile.pointfiles import PointFile, PointSet
from hvcompile.pointfiles.columns import unused_names
from hvcompile.pointfiles.table import Floats
from hvcompile.pointfiles.writer import write_rows

FIELDS = ("file", "set", "line", "value", "lower", "upper", "exact")


class _Results:
    """The contributions of a file's points, in the file's order, each within its own set."""

    def __init__(self, file: PointFile, sets: Sequence[PointSet]) -> None:
        self.file, self.sets = file, sets
        self.value, self.lower, self.upper = np.zeros((3, len(file.points)))
        self.exact = np.ones(len(file.points), dtype=bool)
        self.set = np.zeros(len(file.points), dtype=np.intp)
        for number, each in enumerate(sets):
            self.set[each.rows] = number

    def add(self, each: PointSet, found: Estimate[Floats]) -> None:
        self.value[each.rows], self.exact[each.rows] = found.value, found.exact
        self.lower[each.rows], self.upper[each.rows] = found.lower, found.upper
        if not found.exact and len(each.rows):
            where = measuring.describe_set(self.file, each, len(self.sets))
            note(f"{where}: estimates, whose {describe_widths(found)}.")

    def new_columns(self) -> dict[str, Floats]:
        """What --rows adds to the file, under names that it does not have."""
        columns = {"contribution": self.value}
        if not self.exact.all():
            columns |= {"contribution_lower": self.lower, "contribution_upper": self.upper}
        names = unused_names(columns, self.file.table.names if self.file.table else ())
        if names != list(columns):
            note(f"{self.file.name}: has such a column already, so added {', '.join(names)}.")
        return dict(zip(names, columns.values(), strict=True))

    def rows(self, as_json: bool) -> Iterator[tuple[object, ...]]:
        labels = [measuring.json_label(each.label) if as_json else each.label for each in self.sets]
        columns = (self.set, self.file.lines, self.value, self.lower, self.upper, self.exact)
        for number, *fields in zip(*(column.tolist() for column in columns), strict=True):
            yield (self.file.name, labels[number], *fields)

    def blocks(self) -> list[Floats]:
        """The values, divided where the file has blank lines."""
        if self.file.group_names:
            return [self.value]
        return [self.value[each.rows] for each in self.sets if len(each.rows)]


def _plain_lines(results: Sequence[_Results]) -> Iterator[str]:
    for number, block in enumerate(block for result in results for block in result.blocks()):
        if number:
            yield ""
        yield from map(repr, block.tolist())


@click.command("contributions")
@click.argument("files", nargs=-1, metavar="[FILE]...")
@options.ref
@scale_options
@measuring.union_option
@measuring.format_options
@click.option("--rows", is_flag=True, help="Print the file's own rows, each with its contribution added.")
@measuring.output_options
@options.kernel
@options.reading
def command(
    files: Sequence[str],
    ref: Sequence[float] | None,
    ideal: Corner,
    nadir: Corner,
    union: bool,
    table: bool,
    as_json: bool,
    rows: bool,
    output: str | None,
    verbatim: bool,
    **shared: Any,
) -> None:
    """Print what each point adds: the hypervolume that its set would lose without it.

    The values come one a line, in the file's order, with a blank line between sets.

    \b
      hvcompile contributions front.txt --ref "1 1 1"
      hvcompile contributions designs.csv --columns cost,mass --rows -o ranked.csv
    """
    measuring.refuse_together(table=table, json=as_json, rows=rows)
    if rows and len(files) > 1:
        raise click.UsageError("--rows takes one file. For several, give --table.")
    inputs, kernel, settings = measuring.prepare(files, union, output, keep_tables=rows, **shared)
    scaling = choose_scaling(inputs, kernel, ref, ideal, nadir)

    results = [_Results(file, measuring.sets_of(file, union)) for file in inputs]
    for result in in_steps(results):
        for each in in_steps(result.sets):
            points = scaling.apply(each.points)
            result.add(each, kernel.contributions(points, scaling.ref, maximize=scaling.maximize, **settings))

    all_exact = all(result.exact.all() for result in results)
    if table or as_json:
        records = (row for result in results for row in result.rows(as_json))
        (write_json if as_json else write_csv)(output, FIELDS, records)
    elif rows:
        file, every = inputs[0], np.arange(len(inputs[0].points))
        guarded = write_rows(output, file, every, results[0].new_columns(), union=union, verbatim=verbatim)
        measuring.report_guarded(guarded)
    else:
        write_lines(output, _plain_lines(results))
    if not all_exact:
        told = "" if table or as_json or rows else "--table prints the bounds. "
        note(told + how_to_be_exact(kernel))
