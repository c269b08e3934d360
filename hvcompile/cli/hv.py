"""`hvcompile hv`."""

from collections.abc import Sequence
from typing import Any

import click

from hvcompile.cli import measuring, options
from hvcompile.cli.curves import Measured, line_up, measure_each, measure_so_far
from hvcompile.cli.estimates import describe_widths, how_to_be_exact
from hvcompile.cli.output import note, write_csv, write_json, write_lines
from hvcompile.cli.scaling import (
    Corner,
    choose_scaling,
    scale_options,
)
from hvcompile.face.progress import in_steps
from hvcompile.pointfiles.columns import unused_names

FIELDS = ("file", "set", "points", "value", "lower", "upper", "exact")


def _print_value(measured: Measured, named: bool) -> None:
    estimate = measured.estimate
    write_lines(None, [repr(float(estimate.value))])
    if not estimate.exact:
        where = measured.step.file.name + (f", set {measured.step.set.label}" if named else "")
        truth = f"the truth is between {float(estimate.lower)} and {float(estimate.upper)}"
        note(f"{where}: an estimate; {truth}. These {describe_widths(estimate)}.")


def _print_table(results: Sequence[Measured], groups: Sequence[str], as_json: bool) -> None:
    """Where a set is named by several columns, they follow the usual fields, each on its own."""
    label = measuring.json_label if as_json else str
    names = [f"group_{name}" if name in FIELDS else name for name in groups]
    extra = unused_names(names, FIELDS) if len(groups) > 1 else []
    rows = [
        [
            step.file.name,
            label(step.set.label),
            points,
            *map(float, (estimate.value, estimate.lower, estimate.upper)),
            bool(estimate.exact),
            *map(label, step.set.key[: len(extra)]),
        ]
        for step, points, estimate in results
    ]
    (write_json if as_json else write_csv)(None, [*FIELDS, *extra], rows)


@click.command("hv")
@click.argument("files", nargs=-1, metavar="[FILE]...")
@options.ref
@scale_options
@measuring.union_option
@click.option("--cumulative", is_flag=True, help="Measure each set together with those before it.")
@measuring.format_options
@options.plot
@options.kernel
@options.reading
def command(
    files: Sequence[str],
    ref: Sequence[float] | None,
    ideal: Corner,
    nadir: Corner,
    union: bool,
    cumulative: bool,
    table: bool,
    as_json: bool,
    plot: str | None,
    **shared: Any,
) -> None:
    """Print the hypervolume of each set of points in the files, or on standard input.

    A file has one point a row: plain numbers with sets divided by blank lines or comments, CSV, TSV or
    .npy, and may be compressed. Standard error says when a value is an estimate, and gives its bounds.

    \b
      hvcompile hv front.txt --ref "1 1 1"
      hvcompile hv log.csv --columns loss,accuracy --maximize accuracy --group-by run,generation --table
    """
    measuring.refuse_together(table=table, json=as_json)
    inputs, kernel, settings = measuring.prepare(files, union, plot=plot, **shared)
    scaling = choose_scaling(inputs, kernel, ref, ideal, nadir)
    measure = measure_so_far if cumulative else measure_each

    curves, along = line_up(inputs, [measuring.sets_of(file, union) for file in inputs])
    results: list[list[Measured]] = []
    for curve in in_steps(curves):
        results.append([])
        for measured in measure(curve, scaling, kernel, maximize=scaling.maximize, **settings):
            results[-1].append(measured)
            if not (table or as_json):
                _print_value(measured, named=along != "file")

    every = [measured for own in results for measured in own]
    if table or as_json:
        _print_table(every, inputs[0].group_names, as_json)
    if estimates := sum(not measured.estimate.exact for measured in every):
        told = f"Estimates: {estimates:,} of {len(every):,} values. " if table or as_json else ""
        note(told + how_to_be_exact(kernel))
    if plot:
        from hvcompile.cli.curve_plot import plot_curves

        quantity = "hypervolume" + " so far" * cumulative + " (normalised)" * (scaling.span is not None)
        plot_curves(plot, curves, results, along, quantity)
