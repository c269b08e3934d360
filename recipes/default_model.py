"""The recipe of the bundled `default` model: `python -m recipes.default_model`."""

from dataclasses import replace
from pathlib import Path

import click
import numpy as np

from hvcompile.model import Model
from hvcompile.optimize.shapes import TRAINING_SHAPES
from hvcompile.search.dataset import Dataset, load_dataset
from hvcompile.search.fronts import Draw
from hvcompile.search.labelling import make_dataset
from hvcompile.search.training import train
from recipes.split_formulas import with_split_formulas
from recipes.uncovered_formula import with_uncovered_formula

SEED = 1
# 8 and 10 objectives, and 100, 300 and 500 points, are left for the benchmarks to judge by.
OBJECTIVES = (4, 5, 6, 7, 9, 11, 13, 15)
POINTS = (20, 30, 45, 70, 140, 200, 400, 700, 1000)
DRAWS = 8  # of each shape, for 4 and 5 objectives; where estimates are common, three times as many
CELLS = 64
SEARCHES = 4


def default_dataset(jobs: int = 1, scheduler: str | None = None) -> Dataset:
    rng = np.random.default_rng(SEED)
    sources = [
        Draw(shape, k, int(rng.choice(POINTS)))
        for k in OBJECTIVES
        for shape in TRAINING_SHAPES
        for _ in range(DRAWS if k <= 5 else 3 * DRAWS)
    ]
    return make_dataset(sources, "cover", SEED, cells=CELLS, jobs=jobs, scheduler=scheduler, progress=True)


def default_model(dataset: Dataset, jobs: int = 1, scheduler: str | None = None) -> Model:
    return train(
        dataset, SEED, name="hvkernel", searches=SEARCHES, jobs=jobs, scheduler=scheduler, progress=True
    )


@click.command()
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False),
    default=Path(__file__).parents[1] / "hvcompile" / "model" / "default.json",
    help="The model file, if not the bundled one.",
)
@click.option(
    "--dataset", type=click.Path(dir_okay=False), help="Keep the dataset here, or reuse it from here."
)
@click.option("--jobs", default=1, help="Processes to use; -1 is one per core.")
@click.option("--scheduler", help="Run on this Dask cluster.")
def main(output: str, dataset: str | None, jobs: int, scheduler: str | None) -> None:
    """Evolve the estimate of a cell's cover, then where to split, and then the uncovered share."""
    if dataset is not None and Path(dataset).exists():
        cells = load_dataset(dataset)
    else:
        cells = default_dataset(jobs, scheduler)
        if dataset is not None:
            cells.save(dataset)
    model = default_model(replace(cells, name="shapes"), jobs, scheduler)
    for add_formulas in (with_split_formulas, with_uncovered_formula):
        model = add_formulas(model, jobs=jobs, scheduler=scheduler, progress=True)
    model.save(output)


if __name__ == "__main__":
    main()
