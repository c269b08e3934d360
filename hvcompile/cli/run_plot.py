"""The picture of a run: its convergence, and its front."""

from collections.abc import Sequence
from typing import Any

import numpy as np

import hvcompile as hv
from hvcompile.face.results import Floats
from hvcompile.optimize import Result
from hvcompile.plotting import COLOURS, figure, literal

# For each snapshot, so that the curve takes a second or two at any number of objectives.
_BUDGET = 1e8


def draw_run(path: str, result: Result, title: str, ref: Sequence[float] | None) -> None:
    f = result.f
    labels = [f"f{i + 1}{' (max)' if most else ''}" for i, most in enumerate(result.maximize)]
    with figure(path, size=(max(10, 4 + 0.6 * len(labels)), 4.2)) as drawing:
        drawing.suptitle(literal(title))
        grid = drawing.add_gridspec(1, 2, width_ratios=(4, max(5, 0.7 * len(labels))))
        axes: Any
        _convergence(drawing.add_subplot(grid[0]), result, ref)
        if len(labels) > 3:
            axes = drawing.add_subplot(grid[1])
            _parallel_coordinates(axes, f, labels)
        elif len(labels) == 3:
            axes = drawing.add_subplot(grid[1], projection="3d", zlabel=labels[2])
            axes.view_init(elev=25, azim=45)
            axes.set_box_aspect(None, zoom=0.92)
        else:
            axes = drawing.add_subplot(grid[1])
        if len(labels) <= 3:
            axes.scatter(*f.T, s=12)
            axes.set(xlabel=labels[0], ylabel=labels[1])
        axes.set_title(f"Front of {len(f):,}")


def _convergence(axes: Any, result: Result, ref: Sequence[float] | None) -> None:
    point = hv.reference_point(result.f, maximize=result.maximize) if ref is None else np.array(ref)
    curve = result.convergence(point, budget=_BUDGET)
    steps = [then.evaluations for then in result.history]
    axes.plot(steps, [each.value for each in curve], marker="o" if len(curve) < 5 else None)
    exact = all(each.exact for each in curve)
    if not exact:
        axes.fill_between(
            steps, [each.lower for each in curve], [each.upper for each in curve], alpha=0.2, lw=0
        )
    axes.set(
        title="Reference: " + ("the front's nadir + 10%" if ref is None else "as given"),
        xlabel="Evaluations",
        ylabel="Hypervolume" if exact else "Hypervolume (estimate and bounds)",
    )
    axes.locator_params(axis="x", nbins=5)


def _parallel_coordinates(axes: Any, f: Floats, labels: list[str]) -> None:
    """One line to a solution. Each axis has its own scale, printed at its ends."""
    low, high = f.min(axis=0), f.max(axis=0)
    scaled = np.divide(f - low, high - low, out=np.full(f.shape, 0.5), where=high > low)
    axes.plot(scaled.T, color=COLOURS[0], linewidth=0.8, alpha=min(0.8, max(0.05, 3 / np.sqrt(len(f)))))
    for i in range(len(labels)):
        axes.plot([i, i], [0, 1], color="black", linewidth=0.8)
        axes.text(i, 1.02, f"{high[i]:.3g}", ha="center", va="bottom", fontsize="small")
        axes.text(i, -0.02, f"{low[i]:.3g}", ha="center", va="top", fontsize="small")
    axes.set(xticks=range(len(labels)), xticklabels=labels, yticks=[], ylim=(-0.08, 1.08))
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    axes.grid(False)
