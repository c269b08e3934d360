"""What `hvcompile run` writes and says, after a whole run or a broken one."""

import contextlib
import os
import sys
from collections.abc import Iterator

import numpy as np

from hvcompile.cli.output import count, note, write_csv
from hvcompile.files import is_stream
from hvcompile.optimize import Result, Solutions


@contextlib.contextmanager
def printing_to_stderr() -> Iterator[None]:
    """Keeps what the user's code prints out of the results, also from workers and programs that it starts."""
    results = os.dup(1)
    os.dup2(2, 1)
    try:
        with contextlib.redirect_stdout(sys.stderr):
            yield
    finally:
        os.dup2(results, 1)
        os.close(results)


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


def write_tables(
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


def rescue(
    result: Result, output: str | None, archive: str | None, initial: str | None, constrained: bool
) -> None:
    """Writes what a broken run had."""
    output, archive = _partial_name(output, initial), _partial_name(archive, initial)
    write_tables(output, result.population, archive, result.archive, constrained)
    for path, what in [(output, "population"), (archive, "archive")][: 1 + (result.archive is not None)]:
        place = "standard output" if path in (None, "-") else path
        note(f"Stopped after {count(result.evaluations, 'evaluation')}; the {what} went to {place}.")


def summarise(result: Result, allowed: int) -> None:
    """Says how the run ended, given that it was `allowed` so many evaluations."""
    front, spent = count(len(result.front), "solution"), count(result.evaluations, "evaluation")
    failed = f" ({result.failures:,} failed)" if result.failures else ""
    remarks = {
        " Every design has been evaluated.": result.evaluations < allowed,
        " The run was asynchronous, so the seed does not repeat it.": not result.repeatable,
        " Some evictions rest on estimates.": not result.exact,
    }
    said = "".join(remark for remark, applies in remarks.items() if applies)
    note(f"{front} on the front after {spent}{failed}, seed {result.seed}.{said}")
    if not len(result.front):
        violations = result.population.violation[~result.population.failed]
        if len(violations):
            note(f"None is feasible; the least violation is {violations.min():g}.")
        else:
            note("Every evaluation failed.")
