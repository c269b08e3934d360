"""What a verification found, as data and as text."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from hvcompile.verify.accuracy import Accuracy
from hvcompile.verify.baseline import FLOOR, save_baseline
from hvcompile.verify.properties import PROPERTIES
from hvcompile.verify.records import PathLike, read_records, write_records
from hvcompile.verify.trial import Trial

_HEADINGS = (
    "kernel",
    "target",
    "objectives",
    "points",
    "mean error",
    "worst error",
    "bounds width",
    "contribution error",
    "least right",
)


@dataclass(frozen=True)
class Failure:
    """A broken promise, with the smallest input found that breaks it."""

    name: str
    language: str
    property: str
    message: str
    trial: Trial

    def __str__(self) -> str:
        fields = self.trial.to_json()
        del fields["columns"]
        points = ["  ".join(map(str, row)) for row in fields.pop("points")]
        lines = [
            f"promise: {PROPERTIES[self.property].promise}",
            f"found: {self.message}",
            f"points ({len(points)}):",
            *(f"  {row}" for row in points),
            *(f"{name}: {value}" for name, value in ({"ref": None, "budget": None} | fields).items()),
        ]
        return "\n  ".join([f"FAILED {self.property}: {self.name} ({self.language})", *lines])


@dataclass
class Report:
    #: How many trials each (kernel name, language, property) has run.
    trials: Counter[tuple[str, str, str]] = field(default_factory=Counter)
    failures: list[Failure] = field(default_factory=list)
    accuracy: list[Accuracy] = field(default_factory=list)
    regressions: list[str] = field(default_factory=list)
    #: What could not be checked, and why.
    left_out: list[str] = field(default_factory=list)
    #: The kernels whose files differ from what was generated.
    edited: list[str] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        return not self.failures and not self.regressions

    def save_baseline(self, path: PathLike) -> None:
        if not self.ok or not self.accuracy:
            raise ValueError("a baseline needs a verification that passed and measured accuracy, with pygmo")
        save_baseline(path, self.accuracy)

    def save_failures(self, path: PathLike) -> None:
        write_records(
            path, "failures", [vars(each) | {"trial": each.trial.to_json()} for each in self.failures]
        )

    def table(self) -> str:
        rows = [_HEADINGS, *map(_cells, self.accuracy)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        align = [str.ljust] * 2 + [str.rjust] * (len(widths) - 2)
        return "\n".join(
            "  ".join(pad(cell, width) for pad, cell, width in zip(align, row, widths, strict=True))
            for row in rows
        )

    def __str__(self) -> str:
        parts = [self.table()] if self.accuracy else []
        parts += map(str, self.failures)
        if self.regressions:
            parts.append("\n  ".join(["WORSE than the baseline:", *self.regressions]))
        parts += [f"Left out: {what}." for what in self.left_out]
        parts += [f"Edited by hand: {', '.join(self.edited)}."] if self.edited else []
        names = ", ".join(dict.fromkeys(name for _, _, name in self.trials))
        outcome, total = "OK" if self.ok else "FAILED", self.trials.total()
        return "\n\n".join([*parts, f"{outcome} after {total:,} trial{'s' * (total != 1)} of: {names}"])


class VerificationError(AssertionError):
    """A kernel failed verification. The message is the whole report."""

    def __init__(self, report: Report) -> None:
        super().__init__(report)
        self.report = report


def load_failures(path: PathLike) -> list[Failure]:
    return read_records(path, "failures", _failure)


def _failure(record: dict[str, Any]) -> Failure:
    if record["property"] not in PROPERTIES:
        raise ValueError(f"{record['property']!r} is not a property")
    record["trial"] = Trial.from_json(record["trial"])
    return Failure(**record)


def _cells(row: Accuracy) -> tuple[str, ...]:
    errors = (row.mean_error, row.worst_error, row.bounds_width, row.contribution_error)
    percentages = ("0" if error < FLOOR else f"{error:.3%}" for error in errors)
    return (
        row.name,
        row.language,
        str(row.objectives),
        str(row.points),
        *percentages,
        f"{row.least_right:.0%}",
    )
