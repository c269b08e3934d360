"""The reference point and the scale: what --ref, --ideal and --nadir ask for, or what is chosen instead."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import click
import numpy as np

import hvcompile
from hvcompile.cli import options
from hvcompile.cli.output import count, note
from hvcompile.face.dominance import front_ranks
from hvcompile.face.kernel import Kernel
from hvcompile.pointfiles import PointFile
from hvcompile.pointfiles.table import Floats

SCALED_REFERENCE = 1.1

Corner = tuple[float, ...] | str | None


class _Corner(options.Vector):
    name = "numbers|auto"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return "auto" if str(value).lower() == "auto" else super().convert(value, param, ctx)


scale_options = options.combine(
    click.option("--ideal", type=_Corner(), help="Scale each objective so that this point is 0..."),
    click.option("--nadir", type=_Corner(), help="...and this one is 1. With auto, from the joint front."),
)


def spell_point(point: Floats) -> str:
    """A point as --ref takes it, with every digit."""
    return '"' + " ".join(repr(value).removesuffix(".0") for value in point.tolist()) + '"'


def as_point(values: Sequence[float], option: str, file: PointFile) -> Floats:
    """One value per objective. A lone number serves for all."""
    k = len(file.names)
    if len(values) not in (1, k):
        names = f" ({', '.join(file.names)})" if all(file.names) else ""
        raise ValueError(
            f"{option} has {len(values)} numbers, but {file.name} has {count(k, 'objective')}{names}"
        )
    return np.full(k, values, dtype=np.float64)


@dataclass
class Scaling:
    """Where points are measured: in the user's own units, or on a scale from ideal 0 to nadir 1."""

    ref: Floats | None  # on the scale; None where the model sets its own
    maximize: tuple[bool, ...]  # on the scale
    ideal: Floats | None = None
    span: Floats | None = None

    def apply(self, points: Floats) -> Floats:
        if self.ideal is None or self.span is None:
            return points
        with np.errstate(over="ignore"):
            return (points - self.ideal) / self.span

    def inside(self, scaled: Floats) -> Any:
        """Which scaled points strictly dominate the reference point."""
        if self.ref is None:
            return np.isfinite(scaled).all(axis=1)
        return np.where(self.maximize, scaled > self.ref, scaled < self.ref).all(axis=1)


def _ideal_and_nadir(files: Sequence[PointFile], ideal: Corner, nadir: Corner) -> tuple[Floats, Floats]:
    """The ideal and nadir points in the user's units."""
    if ideal is None or nadir is None:
        raise click.UsageError("--ideal and --nadir go together. Either may be auto.")
    first = files[0]
    signs = np.where(first.maximize, -1.0, 1.0)
    if "auto" in (ideal, nadir):
        joint = np.concatenate([file.points for file in files]) * signs
        joint = joint[np.isfinite(joint).all(axis=1)]
        if not len(joint):
            raise ValueError("--ideal auto and --nadir auto need at least one finite point")
    best = joint.min(axis=0) * signs if isinstance(ideal, str) else as_point(ideal, "--ideal", first)
    if isinstance(nadir, str):
        worst = joint[front_ranks(joint) == 0].max(axis=0) * signs
    else:
        worst = as_point(nadir, "--nadir", first)
    if "auto" in (ideal, nadir):  # A range of zero counts as 1, or as the least step that a double can take.
        worst = np.where(worst == best, best + signs * np.maximum(1, np.spacing(np.abs(best))), worst)
    for i in np.flatnonzero(worst * signs <= best * signs):
        raise ValueError(
            f"--ideal must be better than --nadir, but in {first.names[i] or f'objective {i + 1}'}, which is "
            f"{'maximised' if first.maximize[i] else 'minimised'}, they are {best[i]} and {worst[i]}. "
            "Check them, and --maximize."
        )
    if "auto" in (ideal, nadir):
        note(f"Scaled by --ideal {spell_point(best)} --nadir {spell_point(worst)}.")
    return best, worst


def choose_scaling(
    files: Sequence[PointFile], kernel: Kernel, ref: Sequence[float] | None, ideal: Corner, nadir: Corner
) -> Scaling:
    """One scaling for all the files. Says what it chose, and how many points lie outside."""
    first = files[0]
    scaling = Scaling(None if ref is None else as_point(ref, "--ref", first), first.maximize)
    scaled = ideal is not None or nadir is not None
    if scaled:
        best, worst = _ideal_and_nadir(files, ideal, nadir)
        scaling = Scaling(scaling.ref, (False,) * len(best), best, worst - best)

    if scaling.ref is not None:
        if scaled:
            scaling.ref = scaling.apply(scaling.ref)
            note(f"--ref is in the files' own units; on the scale it is {spell_point(scaling.ref)}.")
    elif not kernel.takes_reference:
        note("This model gives each set its own reference point: the nadir plus 10% of each range.")
    elif scaled:
        scaling.ref = np.full(len(first.names), SCALED_REFERENCE)
        note(f"No --ref given: using {SCALED_REFERENCE} in each objective, where the ideal is 0 and nadir 1.")
    else:
        scaling.ref = hvcompile.reference_point(*(file.points for file in files), maximize=first.maximize)
        note(f"No --ref given: using {spell_point(scaling.ref)}, the worst values plus 10% of each range.")

    for file in files:
        report_beyond(file, int((~scaling.inside(scaling.apply(file.points))).sum()))
    return scaling


def report_beyond(file: PointFile, beyond: int) -> None:
    if beyond:
        total = len(file.points)
        lie, add = ("lies", "adds") if beyond == 1 else ("lie", "add")
        advice = " Check --ref and --maximize." if beyond == total else ""
        note(
            f"{file.name}: {beyond:,} of {count(total, 'point')} {lie} on or beyond the reference point "
            f"and {add} nothing.{advice}"
        )
