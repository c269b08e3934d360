"""Predicted against true values."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from hvcompile.plotting import figure, literal


class Panel(NamedTuple):
    title: str
    quantity: str
    series: Mapping[str, tuple[Any, Any]]  # the true and the predicted values
    as_ratio: bool = False  # where errors are too small to see beside the values


def plot_panels(path: str, panels: Sequence[Panel]) -> None:
    columns = min(len(panels), 4)
    rows = math.ceil(len(panels) / columns)
    with figure(path, size=(0.6 + 3.4 * columns, 3.4 * rows)) as drawing:
        for number, panel in enumerate(panels, 1):
            axes = drawing.add_subplot(rows, columns, number)
            axes.set(title=literal(panel.title), xlabel=f"true {panel.quantity}")
            (_ratios if panel.as_ratio else _scatter)(axes, panel)


def _style(points: int) -> dict[str, Any]:
    crowded = points > 500
    return {
        "s": 3 if crowded else 14,
        "alpha": 0.3 if crowded else 0.8,
        "linewidths": 0,
        "rasterized": crowded,
    }


def _scatter(axes: Any, panel: Panel) -> None:
    """A wild prediction is drawn on the edge, so that it cannot squash the rest."""
    ((true, predicted),) = panel.series.values()
    if not len(true):
        return
    margin = 0.2 * (np.ptp(true) or 1.0)
    low, high = true.min() - margin, true.max() + margin
    wild = (predicted < low) | (predicted > high)
    axes.scatter(true[~wild], predicted[~wild], **_style(len(true)))
    if wild.any():
        edge = np.clip(predicted[wild], low, high)
        axes.scatter(true[wild], edge, s=14, marker="x", clip_on=False, label=f"{wild.sum():,} off the scale")
        axes.legend(loc="lower right", frameon=True)
    axes.axline((0, 0), slope=1, color="black", linewidth=0.8)
    axes.set(xlim=(low, high), ylim=(low, high), ylabel="predicted")


def _ratios(axes: Any, panel: Panel) -> None:
    for order, (name, (true, predicted)) in enumerate(panel.series.items()):
        shown = true > 0
        ratios = predicted[shown] / true[shown]
        axes.scatter(true[shown], ratios, label=literal(name), zorder=5 - order, **_style(len(true)))
    axes.axhline(1, color="black", linewidth=0.8)
    axes.set(ylabel="predicted / true")
    if shown.any() and true.max() > 30 * true[shown].min():
        axes.set_xscale("log")
    axes.legend(frameon=True)
