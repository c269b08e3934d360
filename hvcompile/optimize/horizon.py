"""The reference point of a run with many objectives.

`Selector`'s own reference follows the population's range. From about nine objectives that feeds back: an
objective whose range happens to be narrow is weighed as heavily as any other, so it narrows further,
until the front has lost that direction altogether. Two things prevent it here. The margin starts wide
and closes over some thirty generations, and a range that shrinks faster than the others is remembered at
its former proportion.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from hvcompile.face.calls import margin_share
from hvcompile.face.results import Floats
from hvcompile.face.selector import Selector

FEWEST_OBJECTIVES = 9

_FIRST_MARGIN = 10.0  # in ranges
_CLOSING = 0.9  # each generation
_FORGETTING = 0.97  # each generation
_SLACK = 1.3  # The reference moves only when a margin is out by this factor, since moving empties the cache.


@dataclass(frozen=True, eq=False)
class Horizon:
    """What a run remembers in order to place its reference."""

    generations: int
    ranges: Floats  # the widest of recent fronts


def advance(
    horizon: Horizon | None, selector: Selector, signs: Floats
) -> tuple[Horizon | None, Floats | None]:
    """The horizon a generation later, and the new reference if it has to move.

    Until every member is feasible, the selector keeps its own reference.
    """
    members = selector.members()
    points = members.points * signs
    if not (np.isfinite(points).all() and (members.violations <= 0).all()):
        return horizon, None
    if horizon is None:
        horizon = Horizon(0, np.zeros(selector.objectives))
    with np.errstate(all="ignore"):
        now = np.ptp(points[members.ranks == 0], axis=0)
        ranges = np.maximum(_FORGETTING * horizon.ranges, now)
        # Convergence shrinks every range, and the memory by as much as the range that has shrunk least.
        held = np.fmax(np.fmax.reduce(now / ranges) * ranges, np.ptp(points, axis=0))
        share = max(
            margin_share(selector.size, selector.objectives), _FIRST_MARGIN * _CLOSING**horizon.generations
        )
        margin, nadir = share * np.where(held > 0, held, 1.0), points.max(axis=0)
        ref = np.maximum(nadir + margin, np.nextafter(nadir, np.inf))
        present = np.nan if selector.ref is None else (selector.ref * signs - nadir) / margin
    if not np.isfinite(ref).all():
        return horizon, None
    stays = horizon.generations > 0 and np.all((present > 1 / _SLACK) & (present < _SLACK))
    return Horizon(horizon.generations + 1, ranges), None if stays else ref * signs
