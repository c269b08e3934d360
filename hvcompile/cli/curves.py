"""Sequences of sets, such as a run's generations, and how they line up."""

import itertools
import os
from collections.abc import Sequence
from typing import NamedTuple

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
