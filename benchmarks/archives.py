"""Times the calls on large archives: `python -m benchmarks.archives PART [--baseline PYTHON]`.

Each call runs once, in a process of its own. PYTHON is an interpreter that has another version installed.
"""

import argparse
import functools
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import hvcompile as hv
from benchmarks.markdown import header, line
from benchmarks.timing import best_of
from benchmarks.versions import Interpreter
from hvcompile.face.dominance import front_ranks
from hvcompile.face.results import Floats
from hvcompile.optimize.problems import get_problem
from hvcompile.optimize.shapes import draw_front


def _stream(points: Floats, ref: Floats) -> Any:
    selector = hv.Selector(100, len(ref), ref)
    selector.push_many(points)
    return selector.ids


def _churn(points: Floats, ref: Floats) -> Any:
    front = hv.Front(points[40:], ref)
    for point in points[:40]:
        front.add(point)
        front.remove(front.least_contributor())
    return front.ids


CALLS: dict[str, Callable[[Floats, Floats], Any]] = {
    "sms": lambda points, ref: hv.select(points, 100, ref),
    "greedy": lambda points, ref: hv.select(points, 100, ref, method="greedy"),
    "swap": lambda points, ref: hv.select(points, 100, ref, method="swap"),
    "stream": _stream,
    "contributions": lambda points, ref: hv.contributions(points, ref, budget=None),
    "least": lambda points, ref: hv.least_contributor(points, ref, budget=None),
    "front": _churn,
}


class Outcome(NamedTuple):
    seconds: float
    megabytes: float
    result: Any


@functools.cache
def archive(shape: str, n: int, k: int) -> Floats:
    """A front of a named shape, or the non-dominated points among n evaluations of a test problem."""
    if shape == "whole":
        rng = np.random.default_rng(7)
        return rng.multinomial(round(2 * k * n ** (1 / (k - 1))), rng.dirichlet(np.ones(k), n)).astype(float)
    if not shape.startswith(("dtlz", "wfg")):
        return draw_front(shape, n, k, seed=7)
    problem = get_problem(shape, k)
    run = hv.sms_emoa(
        problem, problem.lower, problem.upper, evaluations=n, seed=7, batch=100, vectorized=True, archive=True
    )
    assert run.archive is not None
    return run.archive.f[front_ranks(run.archive.f) == 0]


def _measure(call: Callable[[Floats, Floats], Any], points: Floats, ref: Floats) -> tuple[float, float, Any]:
    hv.hypervolume(points[:1], ref)
    start = time.perf_counter()
    result = np.asarray(call(points, ref))
    seconds = time.perf_counter() - start
    peak = Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]
    return seconds, int(peak) / 1024, result


def run_apart(call: str, points: Floats, python: str = sys.executable) -> Outcome:
    return Outcome(*Interpreter(python)(_measure, CALLS[call], points, hv.reference_point(points)))


def quality(options: argparse.Namespace) -> None:
    """Each way's time, and its hypervolume relative to the first's."""
    calls = options.calls or ["greedy", "swap", "sms", "stream"]
    header(["Archive", "Objectives", "Points", *calls])
    for shape in options.shapes:
        points = archive(shape, options.points, options.objectives)
        outcomes = [run_apart(call, points) for call in calls]
        ref = hv.reference_point(points)
        volumes = [hv.hypervolume(points[each.result], ref, budget=None).value for each in outcomes]
        cells = [
            f"{each.seconds:.2f} s, {volume / volumes[0]:.5f}"
            for each, volume in zip(outcomes, volumes, strict=True)
        ]
        line([shape, options.objectives, f"{len(points):,}", *cells])


def speed(options: argparse.Namespace) -> None:
    header(["Call", "Archive", "Objectives", "Points", "Baseline", "Now", "Ratio", "Same result"])
    for call in options.calls or ["sms", "contributions", "least", "front"]:
        for shape in options.shapes:
            points = archive(shape, options.points, options.objectives)
            old, new = run_apart(call, points, options.baseline), run_apart(call, points)
            times = f"{old.seconds:.2f} s", f"{new.seconds:.2f} s", f"{old.seconds / new.seconds:.1f}"
            same = np.allclose(old.result, new.result, rtol=1e-9, atol=0)
            line([call, shape, options.objectives, f"{len(points):,}", *times, "yes" if same else "no"])


def growth(options: argparse.Namespace) -> None:
    header(["Call", "Archive", "Objectives", f"{options.points:,} points", "Ten times as many", "Ratio"])
    for call in options.calls or ["greedy", "swap", "sms"]:
        for shape in options.shapes:
            few, many = (
                run_apart(call, archive(shape, options.points * times, options.objectives))
                for times in (1, 10)
            )
            cells = [f"{each.seconds:.2f} s, {each.megabytes:.0f} MB" for each in (few, many)]
            line([call, shape, options.objectives, *cells, f"{many.seconds / few.seconds:.1f}"])


def history(options: argparse.Namespace) -> None:
    """Beside the function behind Optuna's plot_hypervolume_history, on 200 trials at 5 objectives."""
    import optuna
    from optuna.visualization._hypervolume_history import _get_hypervolume_history_info as optuna_history

    optuna.logging.set_verbosity(optuna.logging.WARNING)
    header(["Trials", "Optuna", "hvcompile", "Ratio", "Largest relative difference"])
    for name, points in (
        ("on one front", archive("concave", 200, 5)),
        ("uniform", np.random.default_rng(7).random((200, 5))),
    ):
        study, ref = optuna.create_study(directions=["minimize"] * 5), hv.reference_point(points)
        study.add_trials([optuna.trial.create_trial(values=row) for row in points.tolist()])
        theirs, ours = (
            functools.partial(optuna_history, study, ref),
            functools.partial(hv.hypervolume_history, points, ref),
        )
        error = np.max(np.abs(np.array(theirs().values) / ours().value - 1))
        slow, fast = best_of(theirs, 3), best_of(ours, 10)
        line([name, f"{slow * 1e3:.0f} ms", f"{fast * 1e3:.2f} ms", f"{slow / fast:.0f}", f"{error:.0e}"])


PARTS: dict[str, Callable[[argparse.Namespace], None]] = {
    part.__name__: part for part in (quality, speed, growth, history)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("--baseline", default=sys.executable, metavar="PYTHON")
    parser.add_argument("--calls", nargs="+", choices=CALLS)
    parser.add_argument("--shapes", nargs="+", default=["concave", "inverted", "whole", "wfg4"])
    parser.add_argument("--objectives", type=int, default=3)
    parser.add_argument("--points", type=int, default=100_000)
    arguments = parser.parse_args()
    PARTS[arguments.part](arguments)
