"""`hvcompile hv`."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import click
import numpy as np

from hvcompile.cli import measuring, options
from hvcompile.cli.curves import Curve, Measured, extend_archive, line_up
from hvcompile.cli.destinations import check_outputs, model_file
from hvcompile.cli.measuring import Corner, Frame
from hvcompile.cli.output import note, write_csv, write_json, write_lines
from hvcompile.cli.reading import read_files
from hvcompile.face.results import Estimate
from hvcompile.pointfiles.table import Floats

FIELDS = ("file", "set", "points", "value", "lower", "upper", "exact")

Measure = Callable[[Floats], Estimate[float]]


def _each_set(curve: Curve, frame: Frame, measure: Measure) -> Iterator[Measured]:
    for step in curve.steps:
        yield Measured(step, len(step.set.points), measure(frame.place(step.set.points)))


def _no_less_than(earlier: Estimate[float], estimate: Estimate[float]) -> Estimate[float]:
    """An archive's hypervolume never falls, so nor need its estimate and its lower bound."""
    value = min(max(estimate.value, earlier.value), estimate.upper)
    return Estimate(value, min(max(estimate.lower, earlier.lower), value), estimate.upper, False)


def _so_far(curve: Curve, frame: Frame, measure: Measure) -> Iterator[Measured]:
    signs = np.where(frame.maximize, -1.0, 1.0)
    archive, seen, estimate = np.empty((0, len(signs))), 0, None
    for step in curve.steps:
        points = frame.place(step.set.points)
        seen += len(points)
        extended = extend_archive(archive, points[frame.inside(points)] * signs)
        if estimate is None or extended is not archive:
            archive, earlier, estimate = extended, estimate, measure(extended * signs)
            if earlier is not None and not estimate.exact and frame.ref is not None:
                estimate = _no_less_than(earlier, estimate)
        yield Measured(step, seen, estimate)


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

    def measure(points: Floats) -> Estimate[float]:
        return kernel.hypervolume(points, frame.ref, maximize=frame.maximize, **settings)

    curves, along = line_up(inputs, [measuring.sets_of(file, union) for file in inputs])
    results: list[list[Measured]] = []
    for curve in curves:
        results.append([])
        for measured in (_so_far if cumulative else _each_set)(curve, frame, measure):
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
