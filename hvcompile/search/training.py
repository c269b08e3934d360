"""From datasets to a model."""

import os
import secrets
import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from numbers import Integral
from pathlib import Path
from typing import Any

from tqdm import tqdm

from hvcompile.kinds import get_kind
from hvcompile.model import Model, ModelError
from hvcompile.parallel import Workers
from hvcompile.runtime.kernels import ModelLike
from hvcompile.search.checkpoint import load_checkpoint, save_checkpoint
from hvcompile.search.choice import default_choice, find_front
from hvcompile.search.dataset import Dataset, describe, hold_out, join, load_dataset
from hvcompile.search.evolution import Evolution, State
from hvcompile.search.labelling import base_model
from hvcompile.search.settings import Settings, make_settings
from hvcompile.search.task import ModelFront

Source = str | os.PathLike[str] | Dataset


class Training:
    """The rows, settings and searches that lead to one model."""

    def __init__(
        self,
        datasets: Source | Sequence[Source],
        seed: int | None = None,
        *,
        holdout: Source | Sequence[Source] = (),
        formula: str | None = None,
        model: ModelLike | None = None,
        name: str = "model",
        checkpoint: str | os.PathLike[str] | None = None,
        resume: bool = False,
        **settings: Any,
    ) -> None:
        from hvcompile.codegen.names import check_name  # here, so that workers load no sympy

        if seed is not None and (not isinstance(seed, Integral) or seed < 0):
            raise ValueError(f"seed must be a whole number of 0 or more, not {seed!r}")
        if resume and checkpoint is None:
            raise ValueError("resume needs a checkpoint")
        check_name(name)
        self.tables, self.held_tables = _load(datasets, formula), _load(holdout, formula)
        self.rows, self.held = _split(self.tables, self.held_tables)
        self.task = self.rows.task
        self.checkpoint = None if checkpoint is None else Path(checkpoint)
        saved = load_checkpoint(self.checkpoint) if self.checkpoint and self.checkpoint.exists() else None
        if saved and resume:  # A search goes on without the switches that its release did not have.
            settings |= {
                key: bool(settings.get(key)) for key in self.task.switches if key not in saved.settings
            }
        self.settings = make_settings(self.rows, settings)
        self.model = replace(base_model(get_kind(self.rows.kind), self.rows.objectives, model), name=name)
        self._digest = self.task.digest(self.rows, self.model)
        self.seed = secrets.randbelow(1 << 32) if seed is None else int(seed)
        self.states = [State.start(self.seed, search) for search in range(self.settings.searches)]
        if saved and resume:
            if conflict := saved.conflict(self._digest, seed, self.settings):
                raise ValueError(f"cannot resume: {self.checkpoint} {conflict}")
            self.seed, self.states = saved.seed, saved.states
        elif saved and not saved.finished:
            raise ValueError(f"{self.checkpoint} holds an unfinished search; resume it, or remove it")

    @property
    def unfinished(self) -> list[int]:
        return [i for i, state in enumerate(self.states) if state.generation < self.settings.generations]

    def record(self, search: int, state: State) -> None:
        self.states[search] = state
        if self.checkpoint is not None:
            save_checkpoint(self.checkpoint, self._digest, self.seed, self.settings, self.states)

    def evolution(self) -> Evolution:
        return Evolution(self.rows, self.settings, self.model)

    def front(self) -> ModelFront:
        models: list[Model] = []
        provenance = self._provenance()
        with self.evolution() as evolution:
            candidates = find_front(evolution, self.states, self.held)
            for each in candidates:
                try:
                    formula = evolution.scorer.formula(each.genome, each.fit).reduced()
                except ModelError:  # this one, and the dearer ones, are too large for a model file
                    break
                scores = {"cost": each.cost, "fitted": each.fitted, "held_out": each.held_out}
                formula = replace(formula, provenance=provenance | {"scores": scores})
                models.append(self.model.with_formula(self.rows.formula, formula))
        if not models:
            raise ValueError("the labels are too large to fit")
        return self.task.choose(ModelFront(models, default_choice(candidates[: len(models)])), self.held)

    def _provenance(self) -> dict[str, Any]:
        return {
            "method": "hvcompile train",
            "seed": self.seed,
            "settings": asdict(self.settings),
            "datasets": [_about(table) for table in self.tables],
            "holdout": [_about(table) for table in self.held_tables],
        }


def run(
    trainings: Sequence[Training], jobs: int = 1, scheduler: str | None = None, progress: bool = False
) -> None:
    """Takes every search to its last generation. Only this process writes checkpoints."""

    def done() -> int:
        return sum(max(state.generation, 0) for training in trainings for state in training.states)

    with (
        Workers(jobs, scheduler) as workers,
        tqdm(
            total=sum(training.settings.generations * len(training.states) for training in trainings),
            initial=done(),
            unit=" generations",
            disable=not progress,
            mininterval=0.1 if sys.stderr.isatty() else 10.0,
        ) as bar,
    ):
        alone = workers.serial or (scheduler is None and sum(len(t.unfinished) for t in trainings) < 2)
        for training, search, state in _steps_here(trainings) if alone else _steps_on(workers, trainings):
            training.record(search, state)
            least = min(state.error for state in training.states)
            bar.set_postfix_str(f"best score {least:.4g}", refresh=False)
            bar.update(done() - bar.n)


def _steps_here(trainings: Sequence[Training]) -> Iterator[tuple[Training, int, State]]:
    for training in trainings:
        with training.evolution() as evolution:
            while waiting := training.unfinished:
                yield (
                    training,
                    waiting[0],
                    evolution.advance(training.states[waiting[0]], training.task.stretch),
                )


def _steps_on(workers: Workers, trainings: Sequence[Training]) -> Iterator[tuple[Training, int, State]]:
    while waiting := [(training, search) for training in trainings for search in training.unfinished]:
        tasks = [(each.rows, each.settings, each.model, each.states[search]) for each, search in waiting]
        for position, state in workers.stream(_advance, tasks):
            yield *waiting[position], state


def _advance(task: tuple[Dataset, Settings, Model, State]) -> State:
    rows, settings, model, state = task
    with Evolution(rows, settings, model) as evolution:
        # A worker starts each stretch with empty caches, so its stretches are longer.
        return evolution.advance(state, 2 * rows.task.stretch)


def train_front(
    datasets: Source | Sequence[Source],
    seed: int | None = None,
    *,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: bool = False,
    **options: Any,
) -> ModelFront:
    """As `train`, but returns every model on the front of held-out error against cost."""
    training = Training(datasets, seed, **options)
    run([training], jobs, scheduler, progress)
    return training.front()


def train(
    datasets: Source | Sequence[Source], seed: int | None = None, *, pick: int | None = None, **options: Any
) -> Model:
    """Evolves a model from datasets, or from paths to them.

    `formula` names the one to evolve, if not the one that the data was made for, and `model` gives the
    others. The other options are `holdout`, `name`, `checkpoint`, `resume`, `jobs`, `scheduler`, `progress`
    and the fields of `Settings`. `pick` takes another model of the front than the default choice.
    """
    return train_front(datasets, seed, **options).pick(pick)


def _load(sources: Source | Sequence[Source], formula: str | None) -> list[Dataset]:
    single = isinstance(sources, str | os.PathLike | Dataset)
    tables = list(map(load_dataset, [sources] if single else sources))  # type: ignore[arg-type]
    return tables if formula is None else [_for_formula(table, formula) for table in tables]


def _for_formula(table: Dataset, formula: str) -> Dataset:
    """Unlabelled fronts serve any formula that is judged by running it."""
    role = get_kind(table.kind).role(formula)
    if role is table.role:
        return table
    if role.task.has_features or table.task.has_features:
        raise ValueError(f"{describe(table)}; make one with `hvcompile dataset --formula {formula}`")
    return replace(table, formula=formula)


def _split(tables: list[Dataset], held: list[Dataset]) -> tuple[Dataset, Dataset]:
    if not tables:
        raise ValueError("training needs at least one dataset")
    names = join(tables + held).names
    if not held:
        tables, held = map(list, zip(*map(hold_out, tables), strict=True))
    elif shared := {table.digest() for table in tables} & {table.digest() for table in held}:
        twice = next(table for table in held if table.digest() in shared)
        raise ValueError(f"{twice.name} is both fitted and held out")
    rows = join(tables)
    if len(rows.starts) < (least := rows.task.least_results):
        raise ValueError(
            f"only {len(rows.starts)} {rows.task.result_noun}s are left to fit, and training needs {least}; "
            "make the dataset from more fronts, or from subsets of them"
        )
    return rows.narrow(names), join(held).narrow(names)


def _about(table: Dataset) -> dict[str, Any]:
    return {"name": table.name, "rows": len(table), "dropped": table.dropped, "digest": table.digest()}
