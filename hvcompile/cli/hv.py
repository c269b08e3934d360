"""`hvcompile hv`."""

from collections.abc import Iterator, Sequence
from typing import Any

import click
import numpy as np

from hvcompile.cli import measuring, options
from hvcompile.cli.curves import Curve, Measured, line_up
from hvcompile.cli.destinations import check_outputs, model_file
from hvcompile.cli.measuring import Corner, Frame
from hvcompile.cli.output import note, write_csv, write_json, write_lines
from hvcompile.cli.reading import read_files
from hvcompile.face.dominance import front_ranks
from hvcompile.face.kernel import Kernel
from hvcompile.face.results import Estimate

FIELDS = ("file", "set", "points", "value", "lower", "upper", "exact")


def _each_set(curve: Curve, frame: Frame, kernel: Kernel, **settings: Any) -> Iterator[Measured]:
    for step in curve.steps:
        estimate = kernel.hypervolume(frame.place(step.set.points), frame.ref, **settings)
        yield Measured(step, len(step.set.points), estimate)


def _so_far(curve: Curve, frame: Frame, kernel: Kernel, **settings: Any) -> Iterator[Measured]:
    points = frame.place(np.concatenate([step.set.points for step in curve.steps]))
    counts = np.cumsum([len(step.set.points) for step in curve.steps]).tolist()
    if frame.ref is None:  # The model gives each set its own reference, so each front is measured afresh.
        for step, count in zip(curve.steps, counts, strict=True):
            seen = np.unique(points[:count][frame.inside(points[:count])], axis=0)
            front = seen[front_ranks(np.where(frame.maximize, -seen, seen)) == 0]
            yield Measured(step, count, kernel.hypervolume(front, **settings))
        return
    history = kernel.hypervolume_history(points, frame.ref, **settings)
    columns = [
        np.append(0.0, column)[counts].tolist() for column in (history.value, history.lower, history.upper)
    ]
    for step, count, value, lower, upper in zip(curve.steps, counts, *columns, strict=True):
        yield Measured(step, count, Estimate(value, lower, upper, lower == upper))


def _print_value(measured: Measured, named: bool) -> None:
    estimate = measured.estimate
    write_lines(None, [repr(float(estimate.value))])
    if not estimate.exact:
        where = measured.step.file.name + (f", set {measured.step.set.label}" if named else "")
        note(
            f"{where}: an estimate; the truth is between {float(estimate.lower)} and {float(estimate.upper)}."
        )


def _print_table(results: Sequence[Measured], groups: Sequence[str], as_json: bool) -> None:
    """Where a set is named by several columns, they follow the usual fields, each on its own."""
    label = measuring.json_label if as_json else str
    extra = [f"group_{name}" if name in FIELDS else name for name in groups] if len(groups) > 1 else []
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
@measuring.scale_options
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
    exact: bool,
    tolerance: float,
    budget: float | str | None,
    model: str,
    threads: int,
    **reading: Any,
) -> None:
    """Print the hypervolume of each set of points in the files, or on standard input.

    A file has one point a row: plain numbers with sets divided by blank or # lines, CSV, TSV or .npy, and
    may be compressed. Standard error says when a value is an estimate, and gives its bounds.

    \b
      hvcompile hv front.txt --ref "1 1 1"
      hvcompile hv log.csv --columns loss,accuracy --maximize accuracy --group-by run,generation --table
    """
    measuring.refuse_together(table=table, json=as_json)
    measuring.refuse_together(union=union, group_by=reading["group_by"])
    settings = options.kernel_settings(exact=exact, tolerance=tolerance, budget=budget, threads=threads)
    paths = measuring.input_paths(files, reading["maximize"])
    check_outputs([*paths, model_file(model)], ["-"], [plot])
    inputs = read_files(paths, **reading)
    kernel = measuring.load_kernel(model, inputs[0], exact)
    frame = measuring.choose_frame(inputs, kernel.kind, ref, ideal, nadir)
    measure = _so_far if cumulative else _each_set

    curves, along = line_up(inputs, [measuring.sets_of(file, union) for file in inputs])
    results: list[list[Measured]] = []
    for curve in curves:
        results.append([])
        for measured in measure(curve, frame, kernel, maximize=frame.maximize, **settings):
            results[-1].append(measured)
            if not (table or as_json):
                _print_value(measured, named=along != "file")

    every = [measured for own in results for measured in own]
    if table or as_json:
        _print_table(every, inputs[0].group_names, as_json)
    if estimates := sum(not measured.estimate.exact for measured in every):
        told = f"Estimates: {estimates:,} of {len(every):,} values. " if table or as_json else ""
        note(told + measuring.how_to_be_exact(kernel.kind))
    if plot:
        from hvcompile.cli.curve_plot import plot_curves

        quantity = "hypervolume" + " so far" * cumulative + " (normalised)" * (frame.span is not None)
        plot_curves(plot, curves, results, along, quantity)
