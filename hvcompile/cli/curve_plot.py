"""The plot of `hvcompile hv --plot`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from hvcompile.cli.curves import Curve, Measured
from hvcompile.plotting import COLOURS, figure, literal
from hvcompile.pointfiles.cells import to_number_or_nan


def _families(curves: Sequence[Curve], colours: int) -> list[str]:
    """Each curve's entry in the legend. Where curves are many, those of one file or group share one."""
    for depth in range(len(curves[0].key), 0, -1):
        families = [", ".join(curve.key[:depth]) for curve in curves]
        if len(set(families)) <= colours:
            return families
    return [""] * len(curves)


def _label_places(axes: Axes, labels: Sequence[str]) -> None:
    """Names the places 0, 1, 2... along an axis that has no numbers of its own."""
    places = range(0, len(labels), -(-len(labels) // 25))
    shown = [labels[i] if len(labels[i]) <= 30 else "…" + labels[i][-29:] for i in places]
    slant: dict[str, Any] = {"rotation": 30, "ha": "right"} if sum(map(len, shown)) > 60 else {}
    axes.set_xticks(places, list(map(literal, shown)), **slant)
    axes.set_xlim(-0.6, len(labels) - 0.4)
    axes.grid(visible=False, axis="x")


def plot_curves(
    path: str, curves: Sequence[Curve], results: Sequence[Sequence[Measured]], along: str, quantity: str
) -> None:
    """Lines with a band between the bounds, or, along something that has no order, points with bars."""
    labels = list(dict.fromkeys(step.position for curve in curves for step in curve.steps))
    positions = {label: to_number_or_nan(label) for label in labels}
    ordered = along != "file" and bool(np.isfinite(list(positions.values())).all())
    if not ordered:
        positions = {label: i for i, label in enumerate(labels)}
    families = _families(curves, len(COLOURS))
    colours = dict(zip(dict.fromkeys(families), COLOURS, strict=False))
    crowded = len(curves) > len(colours)

    with figure(path) as drawing:
        axes = drawing.subplots()
        for family, measured in zip(families, results, strict=True):
            x = np.array([positions[each.step.position] for each in measured], dtype=float)
            value, lower, upper = np.array(
                [(each.estimate.value, each.estimate.lower, each.estimate.upper) for each in measured]
            ).T
            colour = colours[family]
            tint = 0.25 / families.count(family)  # the bands of one colour lie on top of each other
            if ordered and len(x) > 1:
                marker = "o" if len(x) <= 30 and not crowded else None
                axes.fill_between(x, lower, upper, color=colour, alpha=max(tint, 0.01), linewidth=0)
                axes.plot(
                    x, value, color=colour, marker=marker, markersize=3.5, linewidth=1 if crowded else 1.6
                )
            else:
                if not ordered:
                    x += (list(colours).index(family) - (len(colours) - 1) / 2) * 0.6 / max(len(colours), 4)
                axes.vlines(x, lower, upper, color=colour, alpha=0.2, linewidth=7)
                axes.plot(x, value, "o", color=colour, markersize=5)

        if not ordered:
            _label_places(axes, labels)
        elif all(position == int(position) for position in positions.values()):
            axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
        axes.set(xlabel=literal(along), ylabel=quantity)

        look: dict[str, Any] = {} if ordered else {"marker": "o", "linestyle": ""}
        handles: list[Any] = [
            Line2D([], [], color=colours[name], label=literal(name), **look) for name in colours if name
        ]
        if not all(each.estimate.exact for measured in results for each in measured):
            handles.append(Patch(color="grey", alpha=0.3, linewidth=0, label="proven bounds"))
        if handles:
            across = max(1, 80 // (8 + max(len(handle.get_label()) for handle in handles)))
            drawing.legend(handles=handles, loc="outside upper center", ncols=across)
