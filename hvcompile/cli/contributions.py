"""`hvcompile contributions`."""

from collections.abc import Iterator, Sequence
from typing import Any

import click
import numpy as np

from hvcompile.cli import measuring, options
from hvcompile.cli.destinations import check_outputs, model_file
from hvcompile.cli.measuring import Corner
from hvcompile.cli.output import note, write_csv, write_json, write_lines
from hvcompile.cli.reading import read_files
from hvcompile.pointfiles import PointFile, PointSet
from hvcompile.pointfiles.columns import unused_names
from hvcompile.pointfiles.table import Floats
from hvcompile.pointfiles.writer import check_format, write_rows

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
@measuring.scale_options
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
    exact: bool,
    tolerance: float,
    budget: float | str | None,
    model: str,
    threads: int,
    **reading: Any,
) -> None:
    """Print what each point adds: the hypervolume that its set would lose without it.

    The values come one a line, in the file's order, with a blank line between sets.

    \b
      hvcompile contributions front.txt --ref "1 1 1"
      hvcompile contributions designs.csv --columns cost,mass --rows -o ranked.csv
    """
    measuring.refuse_together(table=table, json=as_json, rows=rows)
    measuring.refuse_together(union=union, group_by=reading["group_by"])
    if rows and len(files) > 1:
        raise click.UsageError("--rows takes one file. For several, give --table.")
    settings = options.kernel_settings(exact=exact, tolerance=tolerance, budget=budget, threads=threads)
    paths = measuring.input_paths(files, reading["maximize"])
    check_outputs([*paths, model_file(model)], [output or "-"])
    inputs = read_files(paths, keep_tables=rows, **reading)
    check_format(output, inputs[0], union)
    kernel = measuring.load_kernel(model, inputs[0], exact)
    frame = measuring.choose_frame(inputs, kernel.kind, ref, ideal, nadir)

    results = [_Results(file, measuring.sets_of(file, union)) for file in inputs]
    for result in results:
        for each in result.sets:
            found = kernel.contributions(
                frame.place(each.points), frame.ref, maximize=frame.maximize, **settings
            )
            result.value[each.rows], result.exact[each.rows] = found.value, found.exact
            result.lower[each.rows], result.upper[each.rows] = found.lower, found.upper
            if not found.exact and len(each.rows):
                where = measuring.describe_set(result.file, each, len(result.sets))
                note(f"{where}: estimates, whose {measuring.describe_widths(found)}.")

    all_exact = all(result.exact.all() for result in results)
    if table or as_json:
        records = (row for result in results for row in result.rows(as_json))
        (write_json if as_json else write_csv)(output, FIELDS, records)
    elif rows:
        (result,) = results
        extra = {"contribution": result.value}
        if not all_exact:
            extra |= {"contribution_lower": result.lower, "contribution_upper": result.upper}
        names = unused_names(extra, result.file.table.names if result.file.table else ())
        if names != list(extra):
            note(f"{result.file.name}: to repeat no name, the new columns are {', '.join(names)}.")
        extra = dict(zip(names, extra.values(), strict=True))
        every = np.arange(len(result.value))
        guarded = write_rows(output, result.file, every, extra, union=union, verbatim=verbatim)
        measuring.report_guarded(guarded)
    else:
        write_lines(output, _plain_lines(results))
    if not all_exact:
        told = "" if table or as_json or rows else "--table prints the bounds. "
        note(told + measuring.how_to_be_exact(kernel.kind))
