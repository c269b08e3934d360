"""From sources of fronts to a dataset. Features come from a training build of the generated extractor."""

import secrets
from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np

from hvcompile.kinds import DEFAULT_KIND, Kind, get_kind
from hvcompile.model import Model, load_model
from hvcompile.parallel import run_tasks
from hvcompile.runtime.kernels import ModelLike
from hvcompile.runtime.training import TrainingKernel
from hvcompile.search.dataset import Array, Dataset
from hvcompile.search.fronts import MIN_POINTS, Source, normalise

extractor = lru_cache(maxsize=64)(TrainingKernel)


def base_model(kind: Kind, objectives: int | None, model: ModelLike | None = None) -> Model:
    """The model that gives the formulas that are not being trained."""
    if (model := kind.bundled if model is None else model) is None:
        return Model("model", kind.name, 0.0, objectives=objectives)
    loaded = load_model(model)
    if (loaded.kind, loaded.objectives) != (kind, objectives):
        count = f" of {objectives} objectives" if objectives else ""
        raise ValueError(f"{describe_model(loaded)}, but the data is for a {kind.name} model{count}")
    return loaded


def describe_model(model: Model) -> str:
    count = f" for {model.objectives} objectives" if model.objectives else ""
    return f"{model.source or model.name} is a {model.features} model{count}"


def make_dataset(
    sources: Sequence[Source],
    kind: str = DEFAULT_KIND.name,
    seed: int | None = None,
    *,
    formula: str | None = None,
    model: ModelLike | None = None,
    fronts: int | None = None,
    cells: int | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: bool = False,
) -> Dataset:
    """Rows for the kind's main formula, or the one named. `model` gives the others.

    It takes up to `fronts` evenly spaced fronts of each source, and labels up to `cells` rows of each result.
    Each formula has its own defaults for those.
    """
    record = get_kind(kind)
    role = record.role(formula)
    task = role.task
    plan = task.plan.changed(fronts=fronts, cells=cells)
    if any(limit is not None and limit < 1 for limit in (fronts, cells)):
        raise ValueError("fronts and cells must be at least 1")
    if not (counts := sorted({source.objectives for source in sources})):
        raise ValueError("a dataset needs at least one source of fronts")
    if record.fixed_objectives and len(counts) > 1:
        raise ValueError(f"a {kind} dataset has one number of objectives, not {counts[0]} and {counts[1]}")
    task.check_objectives(counts)
    objectives = counts[0] if record.fixed_objectives else None
    seed = secrets.randbelow(1 << 32) if seed is None else seed

    base = base_model(record, objectives, model)
    label = partial(
        _label_source, model=base, formula=role.name, seed=seed, limit=plan.fronts, cells=plan.cells
    )
    done = run_tasks(label, enumerate(sources), jobs, scheduler, progress="sources" if progress else None)
    if not (parts := [part for part in done if part]):
        raise ValueError(f"no front has {MIN_POINTS} or more non-dominated points{task.no_rows}")
    columns = _stack(parts)
    columns["result"] = np.cumsum(columns["first"]) - 1
    return Dataset(
        kind,
        role.features(objectives).names if task.has_features else (),
        columns["features"],
        {key: columns[key] for key in ("source", *task.columns)},
        tuple(source.label for source in sources),
        objectives,
        recipe={"seed": seed, "fronts": plan.fronts, **({"cells": plan.cells} if plan.cells else {})},
        formula=None if role is record.role() else role.name,
    ).finite()


def _label_source(
    numbered: tuple[int, Source], model: Model, formula: str, seed: int, limit: int | None, cells: int
) -> dict[str, Array]:
    index, source = numbered
    task, rng = model.kind.role(formula).task, np.random.default_rng([seed, index])
    fronts = source.fronts(rng)
    if limit is not None and len(fronts) > limit:
        fronts = [fronts[i] for i in np.linspace(len(fronts) - 1, 0, limit).astype(int)[::-1]]
    parts = [
        {**result, "first": np.arange(len(result["features"])) == 0}
        for front in map(normalise, fronts)
        for result in task.rows(front, rng, model, cells)
    ]
    if not parts:
        return {}
    columns = _stack(parts)
    return {**columns, "source": np.full(len(columns["first"]), index)}


def _stack(parts: Sequence[dict[str, Array]]) -> dict[str, Array]:
    return {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}
