"""With no --columns: which columns are the objectives, or why that cannot be assumed."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from hvcompile.face.engine import MAX_OBJECTIVES
from hvcompile.messages import quote
from hvcompile.pointfiles.cells import is_missing, to_number_or_nan
from hvcompile.pointfiles.columns import fold, spell
from hvcompile.pointfiles.layout import SAMPLE_ROWS
from hvcompile.pointfiles.source import PointFileError
from hvcompile.pointfiles.table import Floats, Rows, Table

# Names of whole-number columns that label rows, and of columns that are no objective, whole or not.
_ID_NAME = re.compile(
    r"(?:.*[ _.-])?(?:id|idx|index|seed|no\.?|nr\.?)|id[ _.-].*|#|i|unnamed: \d+|"
    r"(?:run|set|gen|generation|iter|iteration|trial|number|row|step|eval|evaluation|rep|repeat|replicate|"
    r"fold|front|individual|ind|solution|point|design|sample|case|item)(?:[ _]?(?:id|no|num|number))?|"
    r"n_gen|n_evals?|nfe"
)
_ANNOTATION_NAME = re.compile(
    r"contribution(?:_lower|_upper)?|rank|crowding(?:[ _]dist(?:ance)?)?|(?:constraint[ _])?violation|cv|"
    r"feasible|hypervolume|hv"
)
_SUMMARY_LABEL = re.compile(r"(?:grand |sub)?totals?|sum|summe|gesamt|mean|average|avg")


def _sample(table: Table) -> list[list[str]]:
    return [[cell.strip() for cell in cells] for cells in table.cells(range(min(len(table), SAMPLE_ROWS)))]


def filled_columns(table: Table, taken: Collection[int]) -> list[int]:
    """Every column but those in other use, and those with neither a name nor a value."""
    columns = [column for column in range(table.width) if column not in taken]
    if unnamed := [column for column in columns if not table.names[column] and column not in table.numeric]:
        rows = table.texts(unnamed)
        empty = {column for i, column in enumerate(unnamed) if not any(row[i] for row in rows)}
        columns = [column for column in columns if column not in empty]
    return columns


def _whole(values: Floats) -> bool:
    return bool(np.all(values == np.floor(values)))


def _counts(values: Floats, others: Floats, named: bool) -> bool:
    """Whether whole numbers step up by one, or stay, as row, run and generation numbers do.

    A small front typed by hand does that too, as (1, 4), (2, 3), (3, 2), so it takes more to be suspect.
    """
    if others.shape[1] < 2 or len(values) < (10 if _whole(others) else 3) or not np.isfinite(values).all():
        return False
    steps = np.diff(values)
    if named and np.all(steps == 1):
        return True
    return values[0] in (0, 1) and steps.max() == 1 and steps.min() >= 0


def _is_index(table: Table, column: int, cells: Sequence[str]) -> bool:
    """pandas writes its index first, under no name, and calls it "Unnamed: 0" when it reads it back."""
    name = fold(table.names[column])
    if not table.has_header or not (re.fullmatch(r"unnamed: 0(\.\d+)?", name) or (column == 0 and not name)):
        return False
    return column not in table.numeric or _whole(np.array([to_number_or_nan(cell) for cell in cells]))


def _refusal(table: Table, fault: str, rest: Sequence[int], numeric: bool) -> PointFileError:
    example = f", such as --columns {spell(table, rest)}" if rest else ""
    keep = " If every column is one, give --columns all." if numeric else ""
    return PointFileError(f"{fault}. Name the objectives with --columns{example}.{keep}")


def assume_objectives(table: Table, taken: Collection[int]) -> list[int]:
    """All columns of numbers, unless one may be something else."""
    sample = _sample(table)
    columns = filled_columns(table, taken)
    for column in columns[:3]:
        if _is_index(table, column, [cells[column] for cells in sample]):
            columns.remove(column)
            table.notes.append(f"took column {column + 1} as a row index, not an objective")

    numeric = [column for column in columns if column in table.numeric]
    if len(numeric) > 2 * MAX_OBJECTIVES:
        return numeric  # Too many, whichever of them are ids.
    values = np.array([[to_number_or_nan(cells[column]) for column in numeric] for cells in sample])
    faults = {}
    for column in columns:
        if column not in table.numeric:
            row = next((row for row, cells in enumerate(sample) if not is_missing(cells[column])), None)
            found = "the cell is empty" if row is None else f"{quote(sample[row][column])} is not a number"
            faults[column] = f"{table.place(row or 0, column)}: {found}"
    for i, column in enumerate(numeric):
        name, own = fold(table.names[column]), values[:, i]
        shown = ", ".join(cells[column][:12] for cells in sample[:3])
        where = f"{table.describe(column)}, which from {table.unit} {table.lines[0]} reads {shown},"
        if _ANNOTATION_NAME.fullmatch(name):
            faults[column] = f"{where} does not look like an objective"
        elif _whole(own) and (
            _ID_NAME.fullmatch(name)
            or (
                (name or i in (0, len(numeric) - 1))
                and _counts(own, np.delete(values, i, axis=1), named=bool(name))
            )
        ):
            faults[column] = f"{where} looks like an id"
    if faults:
        rest = [column for column in columns if column not in faults]
        raise _refusal(table, next(iter(faults.values())), rest, numeric=len(numeric) == len(columns))
    return columns


def refuse_summary_rows(table: Table, points: Floats, rows: Rows) -> None:
    """A spreadsheet's last rows may be labelled Total or Mean, and hold just that."""
    if len(table.numeric) == table.width:
        return
    for last in range(max(2, len(points) - 3), len(points)):
        (cells,) = table.cells([int(rows[last])])
        label = next((cell for cell in cells if _SUMMARY_LABEL.fullmatch(fold(cell).rstrip(": "))), None)
        if label is None:
            continue
        with np.errstate(all="ignore"):
            total = np.nansum(points[:last], axis=0)
            sums_up = any(
                np.allclose(points[last], summary, rtol=0.02, atol=0) for summary in (total, total / last)
            )
        if sums_up or "total" in fold(label):
            line, end = table.lines[rows[last]], table.lines[rows[-1]]
            span = line if line == end else f"{line}-{end}"
            raise PointFileError(
                f"line {line}, labelled {quote(label.strip())}, looks like a summary of the rows above. "
                f"Give --ignore-lines {span}, or another label if it is a point."
            )
