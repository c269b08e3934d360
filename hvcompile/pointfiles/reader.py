"""From paths and the user's options to points."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from os import PathLike, fspath
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hvcompile.face.engine import MAX_OBJECTIVES
from hvcompile.messages import count, quote
from hvcompile.pointfiles import arrays, source
from hvcompile.pointfiles.cells import parse_delimiter
from hvcompile.pointfiles.columns import find_columns, fold, is_all, spell
from hvcompile.pointfiles.objectives import assume_objectives, filled_columns, refuse_summary_rows
from hvcompile.pointfiles.producers import Produced, completed_trials, recognise, trial_violations
from hvcompile.pointfiles.sets import PointSet, sets_by_breaks, sets_by_columns
from hvcompile.pointfiles.source import PointFileError
from hvcompile.pointfiles.table import Floats, Rows, Table
from hvcompile.pointfiles.text import TextTable
from hvcompile.ranges import parse_range, parse_ranges


@dataclass(frozen=True)
class Reading:
    """The commands' options for reading, and what the command needs."""

    columns: str | None = None
    maximize: str | None = None
    group_by: str | None = None
    violation: str | None = None
    header: bool | None = None
    delimiter: str | None = None
    decimal: str | None = None
    ignore_lines: str | None = None
    skip_missing: bool = False
    encoding: str = "utf-8"
    selecting: bool = False  # keep failed and infeasible points, which selection ranks last


@dataclass
class PointFile:
    name: str
    points: Floats  # one row per point, in the user's units and direction
    names: tuple[str, ...]  # of the objectives; "" where the file gives none
    maximize: tuple[bool, ...]
    sets: list[PointSet]
    group_names: tuple[str, ...]  # of the --group-by columns
    violation: Floats | None  # one per point, if selecting and the file has constraints
    lines: Rows  # where each point is in the file, from 1
    rows: Rows  # and in the table
    table: Table | None  # kept only for commands that write rows out again
    notes: list[str]


def _line_spans(option: str | None) -> list[range]:
    try:
        return parse_ranges(option, 1, source.MAX_LINES) if option else []
    except ValueError as error:
        raise PointFileError(f"--ignore-lines {option!r} is not a list of lines: {error}") from None


def load_table(data: bytes, suffix: str, reading: Reading) -> Table:
    if data.startswith(arrays.MAGIC):
        if reading.ignore_lines:
            raise PointFileError("is an array, and has no lines for --ignore-lines")
        return arrays.ArrayTable(data)
    text = source.decode(data, reading.encoding)
    del data
    return TextTable(
        text,
        is_csv=suffix in source.CSV_SUFFIXES,
        delimiter=parse_delimiter(reading.delimiter) if reading.delimiter else None,
        decimal=reading.decimal,
        header=reading.header,
        ignore=_line_spans(reading.ignore_lines),
    )


def _find_objectives(
    table: Table, reading: Reading, produced: Produced | None, taken: list[int]
) -> list[int]:
    if reading.columns is not None:
        if is_all(table, reading.columns):
            return filled_columns(table, taken)
        return find_columns(table, reading.columns, "--columns")
    if produced is None:
        return assume_objectives(table, taken)
    told = f"took the objectives to be {spell(table, produced.objectives)}"
    unsure = produced.state is not None and reading.maximize is None
    table.notes.append(f"{told}, all minimised: Optuna's table has no directions" if unsure else told)
    return produced.objectives


def _find_maximised(table: Table, spec: str | None, objectives: list[int]) -> tuple[bool, ...]:
    if spec is None or is_all(table, spec):
        return (spec is not None,) * len(objectives)
    columns = find_columns(table, spec, "--maximize")
    if stray := [column for column in columns if column not in objectives]:
        raise PointFileError(
            f"--maximize names {table.describe(stray[0])}, which is not among the objectives "
            f"({spell(table, objectives)}). Numbers count all of the file's columns, from 1."
        )
    shifted = objectives != list(range(len(objectives)))
    if shifted and any(parse_range(word) for word in re.split(r"[,\s]+", spec)):
        table.notes.append(f"maximised {', '.join(map(table.describe, columns))}")
    return tuple(column in columns for column in objectives)


def _violations(table: Table, constraints: list[int], trials: bool, rows: Rows, missing: bool) -> Floats:
    if trials:
        return trial_violations(table, constraints, rows)
    return np.maximum(table.numbers(constraints, rows, missing), 0).sum(axis=1)


def _usable(
    table: Table, reading: Reading, values: Floats, columns: list[int], rows: Rows, maximize: Sequence[bool]
) -> NDArray[np.bool_]:
    """Which rows to go on with. NaN and an infinitely good value are errors, unless selecting."""
    failed = np.asarray(np.isnan(values).any(axis=1))
    usable = ~failed if reading.skip_missing else np.ones(len(values), dtype=bool)
    if not usable.all():
        table.notes.append(f"left out {count(int(failed.sum()), 'row')} with a missing value")
    if not reading.selecting and not np.isfinite(values).all():
        bad = (np.isnan(values) | (values == np.where(maximize, np.inf, -np.inf))) & usable[:, None]
        if bad.any():
            i, j = np.argwhere(bad)[0]
            place = table.place(rows[i], columns[j])
            if np.isnan(values[i, j]):
                raise PointFileError(
                    f"{place}: the value is NaN. Give --skip-missing to leave such rows out."
                )
            mend = f"give --ignore-lines {table.lines[rows[i]]}" if table.unit == "line" else "remove the row"
            raise PointFileError(
                f"{place}: {values[i, j]} would make the hypervolume infinite. Mend it, or {mend}."
            )
    return usable


def read_table(table: Table, name: str, reading: Reading) -> PointFile:
    produced = recognise(table)
    groups = find_columns(table, reading.group_by, "--group-by") if reading.group_by is not None else []
    constraints = produced.constraints if produced else []
    if reading.violation is not None:
        unconstrained = fold(reading.violation) == "none"
        constraints = [] if unconstrained else find_columns(table, reading.violation, "--violation")
    objectives = _find_objectives(table, reading, produced, groups + constraints)
    if not 1 <= len(objectives) <= MAX_OBJECTIVES:
        raise PointFileError(
            f"has {count(len(objectives), 'objective')}, and the limits are 1 and {MAX_OBJECTIVES}. "
            "Choose them with --columns, and write one point a line."
        )
    if reading.violation is None:
        constraints = [column for column in constraints if column not in objectives]
    maximize = _find_maximised(table, reading.maximize, objectives)

    state = produced.state if produced else None
    completed = None if state is None else completed_trials(table, state)
    rows = np.arange(len(table)) if completed is None else completed
    points = table.numbers(objectives, completed, reading.skip_missing)
    refuse_summary_rows(table, points, rows)

    violation = None
    if constraints:
        trials = state is not None and reading.violation is None
        violation = _violations(table, constraints, trials, rows, reading.skip_missing)
        checked = np.column_stack([points, violation])
        usable = _usable(table, reading, checked, [*objectives, constraints[0]], rows, [*maximize, False])
        violation = violation[usable]
    else:
        usable = _usable(table, reading, points, objectives, rows, maximize)
    if not usable.all():
        points, rows = points[usable], rows[usable]
    if not len(points):
        raise PointFileError(f"holds no points: {table.notes[-1]}" if table.notes else "holds no points")

    sets = sets_by_columns(table, groups, points, rows) if groups else sets_by_breaks(table, points, rows)
    if violation is not None and not reading.selecting:
        # After the sets are made, so that a generation with no feasible point is still there, and empty.
        feasible = violation <= 0
        if not feasible.all():
            table.notes.append(
                f"left out {count(int((~feasible).sum()), 'infeasible point')}; --violation none keeps them"
            )
            position = np.cumsum(feasible) - 1
            points, rows = points[feasible], rows[feasible]
            members = [position[each.rows[feasible[each.rows]]] for each in sets]
            sets = [PointSet(each.key, kept, points[kept]) for each, kept in zip(sets, members, strict=True)]
        violation = None

    return PointFile(
        name=name,
        points=points,
        names=tuple(table.names[column] if table.has_header else "" for column in objectives),
        maximize=maximize,
        sets=sets,
        group_names=tuple(table.names[column] or f"column {column + 1}" for column in groups),
        violation=violation,
        lines=table.lines[rows],
        rows=rows,
        table=table,
        notes=table.notes,
    )


def _read(path: str, reading: Reading) -> PointFile:
    name = source.STDIN if path == "-" else path
    try:
        return read_table(load_table(source.read_bytes(path), source.suffix(path), reading), name, reading)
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
            file.sets = [each._replace(points=file.points[each.rows]) for each in file.sets]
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
        file = _read(fspath(path), reading)
        if not keep_tables:
            file.table = None
        if files:
            _align(
                file, next((each for each in files if all(each.names)), files[0]), reading.columns is not None
            )
        files.append(file)
    return files
