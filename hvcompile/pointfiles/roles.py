"""What each column is for: by the user's options, or else by a header that a known program writes."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from hvcompile.face.engine import MAX_OBJECTIVES
from hvcompile.messages import count
from hvcompile.pointfiles.columns import find_columns, fold, is_all, spell
from hvcompile.pointfiles.objectives import assume_objectives, filled_columns
from hvcompile.pointfiles.options import Reading
from hvcompile.pointfiles.source import PointFileError
from hvcompile.pointfiles.table import Table
from hvcompile.ranges import parse_range

_VARIABLE, _OBJECTIVE = r"x_?\d+", r"f_?\d+"
_CONSTRAINT = r"cv|[gh]_?\d*|(?:c|con|cons)_?\d+|constr(?:aint)?s?(?:[ _\d].*)?|.*viol.*|.*feasib.*"


class Roles(NamedTuple):
    objectives: list[int]
    constraints: list[int]  # a row is feasible where all of these are 0 or less
    state: int | None = None  # Optuna's column that says whether a trial finished
    groups: Sequence[int] = ()
    maximize: tuple[bool, ...] = ()


def _matching(names: Sequence[str], pattern: str) -> list[int]:
    return [column for column, name in enumerate(names) if re.fullmatch(pattern, fold(name))]


def variable_columns(table: Table) -> list[int]:
    """The columns x1, x2... in that order, or all columns if there are none of those names."""
    named = _matching(table.names, _VARIABLE)
    return sorted(named, key=lambda i: int(fold(table.names[i]).lstrip("x_"))) or filled_columns(table, ())


def _recognise(table: Table, reading: Reading) -> Roles:
    """The roles in Optuna's table, or in one of variables x1, x2... and objectives f1, f2..., if either."""
    # With multi_index=True, Optuna's names are split over two rows.
    names = [fold("_".join(filter(None, parts))) for parts in zip(*table.aliases, strict=True)]
    values = _matching(names, r"value|values_.+")
    if values and "number" in names and "state" in names:
        return Roles(values, _matching(names, r"system_attrs_constraints(:.*)?"), names.index("state"))

    objectives, violation = _matching(table.names, _OBJECTIVE), _matching(table.names, "violation")
    if len(objectives) < 2 or not _matching(table.names, _VARIABLE):
        return Roles([], [])
    # Programs differ on which sign is feasible, so only our own column is taken on trust.
    if reading.violation is None and not violation and (others := _matching(table.names, _CONSTRAINT)):
        doubt = (
            f"{table.describe(others[0])} looks like a constraint. Give --violation {spell(table, others)} "
            "if a value above 0 is infeasible, or else --violation none"
        )
        if reading.columns is None:
            raise PointFileError(f"{doubt}.")
        table.notes.append(doubt)
    return Roles(objectives, violation)


def _find_maximised(table: Table, spec: str | None, objectives: list[int]) -> tuple[bool, ...]:
    if spec is None or is_all(table, spec):
        return (spec is not None,) * len(objectives)
    columns = find_columns(table, spec, "--maximize")
    if stray := [column for column in columns if column not in objectives]:
        raise PointFileError(
            f"--maximize names {table.describe(stray[0])}, which is not among the objectives "
            f"({spell(table, objectives)}). Numbers count all of the file's columns, from 1."
        )
    if objectives != list(range(len(objectives))) and any(map(parse_range, re.split(r"[,\s]+", spec))):
        table.notes.append(f"maximised {', '.join(map(table.describe, columns))}")
    return tuple(column in columns for column in objectives)


def find_roles(table: Table, reading: Reading) -> Roles:
    objectives, constraints, state, _, _ = _recognise(table, reading)
    groups = [] if reading.group_by is None else find_columns(table, reading.group_by, "--group-by")
    if (spec := reading.violation) is not None:
        constraints = [] if fold(spec) == "none" else find_columns(table, spec, "--violation")

    if (spec := reading.columns) is not None:
        every = is_all(table, spec)
        objectives = (
            filled_columns(table, groups + constraints) if every else find_columns(table, spec, "--columns")
        )
    elif objectives:
        told = f"took the objectives to be {spell(table, objectives)}"
        unsure = state is not None and reading.maximize is None
        table.notes.append(f"{told}, all minimised: Optuna's table has no directions" if unsure else told)
    else:
        objectives = assume_objectives(table, groups + constraints)
    if not 1 <= len(objectives) <= MAX_OBJECTIVES:
        raise PointFileError(
            f"has {count(len(objectives), 'objective')}, and the limits are 1 and {MAX_OBJECTIVES}. "
            "Choose them with --columns, and write one point a line."
        )
    if reading.violation is None:
        constraints = [column for column in constraints if column not in objectives]
    return Roles(objectives, constraints, state, groups, _find_maximised(table, reading.maximize, objectives))
