"""`hvcompile verify`: check a model or vendored files against exact WFG."""

import contextlib
import os
import shlex
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from hvcompile.cli import options
from hvcompile.cli.destinations import check_outputs, model_file
from hvcompile.cli.output import note
from hvcompile.face.engine import MAX_OBJECTIVES
from hvcompile.runtime.toolchain import split_words


@click.command("verify")
@click.argument("subject", metavar="MODEL|DIR")
@click.option(
    "--objectives",
    type=options.Ranges(2, MAX_OBJECTIVES),
    metavar="COUNTS",
    help="The counts to try, such as 5 or 2-4,8.  [default: 2-10]",
)
@click.option("--target", type=click.Choice(["c", "numpy"]), help="Check only this language.")
@click.option("--property", "properties", multiple=True, metavar="NAME", help="Check only this. Repeatable.")
@click.option("--examples", type=click.IntRange(min=1), metavar="N", help="Trials per property and count.")
@options.seed
@click.option(
    "--model",
    metavar="MODEL",
    help="What the files in DIR should compute, if not the model that they record.",
)
@click.option("--cc", "compiler", metavar="COMMAND", help="The compiler for the files in DIR.")
@click.option("--cflags", metavar="FLAGS", help="Its flags.  [default: -O2]")
@click.option("--baseline", metavar="FILE", help="Fail if accuracy is worse than in this saved table.")
@click.option("--slack", type=click.FloatRange(min=0), help="The share by which it may be.  [default: 0.25]")
@click.option("--save-baseline", type=options.OutputFile(), help="Save the table here, if all is well.")
@click.option(
    "--save-failures", type=options.OutputFile(), help="Save failing inputs here, not in a new file."
)
@click.option("--replay", "failures", metavar="FILE", help="Run only the failing inputs saved in this file.")
def command(
    subject: str,
    target: str | None,
    model: str | None,
    compiler: str | None,
    cflags: str | None,
    save_baseline: str | None,
    save_failures: str | None,
    failures: str | None,
    **search: Any,
) -> None:
    """Check a model or vendored files against exact WFG.

    MODEL is a bundled name or a model file. DIR holds files from `hvcompile build`, which are compiled and
    run as they lie; one such file will do too. Prints the accuracy at each objective count. A failure is
    shrunk to a small front and saved for --replay, and the exit status is then 1.
    """
    search = {name: value for name, value in search.items() if value is not None and value != ()}
    if "objectives" in search:
        search["objectives"] = [k for span in search["objectives"] for k in span]
    if failures and (search or save_baseline):
        raise click.UsageError("--replay runs saved inputs, so takes no options for searching or baselines.")
    sources = [path for pattern in ("*.[ch]", "*.py") for path in Path(subject).glob(pattern)]
    inputs = [model_file(subject), *sources, model_file(model), failures]
    check_outputs(inputs, files=[save_baseline, save_failures])
    check_outputs([search.get("baseline")], files=[save_failures])  # --save-baseline may update it.
    loading: dict[str, Any] = {"model": model, "compiler": compiler}
    loading |= {"flags": split_words(cflags)} if cflags is not None else {}
    loading |= {"targets": [target]} if target else {}

    from hvcompile.verify import replay, run_suite

    with _hypothesis_files_elsewhere():
        if failures:
            report = replay(subject, failures, **loading)
        else:
            report = run_suite(subject, progress=True, **search, **loading)
    click.echo(report)

    if report.failures and (save_failures or not failures):
        path = save_failures or _new_file()
        report.save_failures(path)
        given = {"--model": model, "--cc": compiler, "--cflags": cflags, "--replay": path}
        words = [f"{flag}={value}" for flag, value in given.items() if value is not None]
        note(f"To run these inputs again: {shlex.join(['hvcompile', 'verify', subject, *words])}")
    if not report.ok:
        raise SystemExit(1)
    if save_baseline:
        report.save_baseline(save_baseline)


@contextlib.contextmanager
def _hypothesis_files_elsewhere() -> Iterator[None]:
    """Hypothesis would leave a directory of caches wherever the command is run."""
    from hypothesis.configuration import set_hypothesis_home_dir

    with tempfile.TemporaryDirectory(prefix="hvcompile-") as scratch:
        set_hypothesis_home_dir(scratch)
        try:
            yield
        finally:
            set_hypothesis_home_dir(None)


def _new_file() -> str:
    handle, path = tempfile.mkstemp(prefix="hvcompile-failures-", suffix=".json")
    os.close(handle)
    return path
