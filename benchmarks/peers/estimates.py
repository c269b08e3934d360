"""Error against time, beside `moocore.hv_approx`."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import moocore
import numpy as np

import hvcompile as hv
from benchmarks.peers.report import Report, duration, times
from benchmarks.timing import Stopwatch
from hvcompile.face.results import Floats
from hvcompile.optimize.shapes import draw_front
from hvcompile.plotting import figure

CASES = ((8, 100), (10, 100), (15, 100), (8, 1000), (10, 1000), (15, 1000))
SHAPES = ("linear", "concave", "inverted", "bowl", "mixed", "clustered")
BUDGETS = (3e5, 1e6, 3e6, 1e7, 3e7, 1e8, 1e9)
SAMPLES = (1 << 10, 1 << 14, 1 << 18)  # The last is moocore's default.
TRUTH_BUDGET = 2e10


class Score(NamedTuple):
    seconds: float
    error: float


def score(estimate: Callable[[Floats, Floats], float], cases: list[tuple[Floats, Floats, float]]) -> Score:
    with Stopwatch() as watch:
        errors = [abs(float(estimate(points, ref)) / truth - 1) for points, ref, truth in cases]
    return Score(watch.seconds / len(cases), float(np.mean(errors)))


def yardstick(points: Floats, ref: Floats) -> tuple[Floats, Floats, float]:
    """The exact value for 100 points up to 10 objectives. Beyond, the rays' unbiased estimate at twenty
    times the largest budget, with the axes reversed so that its rays are not those that it judges."""
    rays = hv.Model("rays", "cover", 0.0, [(1.0, "t_sampled")])
    budget = None if points.size <= 1000 else TRUTH_BUDGET
    return points, ref, hv.hypervolume(points[:, ::-1], ref, model=rays, budget=budget, threads=2).value


def time_to_reach(curve: list[Score], error: float) -> float:
    """When the curve falls to this error for good, interpolated between its points on logarithmic axes."""
    above = [i for i, point in enumerate(curve) if point.error > error]
    if not above or above[-1] == len(curve) - 1:
        return math.inf if above else curve[0].seconds
    before, after = curve[above[-1]], curve[above[-1] + 1]
    share = math.log(before.error / error) / math.log(before.error / max(after.error, 1e-16))
    return before.seconds * (after.seconds / before.seconds) ** share


def run(report: Report) -> None:
    rows = []
    with figure(report.image("estimates.png"), size=(9, 5.2)) as drawing:
        panels = drawing.subplots(2, 3, sharex=True, sharey=True).ravel()
        for axes, (k, n) in zip(panels, CASES, strict=True):
            seeds = range(200, 204 if n * k <= 1000 else 201)
            cases = [
                yardstick(draw_front(shape, n, k, seed), np.full(k, 1.1))
                for shape in SHAPES
                for seed in seeds
            ]
            hv.hypervolume(*cases[0][:2], budget=1)
            ours = [score(partial(hv.hypervolume, budget=budget), cases) for budget in BUDGETS]  # type: ignore[arg-type]
            theirs = [score(partial(moocore.hv_approx, nsamples=samples), cases) for samples in SAMPLES]
            for label, curve in (("hvcompile", ours), ("moocore.hv_approx", theirs)):
                shown = [(1e3 * s.seconds, 100 * s.error) for s in curve if s.error > 1e-7]
                axes.loglog(*zip(*shown, strict=True), marker="o", markersize=3, label=label)
            axes.set_title(f"{k} objectives, {n:,} points")
            seconds, default = time_to_reach(ours, theirs[-1].error), theirs[-1]
            reached = (
                [duration(seconds), times(default.seconds / seconds)] if seconds < math.inf else ["never", ""]
            )
            rows.append([f"{n:,} × {k}", f"{default.error:.3%}", duration(default.seconds), *reached])
        drawing.supxlabel("milliseconds", size="medium")
        drawing.supylabel("mean error, %", size="medium")
        panels[-1].legend(loc="lower left")
    header = ("Points × objectives", "`hv_approx` error", "Its time", "Our time to that error", "Ratio")
    report.table("estimates", header, rows)
