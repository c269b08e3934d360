"""Options that several commands share, so that each is spelt, checked and explained once."""

import math
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click
from click.core import ParameterSource

from hvcompile.ranges import parse_ranges

Command = TypeVar("Command", bound=Callable[..., Any])


def combine(*decorators: Callable[[Any], Any]) -> Callable[[Command], Command]:
    """Several options as one decorator, listed by `--help` in this order."""

    def apply(function: Command) -> Command:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


def _finite(text: object) -> float | None:
    try:
        number = float(str(text))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


class Vector(click.ParamType):
    """Finite numbers in one argument: "1 1 1", 1,1,1 or [1, 1, 1]."""

    name = "numbers"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if not isinstance(value, str):
            return value
        text = value.strip().strip("[]()").strip()
        if re.search(r"\d,\d", text) and re.search(r"[^,\s][\s;]+[^,\s]", text):
            self.fail(
                f"{value!r} mixes separators. Write decimals with a point, as in '1.5 2.5'.", param, ctx
            )
        numbers = [_finite(part) for part in re.split(r"\s*[,;]\s*|\s+", text)]
        if None in numbers:
            self.fail(f"{value!r} is not a list of finite numbers, such as '1 1 1'.", param, ctx)
        return tuple(numbers)


class Ranges(click.ParamType):
    """Whole numbers and ranges of them within limits, such as 5 or 2-4,8. The value is a list of ranges."""

    name = "ranges"

    def __init__(self, least: int, most: int) -> None:
        self.least, self.most = least, most

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> list[range]:
        try:
            return parse_ranges(value, self.least, self.most)
        except ValueError as error:
            self.fail(f"{error}.", param, ctx)


class _Tolerance(click.ParamType):
    name = "number"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        number = _finite(value)
        if number is None or number < 0:
            self.fail(f"{value!r} is not a relative error of 0 or more, such as 0.01 for 1%.", param, ctx)
        return number


class _Budget(click.ParamType):
    name = "auto|fast|none|number"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        word = str(value).lower()
        if word in ("auto", "fast", "none"):
            return None if word == "none" else word
        number = _finite(value)
        if number is None or number <= 0:
            self.fail(
                f"{value!r} is not 'auto', 'fast', 'none' or a positive number, such as 1e8.", param, ctx
            )
        return number


class OutputFile(click.Path):
    """A file to write, in a directory that exists: found out now, and not after the work."""

    def __init__(self) -> None:
        super().__init__(dir_okay=False, readable=False, allow_dash=True)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if not Path(value).parent.is_dir():
            self.fail(f"there is no directory {str(Path(value).parent)!r}.", param, ctx)
        return super().convert(value, param, ctx)


def _check_plot(ctx: click.Context, param: click.Parameter, path: str | None) -> str | None:
    if path is not None:
        from hvcompile.plotting import check_plot

        check_plot(path)
    return path


model = click.option(
    "--model", default="default", metavar="MODEL", help="A bundled model's name, or a model file."
)
tolerance = click.option(
    "--tolerance", type=_Tolerance(), default=0.0, help="Stop once the bounds prove this relative error."
)
budget = click.option(
    "--budget",
    type=_Budget(),
    default="auto",
    metavar="auto|none|N",
    help="Cap on work, past which the model estimates. The default, auto, is exact wherever that is cheap.",
)
threads = click.option(
    "--threads", type=click.IntRange(min=1), default=1, metavar="N", help="The result does not depend on it."
)
exact = click.option("--exact", is_flag=True, help="Never estimate, however long it takes.")
kernel = combine(exact, tolerance, budget, model, threads)

ref = click.option(
    "--ref", type=Vector(), help='Reference point, in your own units and direction, such as "1 1 1".'
)
seed = click.option(
    "--seed", type=click.IntRange(min=0), metavar="N", help="The same seed gives the same result."
)
jobs = click.option("--jobs", type=int, default=1, metavar="N", help="Processes to use; -1 is one per core.")
scheduler = click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
plot = click.option(
    "--plot",
    type=OutputFile(),
    callback=_check_plot,
    help="Draw the results into this .png, .svg or .pdf file.",
)


def kernel_settings(
    *, exact: bool, tolerance: float, budget: float | str | None, threads: int = 1
) -> dict[str, Any]:
    """The keyword options of a kernel call, from the flags of `kernel` other than --model."""
    if exact:
        given = click.get_current_context().get_parameter_source("budget") is ParameterSource.COMMANDLINE
        if tolerance or (given and budget is not None):
            raise click.UsageError(
                "--exact leaves no room for --tolerance or --budget. Give one or the other."
            )
        budget = None
    return {"tolerance": tolerance, "budget": budget, "threads": threads}


# How to read point files. The values go to `hvcompile.pointfiles.read_files` under the same names.
columns = click.option(
    "--columns",
    metavar="COLUMNS",
    help="The objectives, by name or by number from 1: cost,mass or 2-4 or 'f*' or all.",
)
maximize = click.option(
    "--maximize",
    "--maximise",
    is_flag=False,
    flag_value="all",
    metavar="[COLUMNS]",
    help="Maximise these columns, or all objectives if none is named.",
)
group_by = click.option(
    "--group-by", metavar="COLUMNS", help="Make one set of the rows that share a value in these columns."
)
reading = combine(
    columns,
    maximize,
    group_by,
    click.option(
        "--violation",
        metavar="COLUMNS",
        help="Constraints: a row is infeasible where one is above 0. Give none to ignore Optuna's.",
    ),
    click.option(
        "--header/--no-header", default=None, help="Whether the first row names the columns, if unclear."
    ),
    click.option(
        "--delimiter", metavar="CHAR", help="What parts the cells, if unclear: a character, tab or space."
    ),
    click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark, if unclear."),
    click.option("--ignore-lines", metavar="LINES", help="Read as if these lines were not there: 1-3,40."),
    click.option(
        "--skip-missing", is_flag=True, help="Leave out rows in which an objective is empty or NaN."
    ),
    click.option("--encoding", default="utf-8", metavar="NAME", help="The text encoding, if not UTF-8."),
)
