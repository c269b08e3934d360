"""The paper's full search through `hvcompile train`, beside a plain DEAP loop, each on one core.

    python -m benchmarks.training.speed DATASETS

DATASETS holds the authors' tables. The plain loop has the same settings, rows and NumPy operators. It
compiles and evaluates every tree of each changed individual, and calls `lstsq`.
"""

import random
import resource
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import click
import numpy as np
from deap import algorithms, base, creator, gp, tools
from threadpoolctl import threadpool_limits

from benchmarks.timing import Stopwatch
from hvcompile.model import OPERATORS
from hvcompile.search import Dataset, Settings, load_dataset
from hvcompile.search.dataset import hold_out, join
from hvcompile.search.variation import WHOLE_GENE_SHARE

TABLES = ("dtlz3_k3.npz", "dtlz7_k3.npz")  # four fifths of them are about 15,000 rows


def plain_deap(rows: Dataset, generations: int) -> float:
    """Returns the least RMSE."""
    settings, columns, label = Settings(), list(np.ascontiguousarray(rows.features.T)), rows.label
    primitives = gp.PrimitiveSet("gene", len(columns))
    for name in settings.functions:
        primitives.addPrimitive(OPERATORS[name].function, OPERATORS[name].arity, name)
    primitives.addEphemeralConstant("constant", partial(random.uniform, -10, 10))
    grow = partial(gp.genHalfAndHalf, min_=0, max_=settings.depth - 1)
    limited = gp.staticLimit(lambda tree: tree.height, settings.depth - 1)
    creator.create("Error", base.Fitness, weights=(-1.0,))
    creator.create("Genes", list, fitness=creator.Error)

    def evaluate(genes: Any) -> tuple[float]:
        design = np.ones((len(genes) + 1, len(label)))
        for row, tree in zip(design, genes, strict=False):
            row[:] = gp.compile(tree, primitives)(*columns)
        if not (np.abs(design) < 1e100).all():
            return (np.inf,)
        weights = np.linalg.lstsq(design.T, label, rcond=None)[0]
        return (float(np.sqrt(np.mean((weights @ design - label) ** 2))),)

    def mate(a: Any, b: Any) -> tuple[Any, Any]:
        if random.random() < WHOLE_GENE_SHARE:
            pool = a + b
            a[:], b[:] = (
                random.sample(pool, min(settings.genes, random.randint(1, len(pool)))) for _ in "ab"
            )
        else:
            i, j = random.randrange(len(a)), random.randrange(len(b))
            a[i], b[j] = limited(gp.cxOnePoint)(gp.PrimitiveTree(a[i]), gp.PrimitiveTree(b[j]))
        return a, b

    def mutate(genes: Any) -> tuple[Any]:
        i = random.randrange(len(genes))
        (genes[i],) = limited(gp.mutUniform)(gp.PrimitiveTree(genes[i]), expr=grow, pset=primitives)
        return (genes,)

    toolbox = base.Toolbox()
    toolbox.register("mate", mate)
    toolbox.register("mutate", mutate)
    population = [
        creator.Genes(gp.PrimitiveTree(grow(primitives)) for _ in range(random.randint(1, settings.genes)))
        for _ in range(settings.population)
    ]
    for generation in range(generations + 1):
        if generation:
            parents = tools.selTournament(
                population, settings.population - settings.elites, settings.tournament
            )
            children = algorithms.varAnd(parents, toolbox, settings.crossover, 1 - settings.crossover)
            population = tools.selBest(population, settings.elites) + children
        for genes in population:
            if not genes.fitness.valid:
                genes.fitness.values = evaluate(genes)
    return min(genes.fitness.values[0] for genes in population)


@click.command(help=__doc__)
@click.argument("datasets", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--plain-generations", type=click.IntRange(min=0), default=250, help="Stop the plain loop early."
)
def main(datasets: Path, plain_generations: int) -> None:
    paths = [str(datasets / name) for name in TABLES]
    rows = join([hold_out(load_dataset(path))[0] for path in paths])
    with tempfile.TemporaryDirectory() as folder, Stopwatch() as watch:
        options = ["--seed", "1", "--no-screen", "--quiet", "-o", f"{folder}/model.json"]
        subprocess.run([sys.executable, "-m", "hvcompile", "train", *paths, *options], check=True)
    ours = watch.seconds
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024  # Linux counts KiB
    print(f"hvcompile train: {len(rows):,} rows, 250 generations, {ours:.1f} s, {peak:.0f} MiB", flush=True)

    random.seed(1)
    with threadpool_limits(1), np.errstate(all="ignore"), Stopwatch() as watch:
        error = plain_deap(rows, plain_generations)
    plain = watch.seconds
    print(
        f"plain DEAP: {plain_generations} generations, {plain:.1f} s, "
        f"{plain / ours:.1f} times ours, RMSE {error:.4f}"
    )


if __name__ == "__main__":
    main()
