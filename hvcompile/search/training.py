"""From datasets to a model."""

import os
import secrets
import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from numbers import Integral
from pathlib import Path
from typing import Any, NamedTuple

from tqdm import tqdm

from hvcompile.model import Model, ModelError
from hvcompile.parallel import Workers
from hvcompile.search.checkpoint import load_checkpoint, save_checkpoint
from hvcompile.search.choice import Candidate, default_choice, find_front
from hvcompile.search.dataset import Dataset, hold_out, join, load_dataset
from hvcompile.search.evolution import Evolution, State
from hvcompile.search.fitness import Fit
from hvcompile.search.genes import Genome, to_expr
from hvcompile.search.sample import CLAMPED, GATE, PROBE
from hvcompile.search.settings import Settings, make_settings

Source = str | os.PathLike[str] | Dataset

MIN_RESULTS = 8
# Generations between checkpoints. A worker starts each stretch with empty caches, so its are longer.
STRETCH, WORKER_STRETCH = 5, 10


class ModelFront(NamedTuple):
    """Models by rising cost and falling held-out error. `provenance["scores"]` has both."""

    models: list[Model]
    choice: int  # the cheapest within 1% of the least error

    def pick(self, number: int | None = None) -> Model:
        if number is not None and not 0 <= number < len(self.models):
            raise ValueError(f"the front has models 0 to {len(self.models) - 1}, and no {number}")
        return self.models[self.choice if number is None else number]


class Training:
    """The rows, settings and searches that lead to one model."""

    def __init__(
        self,
        datasets: Source | Sequence[Source],
        seed: int | None = None,
        *,
        holdout: Source | Sequence[Source] = (),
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
        self.name = check_name(name)
        self.tables, self.held_tables = _load(datasets), _load(holdout)
        self.rows, self.held = _split(self.tables, self.held_tables)
        self.settings = make_settings(self.rows, settings)
        self.checkpoint = None if checkpoint is None else Path(checkpoint)
        self._digest = self.rows.digest()
        self.seed = secrets.randbelow(1 << 32) if seed is None else int(seed)
        self.states = [State.start(self.seed, search) for search in range(self.settings.searches)]
        if self.checkpoint is not None and self.checkpoint.exists():
            saved = load_checkpoint(self.checkpoint)
            if resume:
                if conflict := saved.conflict(self._digest, seed, self.settings):
                    raise ValueError(f"cannot resume: {self.checkpoint} {conflict}")
                self.seed, self.states = saved.seed, saved.states
            elif not saved.finished:
                raise ValueError(f"{self.checkpoint} holds an unfinished search; resume it, or remove it")

    @property
    def unfinished(self) -> list[int]:
        return [i for i, state in enumerate(self.states) if state.generation < self.settings.generations]

    def record(self, search: int, state: State) -> None:
        self.states[search] = state
        if self.checkpoint is not None:
            save_checkpoint(self.checkpoint, self._digest, self.seed, self.settings, self.states)

    def front(self) -> ModelFront:
        with Evolution(self.rows, self.settings) as evolution:
            candidates = find_front(evolution, self.states, self.held)
        models: list[Model] = []
        provenance = self._provenance()
        for candidate in candidates:
            try:
                models.append(self._model(candidate, evolution.sample.views, provenance))
            except ModelError:  # this one, and the dearer ones, are too large for a model file
                break
        if not models:
            raise ValueError("the labels are too large to fit")
        return ModelFront(models, default_choice(candidates[: len(models)]))

    def _provenance(self) -> dict[str, Any]:
        return {
            "method": "hvcompile train",
            "seed": self.seed,
            "settings": asdict(self.settings),
            "datasets": [_about(table) for table in self.tables],
            "holdout": [_about(table) for table in self.held_tables],
        }

    def _model(self, candidate: Candidate, views: Sequence[dict[str, str]], shared: dict[str, Any]) -> Model:
        bias, terms = assemble(candidate.genome, candidate.fit, self.settings, views)
        scores = {"cost": candidate.cost, "fitted": candidate.fitted, "held_out": candidate.held_out}
        provenance = shared | {"scores": scores}
        return Model(self.name, self.rows.kind, bias, terms, self.rows.objectives, provenance)


def assemble(
    genome: Genome, fit: Fit, settings: Settings, views: Sequence[dict[str, str]] = ({},)
) -> tuple[float, list[tuple[float, str]]]:
    """The bias and terms of a model file that computes what `Sample` made of this formula."""
    bias, genes = fit.bias, list(zip(fit.weights, genome, strict=True))
    if settings.anchored:
        gated = [(weight, f"mul {GATE} {gene}") for weight, gene in [(1.0, f"sub {CLAMPED} {PROBE}"), *genes]]
        bias, genes = 0.0, [(1.0, PROBE), (bias, GATE), *gated]
    return bias, [(weight / len(views), to_expr(gene, view)) for weight, gene in genes for view in views]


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
            bar.set_postfix_str(f"RMSE {min(state.error for state in training.states):.4g}", refresh=False)
            bar.update(done() - bar.n)


def _steps_here(trainings: Sequence[Training]) -> Iterator[tuple[Training, int, State]]:
    for training in trainings:
        with Evolution(training.rows, training.settings) as evolution:
            while waiting := training.unfinished:
                yield training, waiting[0], evolution.advance(training.states[waiting[0]], STRETCH)


def _steps_on(workers: Workers, trainings: Sequence[Training]) -> Iterator[tuple[Training, int, State]]:
    while waiting := [(training, search) for training in trainings for search in training.unfinished]:
        tasks = [(training.rows, training.settings, training.states[search]) for training, search in waiting]
        for position, state in workers.stream(_advance, tasks):
            yield *waiting[position], state


def _advance(task: tuple[Dataset, Settings, State]) -> State:
    rows, settings, state = task
    with Evolution(rows, settings) as evolution:
        return evolution.advance(state, WORKER_STRETCH)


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

    The options are `holdout`, `name`, `checkpoint`, `resume`, `jobs`, `scheduler`, `progress` and the
    fields of `Settings`. `pick` takes another model of the front than the default choice.
    """
    return train_front(datasets, seed, **options).pick(pick)


def _load(sources: Source | Sequence[Source]) -> list[Dataset]:
    single = isinstance(sources, str | os.PathLike | Dataset)
    return list(map(load_dataset, [sources] if single else sources))  # type: ignore[arg-type]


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
    if len(rows.starts) < MIN_RESULTS:
        noun = "fronts" if rows.kind == "moments" else "whole results"
        raise ValueError(
            f"only {len(rows.starts)} {noun} are left to fit, and training needs {MIN_RESULTS}; "
            "make the dataset from more fronts, or from subsets of them"
        )
    return rows.narrow(names), join(held).narrow(names)


def _about(table: Dataset) -> dict[str, Any]:
    return {"name": table.name, "rows": len(table), "dropped": table.dropped, "digest": table.digest()}
