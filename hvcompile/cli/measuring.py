"""What `hv`, `contributions` and `select` share: their input, the reference point and the scale."""

import os
import sys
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
from hvcompile.face.results import Estimate
from hvcompile.pointfiles import PointFile, PointSet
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
union_option = click.option("--union", is_flag=True, help="Take all the sets of a file as one.")
format_options = options.combine(
    click.option("--table", is_flag=True, help="Print CSV, with the bounds."),
    click.option("--json", "as_json", is_flag=True, help="Print the same fields as JSON."),
)
output_options = options.combine(
    click.option("-o", "--output", type=options.OutputFile(), help="Write here, not to standard output."),
    click.option(
        "--verbatim", is_flag=True, help="Copy even cells that a spreadsheet would run as formulas."
    ),
)


def refuse_together(**given: object) -> None:
    flags = [f"--{name.replace('_', '-')}" for name, value in given.items() if value]
    if len(flags) > 1:
        raise click.UsageError(f"{flags[0]} and {flags[1]} do not go together. Give one.")


def input_paths(paths: Sequence[str], maximize: str | None) -> Sequence[str]:
    """The files to read: standard input if none is named."""
    if paths:
        return paths
    if maximize is not None and (maximize == "-" or os.path.isfile(maximize)):
        raise click.UsageError(f"--maximize took {maximize!r} for a column. Put --maximize after the files.")
    if sys.stdin is None or sys.stdin.isatty():
        raise click.UsageError("Name a point file, or pipe one in.")
    return ["-"]


def sets_of(file: PointFile, union: bool) -> list[PointSet]:
    return [PointSet(("1",), np.arange(len(file.points)), file.points)] if union else file.sets


def describe_set(file: PointFile, each: PointSet, among: int) -> str:
    return f"{file.name}, set {each.label}" if among > 1 else file.name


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


def load_kernel(model: str, file: PointFile, exact: bool) -> Kernel:
    kernel = hvcompile.load(model)
    if exact and kernel.kind == "moments":
        raise ValueError(f"--exact needs a cover model, such as the default: {model} only estimates")
    if kernel.objectives not in (None, len(file.names)):
        raise ValueError(
            f"the model {model} is for {kernel.objectives} objectives, but {file.name} has {len(file.names)}"
        )
    return kernel


@dataclass
class Frame:
    """Where points are measured: in the user's own units, or on a scale from ideal 0 to nadir 1."""

    ref: Floats | None  # in the frame; None where the model sets its own
    maximize: tuple[bool, ...]  # in the frame
    ideal: Floats | None = None
    span: Floats | None = None

    def place(self, points: Floats) -> Floats:
        if self.ideal is None or self.span is None:
            return points
        with np.errstate(over="ignore"):
            return (points - self.ideal) / self.span

    def inside(self, placed: Floats) -> Any:
        """Which points strictly dominate the reference point."""
        if self.ref is None:
            return np.isfinite(placed).all(axis=1)
        return np.where(self.maximize, placed > self.ref, placed < self.ref).all(axis=1)


def _scale(files: Sequence[PointFile], ideal: Corner, nadir: Corner) -> tuple[Floats, Floats]:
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


def choose_frame(
    files: Sequence[PointFile], kind: str, ref: Sequence[float] | None, ideal: Corner, nadir: Corner
) -> Frame:
    """One frame for all the files. Says what it chose, and how many points lie outside."""
    first = files[0]
    frame = Frame(None if ref is None else as_point(ref, "--ref", first), first.maximize)
    scaled = ideal is not None or nadir is not None
    if scaled:
        best, worst = _scale(files, ideal, nadir)
        frame = Frame(frame.ref, (False,) * len(best), best, worst - best)

    if frame.ref is not None:
        if scaled:
            frame.ref = frame.place(frame.ref)
            note(f"--ref is in the files' own units; on the scale it is {spell_point(frame.ref)}.")
    elif kind == "moments":
        note("This model gives each set its own reference point: the nadir plus 10% of each range.")
    elif scaled:
        frame.ref = np.full(len(first.names), SCALED_REFERENCE)
        note(f"No --ref given: using {SCALED_REFERENCE} in each objective, where the ideal is 0 and nadir 1.")
    else:
        frame.ref = hvcompile.reference_point(*(file.points for file in files), maximize=first.maximize)
        note(f"No --ref given: using {spell_point(frame.ref)}, the worst values plus 10% of each range.")

    for file in files:
        report_beyond(file, int((~frame.inside(frame.place(file.points))).sum()))
    return frame


def report_beyond(file: PointFile, beyond: int) -> None:
    if beyond:
        total = len(file.points)
        lie, add = ("lies", "adds") if beyond == 1 else ("lie", "add")
        advice = " Check --ref and --maximize." if beyond == total else ""
        note(
            f"{file.name}: {beyond:,} of {count(total, 'point')} {lie} on or beyond the reference point "
            f"and {add} nothing.{advice}"
        )


def describe_widths(estimate: Estimate[Any]) -> str:
    """How far apart the bounds are, relative to the values that they enclose."""
    value, width = np.atleast_1d(estimate.value, estimate.upper - estimate.lower)
    with np.errstate(divide="ignore", over="ignore"):
        shares = 100 * (width[width > 0] / np.abs(value[width > 0])) if width.any() else width
    typical, most = (f"{float(f'{share:.2g}'):,g}%" for share in (np.median(shares), shares.max()))
    if len(value) == 1:
        return f"bounds are {most} of the value apart"
    return f"bounds are typically {typical} of the value apart, and at most {most}"


def how_to_be_exact(kind: str) -> str:
    return "A moments model only estimates." if kind == "moments" else "For the exact result, give --exact."


def json_label(label: str) -> int | str:
    """A set's number as a number, and any other label as text."""
    return (
        int(label)
        if label.isascii() and label.isdigit() and len(label) < 16 and str(int(label)) == label
        else label
    )


def report_guarded(cells: int) -> None:
    if cells:
        note(
            f"Put an apostrophe before {count(cells, 'cell')} that a spreadsheet would run as a formula. "
            "--verbatim leaves them as they are."
        )
