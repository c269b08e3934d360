"""Steady-state pushes and `select`, beside what they cost with a peer."""

import numpy as np

import hvcompile as hv
from benchmarks.peers.report import Report, duration, times
from benchmarks.peers.rivals import PEERS, contest, fronts
from benchmarks.timing import Stopwatch, timed
from hvcompile.face.results import Floats
from hvcompile.optimize import get_problem
from hvcompile.optimize.shapes import draw_front

SIZE, KEEP = 300, 100
SAMPLED_REMOVALS = 8


def offspring(name: str, k: int) -> Floats:
    """Every point that a run of SMS-EMOA pushes, in order."""
    problem, points = get_problem(name, k), []
    hv.sms_emoa(
        problem,
        problem.lower,
        problem.upper,
        SIZE,
        15_000,
        seed=1,
        callback=lambda run: points.append(run.offspring.copy()),
    )
    return np.array(points)


def pushes(report: Report) -> None:
    rows = []
    for k in (3, 4, 5):
        streams = {f"{name.upper()} run": offspring(name, k) for name in ("dtlz2", "wfg4")}
        streams["random points of a concave front"] = draw_front("concave", 15_000, k, 1)
        for name, stream in streams.items():
            selector = hv.Selector(SIZE, k)
            selector.push_many(stream[:5000])
            later = list(stream[5000:])
            with Stopwatch() as watch:
                for point in later:
                    selector.push(point)
            seconds = watch.seconds / len(later)
            assert selector.exact and selector.ref is not None
            result = contest(
                "contributions", [selector.points[selector.ranks == 0]], selector.ref, 10 * report.limit
            )
            assert result is not None
            theirs = result.theirs.mean()
            rows.append(
                [k, name, duration(seconds), f"{duration(theirs)} ({result.peer})", times(theirs / seconds)]
            )
    report.table("push", ("Objectives", "Points pushed", "One push", "Peer's contributions", "Ratio"), rows)


def peer_loop(points: Floats, ref: Floats, limit: float) -> float:
    """Seconds for one call of the faster peer per removal, integrated over a few sizes on the way."""
    sizes = np.unique(np.linspace(KEEP + 1, len(points), SAMPLED_REMOVALS).astype(int))
    seconds, winner = [], next(iter(PEERS))
    for n in sizes:
        result = contest("least_contributor", [points[hv.select(points, n, ref)]], ref, limit, winner)
        assert result is not None
        seconds.append(result.theirs.mean())
        winner = result.peer
    return float(np.interp(np.arange(KEEP + 1, len(points) + 1), sizes, seconds).sum())


def selects(report: Report) -> None:
    rows = []
    for k in (2, 3, 4, 5):
        for n in (200, 2000):
            inputs, ref = fronts("concave", n, k), np.full(k, 1.1)
            theirs = peer_loop(inputs[0], ref, 10 * report.limit)
            ours = timed(lambda points: hv.select(points, KEEP, ref), inputs).mean()  # noqa: B023 (used at once)
            rows.append([k, f"{n:,}", duration(ours), duration(theirs), times(theirs / ours)])
    report.table("select", ("Objectives", "Points", "`select`", "Loop on the faster peer", "Ratio"), rows)
