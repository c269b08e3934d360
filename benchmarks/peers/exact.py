"""Exact results on one thread, Python call to Python call."""

from statistics import geometric_mean
from typing import NamedTuple

import moocore
import numpy as np

import hvcompile as hv
from benchmarks.peers.report import ROOT, Report, duration, times
from benchmarks.peers.rivals import QUESTIONS, TITLES, Contest, contest, fronts
from hvcompile.plotting import figure

SHAPES = ("linear", "concave", "inverted", "degenerate", "ties")
UNTUNED = ("bowl", "mixed", "clustered")
OBJECTIVES = (2, 3, 4, 5, 6, 8, 10, 15)
SIZES = (10, 20, 50, 100, 300, 1000, 10_000, 100_000)
UNTUNED_SIZES = (30, 70, 600)
SHARED = ROOT.parent / "shared" / "fronts"


class Cell(NamedTuple):
    question: str
    k: int
    shape: str
    n: int
    contest: Contest


def climb(question: str, k: int, shape: str, sizes: tuple[int, ...], limit: float) -> list[Cell]:
    """Larger and larger fronts, until the faster peer would run out of time."""
    cells: list[Cell] = []
    for n in sizes:
        if cells and cells[-1].contest.theirs.times[0] * (n / cells[-1].n) ** (1 if k < 4 else 1.5) > limit:
            break
        winner = cells[-1].contest.peer if cells else ""
        result = contest(question, fronts(shape, n, k), np.full(k, 1.1), limit, winner)
        if result is None:
            break
        cells.append(Cell(question, k, shape, n, result))
    return cells


def survey(
    shapes: tuple[str, ...], sizes: tuple[int, ...], objectives: tuple[int, ...], limit: float
) -> list[Cell]:
    cells = []
    for k in objectives:
        for question in QUESTIONS:
            for shape in shapes:
                cells += (row := climb(question, k, shape, sizes, limit))
                print(
                    k,
                    question,
                    shape,
                    *(f"{c.n}: {times(c.contest.speedup)}" for c in row),
                    sep="  ",
                    flush=True,
                )
    return cells


def summary(cells: list[Cell], least: int, most: int) -> list[list[str]]:
    """For each objective count and question, the geometric mean and the worst case."""

    def entry(question: str, k: int) -> str:
        speedups = [
            c.contest.speedup for c in cells if (c.question, c.k) == (question, k) and least <= c.n <= most
        ]
        return f"{times(geometric_mean(speedups))} ({times(min(speedups))})" if speedups else "no peer"

    return [[str(k), *(entry(question, k) for question in QUESTIONS)] for k in sorted({c.k for c in cells})]


def plot(cells: list[Cell], report: Report) -> None:
    with figure(report.image("speedup.png"), size=(9.5, 3.6)) as drawing:
        panels = drawing.subplots(1, 3, sharey=True)
        for axes, question, title in zip(panels, QUESTIONS, TITLES, strict=True):
            for offset, shape in enumerate(SHAPES):
                mine = [c for c in cells if (c.question, c.shape) == (question, shape)]
                places = [OBJECTIVES.index(c.k) + 0.13 * (offset - 2) for c in mine]
                axes.scatter(places, [c.contest.speedup for c in mine], s=9, label=shape)
            axes.axhline(1, color="black", linewidth=0.8)
            axes.set(title=title, xlabel="objectives", yscale="log")
            axes.set_xticks(range(len(OBJECTIVES)), map(str, OBJECTIVES))
        panels[0].set_ylabel("times as fast as the faster peer")
        drawing.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=len(SHAPES))


def grid(report: Report) -> None:
    cells = survey(SHAPES, SIZES, OBJECTIVES, report.limit)
    header = ("Objectives", *TITLES)
    report.table("exact", header, summary(cells, 50, 1000))
    report.table("small", header, summary(cells, 10, 20))
    report.table("large", header, summary([c for c in cells if c.n >= 10_000], 10_000, 100_000))
    worst = sorted(cells, key=lambda c: c.contest.speedup)[:8]
    shown = [c for c in cells if c.shape == "concave" and (c.k, c.n) in ((3, 1000), (5, 300), (8, 100))]
    for name, chosen in (("worst", worst), ("times", shown)):
        rows = [
            [TITLES[QUESTIONS.index(c.question)], c.shape, f"{c.n:,} × {c.k}", *times_of(c.contest)]
            for c in chosen
        ]
        report.table(name, ("Question", "Shape", "Points × objectives", "Ours", "Faster peer", "Ratio"), rows)
    plot(cells, report)


def times_of(result: Contest) -> list[str]:
    count = min(len(result.ours.times), len(result.theirs.times))
    theirs = f"{duration(result.theirs.mean(count))} ({result.peer})"
    return [duration(result.ours.mean(count)), theirs, times(result.speedup)]


def untuned(report: Report) -> None:
    cells = survey(UNTUNED, UNTUNED_SIZES, (2, 3, 4, 5, 7, 9, 12), report.limit)
    report.table("untuned", ("Objectives", *TITLES), summary(cells, 0, max(UNTUNED_SIZES)))


def public(report: Report) -> None:
    """The non-dominated points of each public file's first set, scaled to the unit box."""
    rows = []
    for path in sorted(SHARED.glob("*/*")):
        if path.name == "LICENSE":
            continue
        table = moocore.read_datasets(path)
        points = moocore.filter_dominated(table[table[:, -1] == 1, :-1])
        if len(points) < 20:
            continue
        points = np.ascontiguousarray(
            (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-300)
        )
        results = [
            contest(question, [points], hv.reference_point(points), report.limit) for question in QUESTIONS
        ]
        size = "{:,} × {}".format(*points.shape)
        rows.append([f"`{path.name}`", size, *(times(r.speedup) if r else "no peer" for r in results)])
    if rows:
        report.table("public", ("File", "Points × objectives", *TITLES), rows)
