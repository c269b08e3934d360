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
    r"contribution(?:_lower|_upper)?(?:_\d+)?|rank|crowding(?:[ _]dist(?:ance)?)?|"
    r"(?:constraint[ _])?violation|cv|feasible|hypervolume|hv"
)
# What R and readr call a column that had no name, as that of the row labels has none.
_RENAMED_INDEX = re.compile(r"X(?:\.\d+)?|\.\.\.\d+")
_SUMMARY_LABEL = re.compile(
    r"(?:grand |sub)?totals?|summe|gesamt|sum|mean|average|avg|median|min(?:imum)?|max(?:imum)?|"
    r"best|worst|ideal|nadir|count|std?|sd|stdev|var"
)
_MOST_SUMMARY_ROWS = 10


def filled_columns(table: Table, taken: Collection[int]) -> list[int]:
    """Every column but those in other use, and those with neither a name nor a value."""
    columns = [column for column in range(table.width) if column not in taken]
    unnamed = [column for column in columns if not table.names[column] and column not in table.numeric]
    texts = dict(zip(unnamed, table.texts(unnamed), strict=True)) if unnamed else {}
    return [column for column in columns if column not in texts or any(texts[column])]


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


def _is_id(table: Table, column: int, values: Floats, position: int) -> bool:
    """Whether a column of numbers labels the rows. It is at `position` among the sampled `values`."""
    name, own = table.names[column], values[:, position]
    if not _whole(own):
        return False
    if _ID_NAME.fullmatch(fold(name)) or (_RENAMED_INDEX.fullmatch(name) and "Y" not in table.names):
        return True
    at_an_end = position in (0, values.shape[1] - 1)
    return (bool(name) or at_an_end) and _counts(own, np.delete(values, position, axis=1), named=bool(name))


def assume_objectives(table: Table, taken: Collection[int]) -> list[int]:
    """All columns of numbers, unless one may be something else."""
    sample = [[cell.strip() for cell in cells] for cells in table.cells(range(len(table))[:SAMPLE_ROWS])]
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
        shown = ", ".join(cells[column][:12] for cells in sample[:3])
        where = f"{table.describe(column)}, which from {table.unit} {table.lines[0]} reads {shown},"
        if _ANNOTATION_NAME.fullmatch(fold(table.names[column])):
            faults[column] = f"{where} does not look like an objective"
        elif _is_id(table, column, values, i):
            faults[column] = f"{where} looks like an id"
    if faults:
        rest = [column for column in columns if column not in faults]
        example = f", such as --columns {spell(table, rest)}" if rest else ""
        keep = " If every column is one, give --columns all." if numeric == columns else ""
        fault = next(iter(faults.values()))
        raise PointFileError(f"{fault}. Name the objectives with --columns{example}.{keep}")
    return columns


def _summarises(point: Floats, others: Floats) -> bool:
    """Whether a row is a usual statistic of the others, give or take its rounding."""
    others = others[np.isfinite(others).all(axis=1)]
    if len(others) < 2:
        return False
    with np.errstate(all="ignore"):
        summaries = [each(others, axis=0) for each in (np.sum, np.mean, np.median, np.min, np.max)]
        summaries += [each(others, axis=0, ddof=ddof) for each in (np.std, np.var) for ddof in (0, 1)]
        return any(np.allclose(point, each, rtol=0.02, atol=0) for each in (*summaries, len(others)))


def refuse_summary_rows(table: Table, points: Floats, rows: Rows) -> None:
    """A table's last rows may be labelled Total, Mean or Min, and hold just that."""
    for last in range(max(2, len(points) - _MOST_SUMMARY_ROWS), len(points)):
        (cells,) = table.cells([int(rows[last])])
        labels = [cell.strip() for cell in cells if _SUMMARY_LABEL.fullmatch(fold(cell).rstrip(": "))]
        if labels and ("total" in fold(labels[0]) or _summarises(points[last], points[:last])):
            line, end = table.lines[rows[last]], table.lines[rows[-1]]
            span = line if line == end else f"{line}-{end}"
            raise PointFileError(
                f"line {line}, labelled {quote(labels[0])}, looks like a summary of the rows above. "
                f"Give --ignore-lines {span}, or another label if it is a point."
            )
