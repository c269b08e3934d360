"""Sequences of sets, such as a run's generations: how they line up, their archive so far, and their plot."""

import itertools
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from hvcompile.cli.points import PointFile, PointSet
from hvcompile.cli.points.cells import to_number_or_nan
from hvcompile.cli.points.table import Floats
from hvcompile.face.dominance import front_ranks
from hvcompile.face.results import Estimate

_PAIRWISE = 4_000_000  # up to this many pairs, comparing them all is quicker than sorting


class Step(NamedTuple):
    file: PointFile
    set: PointSet
    position: str  # along its curve


class Curve(NamedTuple):
    key: tuple[str, ...]  # what its steps share: the file if there are several, and all but the last group
    steps: list[Step]


class Measured(NamedTuple):
    step: Step
    points: int
    estimate: Estimate[float]


def line_up(files: Sequence[PointFile], sets: Sequence[Sequence[PointSet]]) -> tuple[list[Curve], str]:
    """The curves, and the name of what they run along: the last group, a file's sets, or else the files."""
    groups = files[0].group_names
    if not groups and all(len(own) == 1 for own in sets):
        return [
            Curve((), [Step(file, own[0], file.name) for file, own in zip(files, sets, strict=True)])
        ], "file"
    curves = []
    for file, own in zip(files, sets, strict=True):
        for shared, members in itertools.groupby(own, lambda each: each.key[:-1]):
            labels = tuple(f"{name} {label}" for name, label in zip(groups, shared, strict=False))
            steps = [Step(file, each, each.key[-1]) for each in members]
            curves.append(Curve((file.name, *labels) if len(files) > 1 else labels, steps))
    return curves, groups[-1] if groups else "set"


def _covered(points: Floats, by: Floats) -> Any:
    """Which minimised points have one among `by` that is at least as good in every objective."""
    covers = np.ones((len(points), len(by)), dtype=bool)
    for ours, theirs in zip(points.T, by.T, strict=True):
        covers &= theirs <= ours[:, None]
    return covers.any(axis=1)


def extend_archive(archive: Floats, points: Floats) -> Floats:
    """Minimised points with the hypervolume of both together: `archive` itself if the others add nothing."""
    if len(archive) * len(points) > _PAIRWISE:
        joint = np.unique(np.concatenate([archive, points]), axis=0)
        return joint[front_ranks(joint) == 0]
    points = points[~_covered(points, archive)]
    return np.concatenate([archive[~_covered(archive, points)], points]) if len(points) else archive


def _families(curves: Sequence[Curve], colours: int) -> list[str]:
    """Each curve's entry in the legend. Where curves are many, those of one file or group share one."""
    for depth in range(len(curves[0].key), 0, -1):
        families = [", ".join(curve.key[:depth]) for curve in curves]
        if len(set(families)) <= colours:
            return families
    return [""] * len(curves)


def plot_curves(
    path: str, curves: Sequence[Curve], results: Sequence[Sequence[Measured]], along: str, quantity: str
) -> None:
    """Lines with a band between the bounds, or, along something that has no order, points with bars."""
    from hvcompile.cli.plotting import COLOURS, figure, literal

    labels = list(dict.fromkeys(step.position for curve in curves for step in curve.steps))
    positions = {label: to_number_or_nan(label) for label in labels}
    ordered = along != "file" and bool(np.isfinite(list(positions.values())).all())
    if not ordered:
        positions = {label: i for i, label in enumerate(labels)}
    families = _families(curves, len(COLOURS))
    colours = dict(zip(dict.fromkeys(families), COLOURS, strict=False))
    crowded = len(curves) > len(colours)

    with figure(path) as drawing:
        from matplotlib.lines import Line2D
        from matplotlib.patches import Patch
        from matplotlib.ticker import MaxNLocator

        axes = drawing.subplots()
        for family, measured in zip(families, results, strict=True):
            x = np.array([positions[each.step.position] for each in measured], dtype=float)
            value, lower, upper = np.array(
                [(each.estimate.value, each.estimate.lower, each.estimate.upper) for each in measured]
            ).T
            colour = colours[family]
            if ordered and len(x) > 1:
                marker = "o" if len(x) <= 30 and not crowded else None
                axes.fill_between(x, lower, upper, color=colour, alpha=0.2, linewidth=0)
                axes.plot(
                    x, value, color=colour, marker=marker, markersize=3.5, linewidth=1 if crowded else 1.6
                )
            else:
                if not ordered:
                    x += (list(colours).index(family) - (len(colours) - 1) / 2) * 0.6 / max(len(colours), 4)
                axes.vlines(x, lower, upper, color=colour, alpha=0.2, linewidth=7)
                axes.plot(x, value, "o", color=colour, markersize=5)

        if not ordered:
            shown = labels[:: -(-len(labels) // 25)]
            slant: dict[str, Any] = {"rotation": 30, "ha": "right"} if sum(map(len, shown)) > 60 else {}
            ticks = [literal(label if len(label) <= 30 else "…" + label[-29:]) for label in shown]
            axes.set_xticks([positions[label] for label in shown], ticks, **slant)
            axes.set_xlim(-0.6, len(labels) - 0.4)
            axes.grid(visible=False, axis="x")
        elif all(position == int(position) for position in positions.values()):
            axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
        axes.set(xlabel=literal(along), ylabel=quantity)

        handles: list[Any] = [
            Line2D([], [], color=colours[name], label=literal(name)) for name in colours if name
        ]
        if not all(each.estimate.exact for measured in results for each in measured):
            handles.append(Patch(color="grey", alpha=0.3, linewidth=0, label="proven bounds"))
        if handles:
            axes.legend(handles=handles)
