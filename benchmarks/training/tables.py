"""Tables 6 and 11 of Sandoval et al. (2022), with our search on the authors' data.

    python -m benchmarks.training.tables 6 DATASETS
    python -m benchmarks.training.tables 11 DATASETS
    python -m benchmarks.training.tables seeds DATASETS    # Table 6's pairs, with default settings

DATASETS holds the authors' dtlzP_kK.npz. A model sees only its own two tables, and is chosen on the last
fifth of each. A run that is stopped goes on from its checkpoints.
"""

from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from statistics import mean, median
from typing import Any

import click
import numpy as np

from benchmarks.markdown import header, line
from hvcompile.model import Model, load_model
from hvcompile.search import Dataset, load_dataset
from hvcompile.search.scores import Scores, score
from hvcompile.search.training import Training, run

PROBLEMS = range(1, 8)
PAIRS = {3: (4, 6), 4: (5, 6), 5: (1, 5)}  # the paper's, by number of objectives
SEED = 1
SEEDS = (1, 2, 3, 4, 822)
SEARCHES = 5  # for each model of Table 6; Table 11 has one to a pair


class Study:
    def __init__(self, data: Path, work: Path, jobs: int, scheduler: str | None) -> None:
        self.data, self.work, self.jobs, self.scheduler = data, work, jobs, scheduler
        work.mkdir(parents=True, exist_ok=True)

    def table(self, problem: int, k: int) -> Dataset:
        return load_dataset(self.data / f"dtlz{problem}_k{k}.npz")

    def models(
        self, tasks: Sequence[tuple[int, tuple[int, int]]], label: str, seed: int = SEED, **settings: Any
    ) -> list[Model]:
        trainings = [
            Training(
                [self.table(problem, k) for problem in pair],
                seed,
                checkpoint=self.work / f"{label}_k{k}_{pair[0]}_{pair[1]}.json",
                resume=True,
                **settings,
            )
            for k, pair in tasks
        ]
        run(trainings, self.jobs, self.scheduler, progress=True)
        return [training.front().pick() for training in trainings]

    def scores(self, model: Model, k: int) -> dict[int, Scores]:
        return {problem: score(model, self.table(problem, k)) for problem in PROBLEMS}


def cell(scores: Scores, trained: bool) -> str:
    text = f"{scores.rmse:.3f} ({scores.pearson:.2f})" if scores.rmse < 100 else f"{scores.rmse:.0e}"
    return f"**{text}**" if trained else text


def clamped(scores: Scores, k: int) -> float:
    """The RMSE with predictions kept inside the reference box. A kernel's own bounds are tighter still."""
    return float(np.sqrt(np.mean((np.clip(scores.predicted, 0, 1.1**k) - scores.true) ** 2)))


def table_6(study: Study) -> None:
    tasks = list(PAIRS.items())
    rivals = {
        "published": [load_model(f"paper_k{k}") for k in PAIRS],
        "ours": study.models(tasks, "plain", searches=SEARCHES, screen=False),
        "ours, symmetric": study.models(tasks, "symmetric", searches=SEARCHES, symmetric=True, screen=False),
    }
    header(["k", "Model", *(f"DTLZ{p}" for p in PROBLEMS), "Training", "Unseen", "Clamped"])
    for index, (k, pair) in enumerate(tasks):
        for name, models in rivals.items():
            scores = study.scores(models[index], k)
            cells = [cell(scores[p], p in pair) for p in PROBLEMS]
            means = [mean(scores[p].rmse for p in PROBLEMS if (p in pair) == seen) for seen in (True, False)]
            means.append(mean(clamped(scores[p], k) for p in PROBLEMS if p not in pair))
            line([k, name, *cells, *(f"{x:.3f}" for x in means)])


def table_11(study: Study) -> None:
    pairs = list(combinations(PROBLEMS, 2))
    models = study.models([(3, pair) for pair in pairs], "pair", symmetric=True, screen=False)
    rows = {pair: study.scores(model, 3) for pair, model in zip(pairs, models, strict=True)}
    header(["Pair", *(f"DTLZ{p}" for p in PROBLEMS)])
    for pair, scores in rows.items():
        line([f"{pair[0]}, {pair[1]}", *(cell(scores[p], p in pair) for p in PROBLEMS)])
    for name, seen, average in (
        ("Training, mean", True, mean),
        ("Unseen, mean", False, mean),
        ("Unseen, median", False, median),
    ):
        errors = [[scores[p].rmse for pair, scores in rows.items() if (p in pair) == seen] for p in PROBLEMS]
        line([name, *(f"{average(column):.3f}" for column in errors)])


def seeds(study: Study) -> None:
    def unseen(model: Model, k: int) -> float:
        return mean(each.rmse for p, each in study.scores(model, k).items() if p not in PAIRS[k])

    header(["k", *(f"Seed {seed}" for seed in SEEDS), "Median", "Published"])
    for k, pair in PAIRS.items():
        errors = [unseen(study.models([(k, pair)], f"seed{seed}", seed)[0], k) for seed in SEEDS]
        line([k, *(f"{x:.3f}" for x in (*errors, median(errors), unseen(load_model(f"paper_k{k}"), k)))])


@click.command(help=__doc__)
@click.argument("table", type=click.Choice(["6", "11", "seeds"]))
@click.argument("datasets", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--work", type=click.Path(path_type=Path), default="build/tables", help="Where checkpoints go.")
@click.option("--jobs", default=1, help="Processes to use; -1 is one per core.")
@click.option("--scheduler", help="Run on this Dask cluster.")
def main(table: str, datasets: Path, work: Path, jobs: int, scheduler: str | None) -> None:
    {"6": table_6, "11": table_11, "seeds": seeds}[table](Study(datasets, work, jobs, scheduler))


if __name__ == "__main__":
    main()
