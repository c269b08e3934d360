"""All contributions by the paper's models, through Python, beside NumPy's column sort of the same array.

The target is two sorts plus 20 microseconds at 300 points. Each figure is the best of several rounds over
different fronts, so that the processor cannot learn one front's branches.

    python -m benchmarks.moments [--points N]...
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import click
import numpy as np

import hvcompile as hv
from benchmarks.timing import best_of
from hvcompile.optimize.shapes import draw_front

SHAPES = ("linear", "concave", "inverted", "degenerate", "ties", "clustered")


def microseconds(calls: Sequence[Callable[[], Any]], rounds: int = 9) -> float:
    return 1e6 * best_of(lambda: [call() for call in calls], rounds) / len(calls)


def measure(n: int, k: int) -> list[float]:
    seeds = range(max(1, min(30, 10_000 // n)))
    fronts = [np.ascontiguousarray(draw_front(shape, n, k, seed)) for shape in SHAPES for seed in seeds]
    model = f"paper_k{k}"
    in_c, in_numpy = hv.load(model, backend="c"), hv.load(model, backend="numpy")
    sort = microseconds([partial(np.sort, front, axis=0) for front in fronts])
    return [
        sort,
        2 * sort + 20,
        microseconds([partial(in_c.contributions, front) for front in fronts]),
        microseconds([partial(in_c.contributions, front, hv.reference_point(front)) for front in fronts]),
        microseconds([partial(in_c.hypervolume, front) for front in fronts]),
        microseconds([partial(in_numpy.contributions, front) for front in fronts], rounds=3),
    ]


@click.command(help=__doc__)
@click.option("--points", "sizes", type=click.IntRange(min=3), multiple=True, default=(30, 300, 10_000))
def main(sizes: tuple[int, ...]) -> None:
    columns = ("np.sort", "2 sorts + 20", "contributions", "with ref", "hypervolume", "NumPy target")
    click.echo(f"Microseconds a call.\n\n| Model | Points | {' | '.join(columns)} |")
    click.echo("|---" * (2 + len(columns)) + "|")
    for n in sizes:
        for k in (3, 4, 5):
            click.echo(f"| paper_k{k} | {n:,} | {' | '.join(f'{time:,.1f}' for time in measure(n, k))} |")


if __name__ == "__main__":
    main()
