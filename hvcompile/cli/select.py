"""`hvcompile select`."""

from collections.abc import Sequence
from typing import Any

import click
import numpy as np

from hvcompile.cli import measuring, options
from hvcompile.cli.estimates import how_to_be_exact
from hvcompile.cli.output import count, note
from hvcompile.cli.scaling import (
    Scaling,
    as_point,
    report_beyond,
    spell_point,
)
from hvcompile.face.progress import in_steps
from hvcompile.face.results import Floats
from hvcompile.pointfiles import PointFile
from hvcompile.pointfiles.writer import write_rows

_UNPROVEN = {
    "sms": "dropped on estimates, not proven to contribute least",
    "greedy": "chosen on estimates, not proven to add most",
    "swap": "chosen or exchanged on estimates",
}


def _is_slow_to_thin(points: Floats, keep: int) -> bool:
    """Whether SMS-EMOA's rule may take some seconds on one front, and inclusion far less."""
    n, k = points.shape
    return k > 2 and n >= 10 * keep and n >= {3: 500_000, 4: 100_000, 5: 20_000, 6: 5000}.get(k, 1000)


def _report_outsiders(file: PointFile, scaling: Scaling) -> None:
    finite = np.isfinite(file.points).all(axis=1)
    if not finite.all():
        note(f"{file.name}: ranked last {count(int((~finite).sum()), 'point')} with NaN or an infinity.")
    if infeasible := int((~(file.violation <= 0)).sum()):
        note(f"{file.name}: ranked {count(infeasible, 'infeasible point')} behind the feasible ones.")
    report_beyond(file, int((finite & ~scaling.inside(file.points)).sum()))


@click.command("select")
@click.argument("path", required=False, metavar="[FILE]")
@click.option(
    "--keep", type=click.IntRange(min=1), required=True, metavar="N", help="Points to keep of each set."
)
@click.option(
    "--method",
    type=click.Choice(["sms", "greedy", "swap"]),
    help="How to thin a front.  [default: sms]",
)
@options.ref
@measuring.union_option
@measuring.output_options
@options.kernel
@options.reading
def command(
    path: str | None,
    keep: int,
    method: str | None,
    ref: Sequence[float] | None,
    union: bool,
    output: str | None,
    verbatim: bool,
    **shared: Any,
) -> None:
    """Keep the best N points of each set, and print their rows whole, under the file's header.

    Whole non-dominated fronts are kept, and --method thins the one that only partly fits. sms evicts the
    least contributor in turn, as SMS-EMOA does. greedy adds the best point in turn. swap then improves that
    set by exchanges, and is the best choice for few points out of many.

    \b
      hvcompile select front.txt --keep 10
      hvcompile select archive.npy --keep 100 --method swap
      hvcompile select designs.csv --columns cost,range --maximize range --keep 5 -o shortlist.csv
    """
    paths = [] if path is None else [path]
    (file,), kernel, settings = measuring.prepare(
        paths, union, output, keep_tables=True, selecting=True, **shared
    )
    scaling = Scaling(None if ref is None else as_point(ref, "--ref", file), file.maximize)
    _report_outsiders(file, scaling)

    sets = measuring.sets_of(file, union)
    survivors, proven = [], True
    for each in in_steps(sets):
        where = measuring.describe_set(file, each, len(sets))
        if len(each.rows) <= keep:
            if len(each.rows) < keep:
                note(f"{where}: has only {count(len(each.rows), 'point')}, so all are kept.")
            survivors.append(each.rows)
            continue
        if method is None and kernel.takes_reference and _is_slow_to_thin(each.points, keep):
            note(f"{where}: this may take long. --method swap is faster, and usually finds a better set.")
        violation = file.violation[each.rows]
        chosen = kernel.select(
            each.points,
            keep,
            scaling.ref,
            violation,
            method=method or "sms",
            maximize=file.maximize,
            details=True,
            **settings,
        )
        survivors.append(each.rows[chosen.survivors])
        if ref is None and kernel.takes_reference and np.isfinite(chosen.ref).all():
            note(f"{where}: no --ref given, so selected against {spell_point(chosen.ref)}.")
        if not chosen.proven:
            note(f"{where}: some points were {_UNPROVEN[method or 'sms']}.")
            proven = False

    kept = np.sort(np.concatenate(survivors))
    guarded = write_rows(output, file, kept, {}, union=union, verbatim=verbatim)
    measuring.report_guarded(guarded)
    if not proven:
        note(how_to_be_exact(kernel))
