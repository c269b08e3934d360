"""A saved accuracy table, against which a retrained model must not have got worse."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Sequence
from typing import Any

from hvcompile.verify.accuracy import Accuracy
from hvcompile.verify.records import PathLike, read_records, write_records

#: What is compared. The worst error and the share of right choices rest on too few fronts to be steady.
MEASURES = {"mean_error": "mean hypervolume error", "contribution_error": "contribution error"}
#: Errors below this are rounding.
FLOOR = 1e-9


def save_baseline(path: PathLike, rows: Sequence[Accuracy]) -> None:
    write_records(path, "baseline", [dataclasses.asdict(row) for row in rows])


def load_baseline(path: PathLike) -> list[Accuracy]:
    return read_records(path, "baseline", _row)


def _row(record: dict[str, Any]) -> Accuracy:
    row = Accuracy(**record)
    if not all(math.isfinite(getattr(row, field)) for field in ("fronts", *MEASURES)):
        raise ValueError("a figure in it is not finite")
    return row


def regressions(rows: Sequence[Accuracy], baseline: Sequence[Accuracy], slack: float) -> list[str]:
    """A line for each error that exceeds its baseline by more than the share `slack`."""
    # A retrained model may have a new name, so names count only where there are several.
    by_name = len({row.name for row in rows}) > 1 or len({row.name for row in baseline}) > 1

    def key(row: Accuracy) -> tuple[Any, ...]:
        return row.name if by_name else None, row.language, row.objectives

    saved, found = {key(row): row for row in baseline}, []
    for row in rows:
        where = f"{row.name} ({row.language}) at {row.objectives} objectives"
        old = saved.get(key(row))
        if old is None:
            raise ValueError(
                f"the baseline has no row for {where}: check what it was saved for, or save it again"
            )
        if not math.isclose(row.fronts, old.fronts, rel_tol=1e-9):
            raise ValueError(f"the baseline measured {where} on other fronts: save it again from its model")
        for field, label in MEASURES.items():
            now, before = getattr(row, field), getattr(old, field)
            if not now <= before * (1 + slack) + FLOOR:
                found.append(f"{where}: {label} rose from {100 * before:.3g}% to {100 * now:.3g}%")
    return found
