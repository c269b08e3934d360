"""Tables whose header says which program wrote them, and so which columns are the objectives."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hvcompile.messages import count, quote
from hvcompile.pointfiles.cells import is_missing, to_number_or_nan
from hvcompile.pointfiles.columns import fold
from hvcompile.pointfiles.source import PointFileError
from hvcompile.pointfiles.table import Floats, Rows, Table


class Produced(NamedTuple):
    objectives: list[int]
    constraints: list[int]  # a row is feasible where all of these are 0 or less
    state: int | None = None  # Optuna's column that says whether a trial finished


def _matching(names: Sequence[str], pattern: str) -> list[int]:
    return [column for column, name in enumerate(names) if re.fullmatch(pattern, name)]


def recognise(table: Table) -> Produced | None:
    if not table.aliases:
        return None
    # With multi_index=True, Optuna's names are split over two rows.
    names = [fold("_".join(filter(None, parts))) for parts in zip(*table.aliases, strict=True)]
    values = _matching(names, r"value|values_.+")
    if values and "number" in names and "state" in names:
        return Produced(values, _matching(names, r"system_attrs_constraints(:.*)?"), names.index("state"))

    # `hvcompile run`, and the textbooks: variables x1, x2... beside objectives f1, f2...
    names = [fold(name) for name in table.names]
    objectives = _matching(names, r"f_?\d+")
    if len(objectives) > 1 and _matching(names, r"x_?\d+"):
        return Produced(objectives, _matching(names, "violation"))
    return None


def completed_trials(table: Table, state: int) -> Rows | None:
    """The rows that Optuna itself would count, or None if that is all of them."""
    done = np.array(
        [fold(text).removeprefix("trialstate.") == "complete" for (text,) in table.texts([state])]
    )
    if done.all():
        return None
    table.notes.append(f"left out {count(int((~done).sum()), 'trial')} whose state is not COMPLETE")
    return np.flatnonzero(done)


def trial_violations(table: Table, constraints: Sequence[int], rows: Rows) -> Floats:
    """The sum of each trial's positive constraints. A cell holds a number, a sequence or nothing."""
    violations = np.zeros(len(rows))
    for i, cells in enumerate(table.cells(rows.tolist())):
        for column in constraints:
            cell = re.sub(r"np\.\w+\(", "(", cells[column].strip())
            parts = re.findall(r"[^][(),\s]+", cell) if cell.startswith(("(", "[")) else [cell]
            values = [to_number_or_nan(part) for part in parts if not is_missing(part)]
            if np.isnan(values).any():
                raise PointFileError(f"{table.place(rows[i], column)}: {quote(cell)} is no constraint value")
            violations[i] += sum(value for value in values if value > 0)
    return violations
