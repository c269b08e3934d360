"""A run's state as an `.npz` file of plain arrays, with the settings that a resumed run must share."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np

from hvcompile.files import AnyPath, open_atomic
from hvcompile.npz import load_arrays
from hvcompile.optimize.evaluation import FAILED
from hvcompile.optimize.results import Snapshot, Solutions, joined
from hvcompile.optimize.state import Settings, State, tabulate

FORMAT = 2
_KIND = "hvcompile run"
_COUNTS = ("drawn", "cursor", "evaluations", "failures")
_DESIGNS = ("parents", "waiting", "pending")


def save(path: AnyPath, settings: Settings, state: State) -> None:
    entries, variables = list(state.log.values()), settings.space.variables
    labels = {"variable_labels": settings.space.labels.names, "objective_labels": settings.labels.names}
    header = {"kind": _KIND, "format": FORMAT, "settings": _describe(settings) | labels}
    arrays: dict[str, Any] = {
        "header": json.dumps(header | {name: getattr(state, name) for name in _COUNTS}),
        **{name: getattr(state, name) for name in _DESIGNS},
        "seen": np.frombuffer(b"".join(state.seen)).reshape(-1, variables),
        "ids": np.array(state.ids, np.int64),
        "log_numbers": np.array(list(state.log), np.int64),
        "history_evaluations": np.array([then.evaluations for then in state.history], np.int64),
        **{f"history_{i}": then.f for i, then in enumerate(state.history)},
        **{f"selector_{name}": value for name, value in (state.selector or {}).items()},
    }
    tables = {
        "log": tabulate(entries, variables, max((len(f) for _, f, _ in entries), default=0)),
        "given": state.given,
        "archive": joined(state.archive) if state.archive else None,
    }
    for name, table in tables.items():
        if table is not None:
            arrays.update({f"{name}_{column}": values for column, values in vars(table).items()})
    with open_atomic(path) as stream:
        np.savez(stream, **arrays)


def find(path: AnyPath | None, resume: bool) -> tuple[dict[str, Any], State | None]:
    """The saved settings and state, or nothing if the run is to start afresh."""
    if path is None and resume:
        raise ValueError("resume needs a checkpoint file")
    if path is None or not os.path.exists(path):
        return {}, None
    if not resume:
        raise ValueError(f"{path} exists already: resume from it, or remove it to start again")
    try:
        arrays = load_arrays(path)
        header = json.loads(str(arrays["header"]))
        if header["kind"] != _KIND:
            raise ValueError
        if header["format"] == 1:
            _upgrade_format_1(header, arrays)
        if header["format"] <= FORMAT:
            return header["settings"], _state(header, arrays)
    except (ValueError, KeyError, TypeError):
        raise ValueError(f"{path} is not the checkpoint of a run, or it is damaged") from None
    raise ValueError(f"{path} has checkpoint format {header['format']}, which needs a newer hvcompile")


def check_same(path: AnyPath, saved: dict[str, Any], settings: Settings) -> None:
    for name, value in _describe(settings).items():
        if saved.get(name) != value:
            raise ValueError(
                f"{path} is from a run with {name} = {saved.get(name)!r:.80}, but this one has {value!r:.80}"
            )


def _describe(settings: Settings) -> dict[str, Any]:
    """Whatever shapes the result and can be compared, as it reads back from JSON."""
    described = {
        **settings.evaluation,
        **{name: getattr(settings.space, name) for name in ("integers", "lower", "upper")},
        **{name: getattr(settings, name) for name in ("size", "seed", "archive")},
        "variation": asdict(settings.variation),
        "model": settings.kernel.name,
        **{name: value for name, value in settings.selection.items() if name != "threads"},
    }
    return json.loads(json.dumps(described, default=lambda value: np.asarray(value).tolist()))


def _upgrade_format_1(header: dict[str, Any], arrays: dict[str, Any]) -> None:
    """Format 1 had real variables and batches only, and drew its first population at once."""
    none = arrays["parents"][:0]
    header["settings"] |= {"integers": [False] * none.shape[1], "asynchronous": False}
    header["drawn"] = header["settings"]["size"]
    arrays.update(waiting=none, pending=none, seen=none)
    if not len(arrays["ids"]):
        arrays.update(parents=none, waiting=arrays["parents"])
    elif "horizon_ranges" in arrays:
        # From 9 objectives the run moved the reference itself. The selector now keeps its own.
        arrays.update(selector_given_ref=np.empty(0), selector_ref=np.empty(0))


def _table(arrays: Mapping[str, Any], name: str) -> Solutions:
    return Solutions(arrays[f"{name}_x"], arrays[f"{name}_f"], arrays[f"{name}_violation"])


def _state(header: dict[str, Any], arrays: Mapping[str, Any]) -> State:
    log = _table(arrays, "log")
    entries = zip(log.x, log.f if log.f.size else [FAILED] * len(log), log.violation.tolist(), strict=True)
    selector = {
        name.removeprefix("selector_"): v for name, v in arrays.items() if name.startswith("selector_")
    }
    moments = arrays["history_evaluations"].tolist()
    return State(
        seen=tuple(x.tobytes() for x in arrays["seen"]),
        ids=arrays["ids"].tolist(),
        selector=selector or None,
        given=_table(arrays, "given") if "given_x" in arrays else None,
        history=tuple(Snapshot(moment, arrays[f"history_{i}"]) for i, moment in enumerate(moments)),
        archive=(_table(arrays, "archive"),) if "archive_x" in arrays else (),
        log=dict(zip(arrays["log_numbers"].tolist(), entries, strict=True)),
        **{name: arrays[name] for name in _DESIGNS},
        **{name: header[name] for name in _COUNTS},
    )
