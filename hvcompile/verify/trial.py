"""One input to a property, as plain data that can be shrunk, printed and replayed."""

from __future__ import annotations

import dataclasses
import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from hvcompile.oracle import Floats

#: The optional fields that hold one value for each row.
ROW_FIELDS = ("violation", "lifetime", "query")


@dataclass(frozen=True, eq=False)
class Trial:
    """Points and `ref` are in the user's direction, exactly as the kernel receives them."""

    points: Floats
    ref: Floats | None = None
    maximize: tuple[bool, ...] | bool = False
    budget: float | str | None = None
    tolerance: float = 0.0
    #: Survivors of `select`, the size of a `Selector`, or the rows that a `Front` starts with.
    keep: int = 1
    violation: Floats | None = None
    #: For a `Front`: the number of further adds after which each row is removed.
    lifetime: Floats | None = None
    #: For a `Front`: what to ask after each add, as a sum of 1 (least), 2 (contributions), 4 (hypervolume).
    query: Floats | None = None

    @property
    def options(self) -> dict[str, Any]:
        return {"maximize": self.maximize, "budget": self.budget, "tolerance": self.tolerance}

    def minimised(self, values: Any) -> Floats:
        """Points or a reference as the oracle wants them. Applied twice, it changes nothing."""
        return np.where(self.maximize, np.negative(values), values)

    def but(self, **changes: Any) -> Trial:
        return dataclasses.replace(self, **changes)

    def take(self, rows: Any) -> Trial:
        """The same trial on some of its rows."""
        columns = {name: getattr(self, name) for name in ("points", *ROW_FIELDS)}
        return self.but(**{name: values[rows] for name, values in columns.items() if values is not None})

    def to_json(self) -> dict[str, Any]:
        """The fields that differ from their defaults. NaN and infinities become strings, as JSON has none."""
        return {
            field.name: _plain(value)
            for field in dataclasses.fields(self)
            if isinstance(value := getattr(self, field.name), np.ndarray) or value != field.default
        } | {"columns": self.points.shape[1]}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Trial:
        fields = dict(data)
        for name in ("points", "ref", *ROW_FIELDS):
            if name in fields:
                fields[name] = np.array(fields[name], dtype=float)
        fields["points"] = fields["points"].reshape(-1, fields.pop("columns"))
        if isinstance(fields.get("maximize"), list):
            fields["maximize"] = tuple(fields["maximize"])
        return cls(**fields)


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return repr(value) if isinstance(value, float) and not math.isfinite(value) else value
