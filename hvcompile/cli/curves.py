"""Sequences of sets, such as a run's generations: how they line up, and their archive so far."""

import itertools
import os
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from hvcompile.face.dominance import front_ranks
from hvcompile.face.results import Estimate
from hvcompile.pointfiles import PointFile, PointSet
from hvcompile.pointfiles.table import Floats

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
