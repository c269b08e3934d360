"""What the evolved `pivot` and `axis_order` gain: `python -m benchmarks.exact_search PART`.

The default model was trained on none of these shapes, problems and seeds.
"""

import sys
import timeit
from collections.abc import Sequence
from functools import cache
from statistics import geometric_mean
from typing import Any

import click
import numpy as np

import hvcompile as hv
from benchmarks.markdown import header, line
from benchmarks.timing import Stopwatch, timed
from benchmarks.versions import Interpreter
from hvcompile.face.results import Floats
from hvcompile.kinds.cover.split_training import PIVOT
from hvcompile.model import Model, load_model
from hvcompile.optimize.problems import get_problem
from hvcompile.optimize.shapes import HELD_OUT_SHAPES, draw_front
from hvcompile.search.fronts import Given, normalise
from hvcompile.search.labelling import make_dataset

QUESTIONS = ("hypervolume", "contributions", "least_contributor")
PROBLEMS = ("dtlz4", "wfg5", "wfg9")
POINTS = {2: 1000, 3: 1000, 4: 300, 5: 300, 6: 200, 7: 150, 8: 100, 10: 100, 13: 50, 15: 40}
SEED = 900


def exact_time(question: str, front: Floats, backend: Any) -> float:
    ask = getattr(hv.load(backend=backend), question)
    ask(front[:2], 1.1)

    def once(points: Floats) -> float:
        return timeit.timeit(lambda: ask(points, 1.1, budget=None), number=1)

    if backend != "c" or (front.shape[1] > 7 and question != "least_contributor"):
        return once(front)
    # In quick calls orders of the objectives take turns, so that the processor cannot learn one's branches.
    rng = np.random.default_rng(0)
    turns = [rng.permutation(front.T).T.copy() for _ in range(12)]
    return float(np.min([list(map(once, turns)) for _ in range(4)], axis=0).mean())


def population(name: str, k: int, size: int, seed: int) -> Floats:
    """The front that a short run of SMS-EMOA leaves."""
    problem = get_problem(name, k)
    run = hv.sms_emoa(
        problem, problem.lower, problem.upper, size=size, evaluations=2500, seed=seed, budget=1e5
    )
    return normalise(run.front.f)


@cache
def unseen_fronts(k: int) -> dict[str, Floats]:
    shapes = {shape: draw_front(shape, POINTS[k], k, SEED) for shape in HELD_OUT_SHAPES}
    return shapes | {name: population(name, k, POINTS[k], SEED) for name in PROBLEMS}


def summary(ratios: Sequence[float]) -> str:
    return f"{geometric_mean(ratios):.2f}x ({min(ratios):.2f}x)"


def contribution_time(model: Model, front: Floats) -> float:
    ask = hv.load(model, backend="c").contributions
    ask(front[:2], 1.1)
    return timed(lambda points: ask(points, 1.1, budget=None), [front]).mean()


@click.group()
def main() -> None:
    """Each entry is a geometric mean over the fronts, with the worst front in brackets."""


@main.command()
@click.argument("python")
@click.argument("objectives", nargs=-1, type=int)
@click.option("--backend", default="c")
def baseline(python: str, objectives: tuple[int, ...], backend: str) -> None:
    """Exact calls beside those of the version that PYTHON has installed."""
    old, new = Interpreter(python), Interpreter(sys.executable)
    header(["Points × objectives", "Hypervolume", "All contributions", "Least contributor"])
    for k in objectives or POINTS:
        fronts = unseen_fronts(k).values()
        ratios = [
            [old(exact_time, q, f, backend) / new(exact_time, q, f, backend) for f in fronts]
            for q in QUESTIONS
        ]
        line([f"{POINTS[k]:,} × {k}", *map(summary, ratios)])


@main.command()
@click.argument("objectives", nargs=-1, type=int)
def formulas(objectives: tuple[int, ...]) -> None:
    """All contributions with the default's formulas, beside hand-written rules in the same kernel."""
    default = load_model("default")
    plain = default.with_formula("axis_order", "passing")
    rivals = [plain.with_formula("pivot", rule) for rule in ("-volume", "rank * rank")]
    header(["Points × objectives", "Over the largest box", "Over the least Σ rank²"])
    for k in objectives or (8, 10, 13, 15):
        fronts = unseen_fronts(k).values()
        times = np.array([[contribution_time(model, f) for model in (default, *rivals)] for f in fronts])
        line([f"{POINTS[k]} × {k}", *(summary(column / times[:, 0]) for column in times[:, 1:].T)])


@main.command()
@click.argument("problems", nargs=-1, required=True)
def own(problems: tuple[str, ...]) -> None:
    """Trains `pivot` on four runs of each of PROBLEMS at 10 objectives, and times it on three other runs."""
    default = load_model("default")
    header(["Problem", "Training", "Formula", "Over the default"])
    for name in problems:
        fronts = [population(name, 10, 100, SEED + run) for run in range(7)]
        with Stopwatch() as watch:
            sources = [Given(name, [front], PIVOT.plan.subsets) for front in fronts[:4]]
            model = hv.train(
                make_dataset(sources, seed=1, formula="pivot"), 1, population=100, generations=100
            )
        ratios = [contribution_time(default, f) / contribution_time(model, f) for f in fronts[4:]]
        formula = " + ".join(term.expr for term in model.formula("pivot").terms)
        line([name, f"{watch.seconds:.0f} s", f"`{formula}`", summary(ratios)])


if __name__ == "__main__":
    main()
