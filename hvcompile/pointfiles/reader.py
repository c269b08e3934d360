"""From paths and the user's options to points."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike, fspath
from typing import Any

import numpy as np

from hvcompile.messages import count, quote
from hvcompile.pointfiles import arrays, source
from hvcompile.pointfiles.columns import fold
from hvcompile.pointfiles.objectives import refuse_summary_rows
from hvcompile.pointfiles.options import Reading
from hvcompile.pointfiles.roles import Roles, find_roles, variable_columns
from hvcompile.pointfiles.sets import PointSet, divide
from hvcompile.pointfiles.source import PointFileError
from hvcompile.pointfiles.table import Floats, Rows, Table
from hvcompile.pointfiles.text import TextTable
from hvcompile.pointfiles.trials import completed_trials, trial_violations


@dataclass
class PointFile:
    name: str
    points: Floats  # one row per point, in the user's units and direction
    names: tuple[str, ...]  # of the objectives; "" where the file gives none
    maximize: tuple[bool, ...]
    sets: list[PointSet]
    group_names: tuple[str, ...]  # of the --group-by columns
    violation: Floats  # one per point; all 0 unless selecting
    lines: Rows  # where each point is in the file, from 1
    rows: Rows  # and in the table
    table: Table | None  # kept only for commands that write rows out again
    notes: list[str]


def load_table(data: bytes, suffix: str, reading: Reading) -> Table:
    if not data.startswith(arrays.MAGIC):
        return TextTable(source.decode(data, reading.encoding), suffix in source.CSV_SUFFIXES, reading)
    if reading.ignore_lines:
        raise PointFileError("is an array, and has no lines for --ignore-lines")
    return arrays.ArrayTable(data)


def _violations(table: Table, roles: Roles, rows: Rows, reading: Reading) -> Floats:
    if not roles.constraints:
        return np.zeros(len(rows))
    if roles.state is not None and reading.violation is None:
        return trial_violations(table, roles.constraints, rows)
    return np.maximum(table.numbers(roles.constraints, rows, reading.skip_missing), 0).sum(axis=1)


def _refuse_unmeasurable(table: Table, roles: Roles, rows: Rows, points: Floats, violation: Floats) -> None:
    """NaN and an infinitely good value leave no hypervolume."""
    bad = np.isnan(points) | (points == np.where(roles.maximize, np.inf, -np.inf))
    for i in np.flatnonzero(bad.any(axis=1) | np.isnan(violation))[:1]:
        j = bad[i].argmax()
        place = table.place(rows[i], roles.objectives[j] if bad[i, j] else roles.constraints[0])
        if not bad[i, j] or np.isnan(points[i, j]):
            raise PointFileError(f"{place}: the value is NaN. Give --skip-missing to leave such rows out.")
        mend = f"give --ignore-lines {table.lines[rows[i]]}" if table.unit == "line" else "remove the row"
        raise PointFileError(
            f"{place}: {points[i, j]} would make the hypervolume infinite. Mend it, or {mend}."
        )


def read_table(table: Table, name: str, reading: Reading) -> PointFile:
    roles = find_roles(table, reading)
    rows = np.arange(len(table)) if roles.state is None else completed_trials(table, roles.state)
    points = table.numbers(roles.objectives, rows, reading.skip_missing)
    refuse_summary_rows(table, points, rows)
    violation = _violations(table, roles, rows, reading)

    if reading.skip_missing and (missing := np.isnan(points).any(axis=1) | np.isnan(violation)).any():
        table.notes.append(f"left out {count(int(missing.sum()), 'row')} with a missing value")
        rows, points, violation = rows[~missing], points[~missing], violation[~missing]
    if not len(rows):
        raise PointFileError(f"holds no points: {table.notes[-1]}" if table.notes else "holds no points")
    if not reading.selecting:
        _refuse_unmeasurable(table, roles, rows, points, violation)
    kept = (violation <= 0) | reading.selecting
    sets = divide(table, roles.groups, rows, points, kept)
    if infeasible := int((~kept).sum()):
        table.notes.append(f"left out {count(infeasible, 'infeasible point')}; --violation none keeps them")
        rows, points, violation = rows[kept], points[kept], violation[kept]

    names = tuple(table.names[column] if table.has_header else "" for column in roles.objectives)
    groups = tuple(table.names[column] or f"column {column + 1}" for column in roles.groups)
    lines = table.lines[rows]
    return PointFile(
        name, points, names, roles.maximize, sets, groups, violation, lines, rows, table, table.notes
    )


@contextmanager
def _opened(path: str, reading: Reading) -> Iterator[tuple[Table, str]]:
    """A file's table and name. An error within the block gains the name too."""
    name = source.STDIN if path == "-" else path
    try:
        yield load_table(source.read_bytes(path), source.suffix(path), reading), name
    except PointFileError as error:
        raise PointFileError(f"{name}: {error}") from None


def _align(file: PointFile, first: PointFile, named: bool) -> None:
    """Puts a file's objectives in the order of the first's, or refuses if they are other objectives."""
    if len(file.names) != len(first.names):
        raise PointFileError(
            f"{file.name} has {count(len(file.names), 'objective')}, but {first.name} has "
            f"{len(first.names)}. Choose the same ones with --columns, or measure the files apart."
        )
    ours, theirs = [fold(name) for name in file.names], [fold(name) for name in first.names]
    if ours != theirs and all(ours + theirs):
        if sorted(ours) == sorted(theirs) and len(set(ours)) == len(ours):
            order = [ours.index(name) for name in theirs]
            file.points = file.points[:, order]
            file.names = tuple(file.names[i] for i in order)
            file.maximize = tuple(file.maximize[i] for i in order)
            file.sets = [each._replace(points=each.points[:, order]) for each in file.sets]
            file.notes.append(f"matched its columns to those of {first.name} by name")
        elif not named:
            raise PointFileError(
                f"{file.name} has the objectives {', '.join(map(quote, file.names))}, but {first.name} has "
                f"{', '.join(map(quote, first.names))}. If they are the same, give --columns by number."
            )
    if file.maximize != first.maximize:
        raise PointFileError(f"--maximize differs between {file.name} and {first.name}. Give it names.")


def read_files(
    paths: Iterable[str | PathLike[str]], keep_tables: bool = False, **options: Any
) -> list[PointFile]:
    """Reads files that share their objectives. The options are the fields of `Reading`."""
    reading = Reading(**options)
    files: list[PointFile] = []
    for path in paths:
        with _opened(fspath(path), reading) as (table, name):
            file = read_table(table, name, reading)
        file.table = table if keep_tables else None
        if files:
            first = next((each for each in files if all(each.names)), files[0])
            _align(file, first, named=reading.columns is not None)
        files.append(file)
    return files


def read_variables(path: str, variables: int) -> Floats:
    """A file's solutions, for an optimiser to start from."""
    with _opened(path, Reading()) as (table, _):
        columns = variable_columns(table)
        if len(columns) != variables:
            raise PointFileError(f"has {count(len(columns), 'variable')}, but the problem has {variables}")
        return table.numbers(columns)
