"""Sequences of sets, such as a run's generations: how they line up, and their hypervolumes."""

import itertools
import os
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from hvcompile.cli.scaling import Scaling
from hvcompile.face.dominance import front_ranks
from hvcompile.face.kernel import Kernel
from hvcompile.face.progress import in_steps
from hvcompile.face.results import Estimate
from hvcompile.pointfiles import PointFile, PointSet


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
    folders = {os.path.dirname(file.name) for file in files}
    names = [os.path.basename(file.name) if len(folders) == 1 else file.name for file in files]
    if not groups and all(len(own) == 1 for own in sets):
        return [
            Curve((), [Step(file, own[0], name) for file, name, own in zip(files, names, sets, strict=True)])
        ], "file"
    curves = []
    for file, title, own in zip(files, names, sets, strict=True):
        for shared, members in itertools.groupby(own, lambda each: each.key[:-1]):
            labels = tuple(f"{name} {label}" for name, label in zip(groups, shared, strict=False))
            steps = [Step(file, each, each.key[-1]) for each in members]
            curves.append(Curve((title, *labels) if len(files) > 1 else labels, steps))
    return curves, groups[-1] if groups else "set"


def measure_each(curve: Curve, scaling: Scaling, kernel: Kernel, **settings: Any) -> Iterator[Measured]:
    for step in in_steps(curve.steps):
        estimate = kernel.hypervolume(scaling.apply(step.set.points), scaling.ref, **settings)
        yield Measured(step, len(step.set.points), estimate)


def measure_so_far(curve: Curve, scaling: Scaling, kernel: Kernel, **settings: Any) -> Iterator[Measured]:
    points = scaling.apply(np.concatenate([step.set.points for step in curve.steps]))
    counts = np.cumsum([len(step.set.points) for step in curve.steps]).tolist()
    if scaling.ref is None:  # The model gives each set its own reference, so each front is measured afresh.
        for step, count in zip(curve.steps, counts, strict=True):
            seen = np.unique(points[:count][scaling.inside(points[:count])], axis=0)
            front = seen[front_ranks(np.where(scaling.maximize, -seen, seen)) == 0]
            yield Measured(step, count, kernel.hypervolume(front, **settings))
        return
    history = kernel.hypervolume_history(points, scaling.ref, **settings)
    columns = [
        np.append(0.0, column)[counts].tolist() for column in (history.value, history.lower, history.upper)
    ]
    for step, count, value, lower, upper in zip(curve.steps, counts, *columns, strict=True):
        yield Measured(step, count, Estimate(value, lower, upper, lower == upper))
