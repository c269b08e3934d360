"""`hvcompile run`: SMS-EMOA on a test problem or on the user's own function."""

import sys
from typing import Any

import click

from hvcompile.cli import options
from hvcompile.cli.destinations import check_outputs, model_file
from hvcompile.cli.run_output import printing_to_stderr, rescue, summarise, write_tables
from hvcompile.cli.run_problem import Bounds, NamedFunction, as_flags, find_problem
from hvcompile.face.engine import MAX_OBJECTIVES
from hvcompile.optimize import sms_emoa
from hvcompile.pointfiles import read_variables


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
@click.option(
    "--integers",
    is_flag=False,
    flag_value="all",
    metavar="[VARIABLES]",
    help="Whole numbers for these variables, such as 1,3-5, or for all if none is named.",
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
@click.option("--asynchronous", is_flag=True, help="Keep every worker busy. The run is then not repeatable.")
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
    integers: str | None,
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

    with printing_to_stderr():
        objective, bounds = find_problem(problem, objectives, lower, upper, variables)
        constraint = NamedFunction(constraints) if constraints else constrained
    # The user's functions, and whatever they import, are inputs too.
    modules = [getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values())]
    inputs = [initial, model_file(settings["model"]), *modules]
    check_outputs(inputs, [output or "-", archive], [plot, settings["checkpoint"]])

    try:
        with printing_to_stderr():
            result = sms_emoa(
                objective,
                *bounds,
                constraints=constraint,
                maximize=as_flags("--maximize", maximize, "f", objectives),
                integers=as_flags("--integers", integers, "x", len(bounds[0])),
                initial=None if initial is None else read_variables(initial, len(bounds[0])),
                archive=archive is not None,
                progress=sys.stderr.isatty(),
                **settings,
            )
    except BaseException as error:
        if getattr(error, "partial_result", None) is not None:
            rescue(vars(error)["partial_result"], output, archive, initial, has_violations)
        raise

    write_tables(output, result.front, archive, result.archive, has_violations)
    summarise(result, settings["evaluations"])
    if not len(result.front):
        raise SystemExit(1)
    if plot is not None:
        from hvcompile.cli.run_plot import draw_run

        draw_run(plot, result, problem, settings["ref"])
