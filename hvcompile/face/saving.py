"""The parts of saved state that fronts and selectors share."""

from __future__ import annotations

import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np

from hvcompile.face.engine import NAMED_BUDGETS, STATE_FORMAT, Engine, Options, Snapshots
from hvcompile.face.results import Floats


def save_settings(k: int, ref: Floats | None, options: Options) -> dict[str, Any]:
    """What a constructor was given, as arrays and numbers."""
    return {
        "format": STATE_FORMAT,
        "objectives": k,
        "given_ref": np.empty(0) if ref is None else ref.copy(),
        "maximize": np.frombuffer(options.maximize or bytes(k), np.bool_).copy(),
        "tolerance": options.tolerance,
        "budget": options.budget,
        "threads": options.threads,
    }


def saved_settings(state: Mapping[str, Any], *fields: str) -> dict[str, Any]:
    """The constructor's keyword arguments, from a state that must also hold `fields`."""
    if "format" in state and int(state["format"]) > STATE_FORMAT:
        raise ValueError(f"this state has format {int(state['format'])}, which needs a newer hvcompile")
    for field in (*save_settings(1, None, Options()), *fields):
        if field not in state:
            raise ValueError(f"this state lacks the field {field!r}")
    budget = float(state["budget"])
    return {
        "ref": state["given_ref"] if len(state["given_ref"]) else None,
        "maximize": state["maximize"],
        "tolerance": float(state["tolerance"]),
        "budget": {number: name for name, number in NAMED_BUDGETS.items()}.get(budget, budget),
        "threads": int(state["threads"]),
    }


def _seal(engine: Engine, state: Mapping[str, Any], fields: tuple[str, ...]) -> int:
    """Ties a snapshot to the engine that made it and to the fields that it repeats."""
    seal = zlib.crc32(np.asarray(state["snapshot"], np.uint8).tobytes(), zlib.crc32(engine.identity.encode()))
    for field in ("objectives", "given_ref", "maximize", *fields):
        seal = zlib.crc32(np.asarray(state[field], np.float64).tobytes(), seal)
    return seal


def add_snapshot(state: dict[str, Any], fields: tuple[str, ...], engine: Engine, source: Snapshots) -> None:
    """Adds the engine's own bytes, with which a resumed run repeats an unbroken one bit for bit."""
    state["snapshot"] = np.frombuffer(zlib.compress(source.snapshot(), 1), np.uint8)
    state["engine"] = engine.identity
    state["seal"] = _seal(engine, state, fields)


def resume_snapshot(
    state: Mapping[str, Any], fields: tuple[str, ...], engine: Engine, target: Snapshots
) -> bool:
    """Resumes from the snapshot if there is one, it is this engine's, and nothing has been changed."""
    if not all(field in state for field in ("snapshot", "engine", "seal")):
        return False
    if str(state["engine"]) != engine.identity or int(state["seal"]) != _seal(engine, state, fields):
        return False
    target.resume(zlib.decompress(np.asarray(state["snapshot"], np.uint8).tobytes()))
    return True
