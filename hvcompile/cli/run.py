"""`hvcompile run`: SMS-EMOA on a test problem or on the user's own function."""

import contextlib
import os
import re
import sys
from collections.abc import Callable
from typing import Any

import click
import numpy as np

from hvcompile.cli import options
from hvcompile.cli.destinations import check_outputs, model_file
from hvcompile.cli.output import count, note, write_csv
from hvcompile.cli.run_function import NamedFunction
from hvcompile.face.engine import MAX_OBJECTIVES
from hvcompile.face.results import Floats
from hvcompile.files import is_stream
from hvcompile.optimize import Result, Solutions, get_problem, sms_emoa
from hvcompile.pointfiles import PointFileError, source
from hvcompile.pointfiles.columns import fold
from hvcompile.pointfiles.objectives import filled_columns
from hvcompile.pointfiles.reader import Reading, load_table

Bounds = tuple[float, ...] | None


def _read_initial(path: str, variables: int) -> Floats:
    """The columns x1, x2... of a table, or all its columns if it has none of those names."""
    try:
        table = load_table(source.read_bytes(path), source.suffix(path), Reading())
        named = {
            int(m[1]): i for i, name in enumerate(table.names) if (m := re.fullmatch(r"x_?(\d+)", fold(name)))
        }
        columns = [named[number] for number in sorted(named)] or filled_columns(table, ())
        if len(columns) != variables:
            raise PointFileError(f"has {count(len(columns), 'variable')}, but the problem has {variables}")
        return table.numbers(columns)
    except PointFileError as error:
        raise ValueError(f"{path}: {error}") from None


def _flags(maximize: str | None, objectives: int | None) -> bool | list[bool]:
    if maximize is None or maximize.lower() == "all":
        return maximize is not None
    if objectives is None:
        raise click.UsageError(
            "To maximise only some objectives, also say how many there are: --objectives K."
        )
    numbers = [part.removeprefix("f") for part in maximize.lower().replace(",", " ").split()]
    if not numbers or not all(n.isdecimal() and 1 <= int(n) <= objectives for n in numbers):
        raise click.UsageError(
            f"--maximize takes objectives from 1 to {objectives}, such as 1,3; not {maximize!r}."
        )
    return [number in map(int, numbers) for number in range(1, objectives + 1)]


def _problem(
    name: str, objectives: int | None, lower: Bounds, upper: Bounds, variables: int | None
) -> tuple[Callable[..., Any], tuple[Floats, Floats]]:
    if ":" not in name:
        problem = get_problem(name, objectives or 2)
        if objectives is None or lower or upper or variables:
            raise click.UsageError("A test problem needs --objectives, and has its own variables and bounds.")
        return problem, (problem.lower, problem.upper)
    if lower is None or upper is None:
        raise click.UsageError("Your own function needs --lower and --upper.")
    variables = variables or max(len(lower), len(upper))
    for flag, values in (("--lower", lower), ("--upper", upper)):
        if len(values) not in (1, variables):
            raise click.UsageError(f"{flag} has {len(values)} numbers, but there are {variables} variables.")
    return NamedFunction(name), (np.resize(lower, variables), np.resize(upper, variables))


def _write(path: str | None, table: Solutions, constrained: bool) -> None:
    header = [f"x{i + 1}" for i in range(table.x.shape[1])] + [f"f{i + 1}" for i in range(table.f.shape[1])]
    rows = np.column_stack([table.x, table.f, *[table.violation] * constrained])
    write_csv(path, header + ["violation"] * constrained, (row.tolist() for row in rows))


def _partial_name(path: str | None, initial: str | None) -> str | None:
    """A name that cannot pass for a finished result, and replaces neither one nor the run's own input."""
    if path is None or path == "-" or is_stream(path):
        return path
    name = f"{path.removesuffix('.csv')}.partial.csv"
    is_input = initial and os.path.realpath(initial) == os.path.realpath(name)
    return _partial_name(name, None) if is_input else name


def _write_both(
    path: str | None, table: Solutions, archive_path: str | None, archive: Solutions | None, constrained: bool
) -> None:
    """Writes the table and any archive. Neither is lost because the other cannot be written."""
    try:
        if archive is not None:
            _write(archive_path, archive, constrained)
    finally:
        try:
            _write(path, table, constrained)
        except OSError:
            if path not in (None, "-") and archive_path != "-":
                note(f"{path} cannot be written, so its rows go to standard output.")
                _write(None, table, constrained)
            raise


def _rescue(
    result: Result, output: str | None, archive: str | None, initial: str | None, constrained: bool
) -> None:
    """Writes what a broken run had."""
    output, archive = _partial_name(output, initial), _partial_name(archive, initial)
    _write_both(output, result.population, archive, result.archive, constrained)
    for path, what in [(output, "population"), (archive, "archive")][: 1 + (result.archive is not None)]:
        place = "standard output" if path in (None, "-") else path
        note(f"Stopped after {count(result.evaluations, 'evaluation')}; the {what} went to {place}.")


def _summary(result: Result) -> str:
    failed = f" ({result.failures:,} failed)" if result.failures else ""
    selection = "" if result.exact else " Some evictions rest on estimates."
    front = count(len(result.front), "solution")
    spent = count(result.evaluations, "evaluation")
    return f"{front} on the front after {spent}{failed}, seed {result.seed}.{selection}"


@click.command("run")
@click.argument("problem")
@click.option(
    "--objectives",
    type=click.IntRange(2, MAX_OBJECTIVES),
    metavar="K",
    help="How many; a test problem needs it.",
)
@click.option("--lower", type=options.Vector(), help="Lower bounds: one for each variable, or one for all.")
@click.option("--upper", type=options.Vector(), help="Upper bounds, likewise.")
@click.option(
    "--variables", type=click.IntRange(min=1), metavar="N", help="How many, if the bounds do not say."
)
@click.option("--constraints", metavar="MODULE:FUNCTION", help="Returns values that must be at most 0.")
@click.option("--constrained", is_flag=True, help="The function itself returns (objectives, constraints).")
@options.maximize
@click.option(
    "--size", type=click.IntRange(min=2), default=100, show_default=True, help="The population's size."
)
@click.option("--evaluations", type=click.IntRange(min=1), default=20_000, show_default=True, help="In all.")
@options.seed
@click.option("--initial", metavar="FILE", help="Start from the columns x1, x2, ... of this file.")
@click.option(
    "--batch", type=click.IntRange(min=1), default=1, metavar="N", help="Children to evaluate together."
)
@click.option("--vectorized", "--vectorised", is_flag=True, help="The functions take one row per solution.")
@options.jobs
@options.scheduler
@click.option(
    "-o", "--output", type=options.OutputFile(), help="Write the front here, not to standard output."
)
@click.option("--archive", type=options.OutputFile(), help="Write every evaluation to this CSV file.")
@click.option("--checkpoint", type=options.OutputFile(), help="Save the run here every few seconds.")
@click.option("--resume", is_flag=True, help="Go on from the checkpoint, if it exists.")
@options.plot
@options.ref
@options.kernel
def command(
    problem: str,
    objectives: int | None,
    lower: Bounds,
    upper: Bounds,
    variables: int | None,
    constraints: str | None,
    constrained: bool,
    maximize: str | None,
    initial: str | None,
    output: str | None,
    archive: str | None,
    plot: str | None,
    **settings: Any,
) -> None:
    """Optimise PROBLEM with SMS-EMOA, and write its front as CSV.

    PROBLEM is dtlz1 to dtlz7, wfg1 to wfg9, or your own function as module:function or file.py:function.
    It takes an array of variables and returns the objectives.

    \b
      hvcompile run dtlz2 --objectives 5 -o front.csv --plot run.png
      hvcompile run beam:cost --lower 0.1 --upper "2 10 10 2"
    """
    settings |= options.kernel_settings(
        **{n: settings.pop(n) for n in ("exact", "tolerance", "budget", "threads")}
    )
    if constrained and (constraints or ":" not in problem):
        raise click.UsageError("--constrained is for a function of yours that returns its own constraints.")
    has_violations = constrained or bool(constraints)

    # What the user's code prints must not end up among the results.
    with contextlib.redirect_stdout(sys.stderr):
        objective, bounds = _problem(problem, objectives, lower, upper, variables)
        constraint = NamedFunction(constraints) if constraints else constrained
    # The user's functions, and whatever they import, are inputs too.
    modules = [getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values())]
    inputs = [initial, model_file(settings["model"]), *modules]
    check_outputs(inputs, [output or "-", archive], [plot, settings["checkpoint"]])

    try:
        with contextlib.redirect_stdout(sys.stderr):
            result = sms_emoa(
                objective,
                *bounds,
                constraints=constraint,
                maximize=_flags(maximize, objectives),
                initial=None if initial is None else _read_initial(initial, len(bounds[0])),
                archive=archive is not None,
                progress=sys.stderr.isatty(),
                **settings,
            )
    except BaseException as error:
        if getattr(error, "partial_result", None) is not None:
            _rescue(vars(error)["partial_result"], output, archive, initial, has_violations)
        raise

    _write_both(output, result.front, archive, result.archive, has_violations)
    note(_summary(result))
    if not len(result.front):
        least = np.fmin.reduce(result.population.violation[~result.population.failed], initial=np.nan)
        note(
            "Every evaluation failed."
            if np.isnan(least)
            else f"None is feasible; the least violation is {least:g}."
        )
        raise SystemExit(1)
    if plot is not None:
        from hvcompile.cli.run_plot import draw_run

        draw_run(plot, result, problem, settings["ref"])
