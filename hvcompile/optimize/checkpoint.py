"""A run's anchor as an `.npz` file of plain arrays, with the settings that a resumed run must share."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np

from hvcompile.files import open_atomic
from hvcompile.npz import load_arrays
from hvcompile.optimize.evaluation import FAILED, Evaluator
from hvcompile.optimize.horizon import Horizon
from hvcompile.optimize.problems import Problem
from hvcompile.optimize.results import Snapshot, Solutions, joined
from hvcompile.optimize.state import Anchor, Settings, tabulate

FORMAT = 1
_KIND = "hvcompile run"
_COUNTS = ("cursor", "evaluations", "failures")

Path = str | os.PathLike[str]


def describe(settings: Settings, evaluator: Evaluator) -> dict[str, Any]:
    """Whatever shapes the result and can be compared, as it reads back from JSON."""
    problem = evaluator.objective
    described = {
        "problem": f"{problem.name}, {problem.objectives}" if isinstance(problem, Problem) else "a function",
        "constraints": evaluator.constraints is not False,
        **{name: getattr(settings, name) for name in ("lower", "upper", "size", "batch", "seed", "archive")},
        "variation": asdict(settings.variation),
        "model": settings.kernel.name,
        **{name: value for name, value in settings.selection.items() if name != "threads"},
    }
    return json.loads(json.dumps(described, default=lambda value: np.asarray(value).tolist()))


def save(path: Path, described: dict[str, Any], anchor: Anchor) -> None:
    entries = list(anchor.log.values())
    objectives = max((len(f) for _, f, _ in entries), default=0)
    header = {"kind": _KIND, "format": FORMAT, "settings": described}
    arrays: dict[str, Any] = {
        "header": json.dumps(header | {name: getattr(anchor, name) for name in _COUNTS}),
        "parents": anchor.parents,
        "ids": np.array(anchor.ids, np.int64),
        "log_numbers": np.array(list(anchor.log), np.int64),
        "history_evaluations": np.array([then.evaluations for then in anchor.history], np.int64),
        **{f"history_{i}": then.f for i, then in enumerate(anchor.history)},
        **{f"selector_{name}": value for name, value in (anchor.selector or {}).items()},
    }
    if anchor.horizon is not None:
        arrays.update(horizon_generations=anchor.horizon.generations, horizon_ranges=anchor.horizon.ranges)
    tables = {
        "log": tabulate(entries, anchor.parents.shape[1], objectives),
        "given": anchor.given,
        "archive": joined(anchor.archive) if anchor.archive else None,
    }
    for name, table in tables.items():
        if table is not None:
            arrays.update({f"{name}_{column}": values for column, values in vars(table).items()})
    with open_atomic(path) as stream:
        np.savez(stream, **arrays)


def load(path: Path) -> tuple[dict[str, Any], Anchor]:
    """The saved settings and anchor."""
    try:
        arrays = load_arrays(path)
        header = json.loads(str(arrays["header"]))
        if header["kind"] != _KIND:
            raise ValueError
        if header["format"] <= FORMAT:
            return header["settings"], _anchor(header, arrays)
    except (ValueError, KeyError, TypeError):
        raise ValueError(f"{path} is not the checkpoint of a run, or it is damaged") from None
    raise ValueError(f"{path} has checkpoint format {header['format']}, which needs a newer hvcompile")


def check_same(path: Path, saved: dict[str, Any], described: dict[str, Any]) -> None:
    for name, value in described.items():
        if saved.get(name) != value:
            raise ValueError(
                f"{path} is from a run with {name} = {saved.get(name)!r:.80}, but this one has {value!r:.80}"
            )


def _table(arrays: Mapping[str, Any], name: str) -> Solutions:
    return Solutions(arrays[f"{name}_x"], arrays[f"{name}_f"], arrays[f"{name}_violation"])


def _anchor(header: dict[str, Any], arrays: Mapping[str, Any]) -> Anchor:
    log = _table(arrays, "log")
    entries = zip(log.x, log.f if log.f.size else [FAILED] * len(log), log.violation.tolist(), strict=True)
    selector = {
        name.removeprefix("selector_"): v for name, v in arrays.items() if name.startswith("selector_")
    }
    moments = arrays["history_evaluations"].tolist()
    horizon = None
    if "horizon_ranges" in arrays:
        horizon = Horizon(int(arrays["horizon_generations"]), arrays["horizon_ranges"])
    return Anchor(
        horizon=horizon,
        parents=arrays["parents"],
        ids=arrays["ids"].tolist(),
        selector=selector or None,
        given=_table(arrays, "given") if "given_x" in arrays else None,
        history=tuple(Snapshot(moment, arrays[f"history_{i}"]) for i, moment in enumerate(moments)),
        archive=(_table(arrays, "archive"),) if "archive_x" in arrays else (),
        log=dict(zip(arrays["log_numbers"].tolist(), entries, strict=True)),
        **{name: header[name] for name in _COUNTS},
    )
