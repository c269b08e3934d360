"""The rows of Optuna's table: which trials finished, and how far they break their constraints."""

import re
from collections.abc import Sequence

import numpy as np

from hvcompile.messages import count, quote
from hvcompile.pointfiles.cells import is_missing, to_number_or_nan
from hvcompile.pointfiles.columns import fold
from hvcompile.pointfiles.source import PointFileError
from hvcompile.pointfiles.table import Floats, Rows, Table


def completed_trials(table: Table, state: int) -> Rows:
    """The rows that Optuna itself would count."""
    states = [fold(text).removeprefix("trialstate.") for text in table.texts([state])[0]]
    rows = np.flatnonzero([each == "complete" for each in states])
    if len(rows) < len(table):
        table.notes.append(f"left out {count(len(table) - len(rows), 'trial')} whose state is not COMPLETE")
    return rows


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
