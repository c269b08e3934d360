"""The `hvcompile` command: finds the subcommand, and turns every way that it can end into an exit status."""

import atexit
import gc
import importlib
import os
import sys
import warnings
from typing import Any, TextIO

import click

from hvcompile.cli.output import note
from hvcompile.files import STDOUT, errors_naming

# Each is a module of this package that defines `command`. The summaries are here so that `--help` loads none.
COMMANDS = {
    "hv": "Measure the hypervolume of each set of points.",
    "contributions": "Measure what each point adds to the hypervolume.",
    "select": "Keep the best N points, by the rule of SMS-EMOA.",
    "run": "Optimise a problem with SMS-EMOA.",
    "build": "Compile a model to standalone C and NumPy files.",
    "show": "Print a model's formula.",
    "verify": "Check a model or vendored files against exact hypervolume.",
    "dataset": "Make training data from problems or fronts.",
    "train": "Evolve a model by genetic programming.",
    "evaluate": "Score a model on datasets or fronts.",
}

# Status 1 is left to commands that ran and found a fault, such as `build --check`.
EXIT_ERROR = 2
EXIT_INTERRUPTED = 130
EXIT_CLOSED_PIPE = 141

_USER_ERRORS = (ValueError, OSError, OverflowError, ImportError, MemoryError)


class _Failure(click.ClickException):
    exit_code = EXIT_ERROR


def _describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        path = error.filename2 or error.filename
        return f"{path}: {error.strerror}" if path else error.strerror
    if isinstance(error, MemoryError):
        return f"out of memory. {error}".strip()
    return str(error) or type(error).__name__


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    note(f"Warning: {message}")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return importlib.import_module(f"{__name__}.{cmd_name}").command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        if sys.stdout is None:  # It is closed. A stream that refuses writes makes that an ordinary error.
            os.dup2(os.open(os.devnull, os.O_RDONLY), 1)
            sys.stdout = os.fdopen(1, "w")
        try:
            with warnings.catch_warnings():
                warnings.showwarning = _show_warning
                try:
                    return super().invoke(ctx)
                finally:
                    _flush_output()
        except BrokenPipeError:
            _discard(sys.stdout, sys.stderr)
            ctx.exit(EXIT_CLOSED_PIPE)
        except KeyboardInterrupt:
            note("Interrupted.")
            ctx.exit(EXIT_INTERRUPTED)
        except _USER_ERRORS as error:
            if os.environ.get("HVCOMPILE_DEBUG"):
                raise
            raise _Failure(_describe(error)) from error


def _flush_output() -> None:
    try:
        with errors_naming(STDOUT):
            sys.stdout.flush()
    except OSError:
        _discard(sys.stdout)
        raise


def _discard(*streams: TextIO) -> None:
    """Python flushes its streams again as it exits, and would complain again of one that is broken."""
    null = os.open(os.devnull, os.O_WRONLY)
    for stream in streams:
        os.dup2(null, stream.fileno())


@click.group(
    "hvcompile",
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="hvcompile", message="%(prog)s %(version)s")
def main() -> None:
    """Measure and select by hypervolume, and compile hypervolume models to standalone C and NumPy."""
    atexit.register(gc.freeze)  # Python's last search for garbage would be a tenth of a short command.
