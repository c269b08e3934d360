"""From sources of fronts to a dataset. Features come from a training build of the generated extractor."""

import secrets
from collections.abc import Iterator, Sequence
from functools import cache, partial

import numpy as np

import hvcompile as hv
from hvcompile.features import feature_set
from hvcompile.kinds import KINDS
from hvcompile.model import Model
from hvcompile.parallel import run_tasks
from hvcompile.runtime.training import TrainingKernel
from hvcompile.search.cells import MIDPOINT, label_cells
from hvcompile.search.dataset import COLUMNS, Array, Dataset
from hvcompile.search.fronts import MIN_POINTS, Source, normalise

CELLS = 64  # labelled in each result
COVER_FRONTS = 20  # taken from each source


def make_dataset(
    sources: Sequence[Source],
    kind: str = "cover",
    seed: int | None = None,
    *,
    fronts: int | None = None,
    cells: int = CELLS,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: bool = False,
) -> Dataset:
    """Labels up to `fronts` evenly spaced fronts of each source: by default all, or 20 for `cover`."""
    if kind not in KINDS:
        raise ValueError(f"unknown feature set {kind!r}; the sets are {' and '.join(KINDS)}")
    if cells < 1 or (fronts is not None and fronts < 1):
        raise ValueError("fronts and cells must be at least 1")
    counts = sorted({source.objectives for source in sources})
    if kind == "moments" and len(counts) > 1:
        raise ValueError(f"a moments dataset has one number of objectives, not {counts[0]} and {counts[1]}")
    if kind == "cover" and counts and counts[0] <= 3:
        raise ValueError(
            f"with {counts[0]} objectives a cover kernel is always exact, so there is nothing to learn; "
            "use 4 or more, or the moments features"
        )
    seed = secrets.randbelow(1 << 32) if seed is None else seed
    if kind == "cover" and fronts is None:
        fronts = COVER_FRONTS
    task = partial(_label_source, kind=kind, seed=seed, limit=fronts, cells=cells)
    done = run_tasks(task, enumerate(sources), jobs, scheduler, progress="sources" if progress else None)
    parts = [part for part in done if part]
    if not parts:
        large = " and is too large for a closed form" if kind == "cover" else ""
        raise ValueError(f"no front has {MIN_POINTS} or more non-dominated points{large}")
    columns = _stack(parts)
    if kind == "cover":
        columns["result"] = np.cumsum(columns["first"]) - 1
    objectives = counts[0] if kind == "moments" else None
    return Dataset(
        kind,
        feature_set(kind, objectives).names,
        columns["features"],
        {key: columns[key] for key in COLUMNS[kind]},
        tuple(source.label for source in sources),
        objectives,
        recipe={"seed": seed, "fronts": fronts, **({"cells": cells} if kind == "cover" else {})},
    ).finite()


@cache
def _extractor(kind: str, k: int) -> TrainingKernel:
    return TrainingKernel(MIDPOINT if kind == "cover" else Model("extractor", kind, 0.0, objectives=k), k)


def _label_source(
    task: tuple[int, Source], kind: str, seed: int, limit: int | None, cells: int
) -> dict[str, Array]:
    index, source = task
    rng = np.random.default_rng([seed, index])
    fronts = source.fronts(rng)
    if limit is not None and len(fronts) > limit:
        fronts = [fronts[i] for i in np.linspace(len(fronts) - 1, 0, limit).astype(int)[::-1]]
    kernel = _extractor(kind, source.objectives)

    def results() -> Iterator[dict[str, Array]]:
        for front in map(normalise, fronts):
            if kind == "cover":
                yield from label_cells(kernel, front, rng, cells)
            else:
                volume = hv.hypervolume(front, np.full(source.objectives, 1.1), budget=None).value
                yield {"features": kernel.export_features(front)[None], "hv": np.array([volume])}

    parts = [{**part, "first": np.arange(len(part["features"])) == 0} for part in results()]
    if not parts:
        return {}
    columns = _stack(parts)
    return {**columns, "source": np.full(len(columns["first"]), index)}


def _stack(parts: Sequence[dict[str, Array]]) -> dict[str, Array]:
    return {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}
