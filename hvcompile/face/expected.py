"""Expected hypervolume improvement, for objectives that are independent Gaussians.

Map each axis through psi(z) = E[max(z - Y, 0)]. The expected improvement is then the volume that the mapped
points leave of the box between the origin and the mapped reference.
"""

from __future__ import annotations

import math
from typing import Any, Literal, overload

import numpy as np
from numpy.typing import ArrayLike

from hvcompile.face.annealing import sample_uncovered
from hvcompile.face.checks import Budget, Flags, Vector, check_points, check_reference, refuse_range, signs_of
from hvcompile.face.dominance import front_ranks
from hvcompile.face.engine import AUTO_BUDGET, FAST_BUDGET, NO_BUDGET, Engine, Options
from hvcompile.face.gaussian import expected_shortfall
from hvcompile.face.improvement import as_candidates_call
from hvcompile.face.progress import in_steps, progress_bar
from hvcompile.face.results import Estimate, Floats

_LEVELS_AT_ONCE = 1 << 14  # over all the candidates of a batch, so that its tables stay in the cache
_WORK_FOR_EACH = {AUTO_BUDGET: 4e7, FAST_BUDGET: 1e6}  # A box costs one unit for each objective.
_LEAST_PLAIN = (
    1e-150  # A smaller volume may have lost digits to underflow, and is summed again in logarithms.
)
_DEEPEST = -500.0  # the logarithm of the least share of its box that an estimated volume may have
_WIDE_BOUNDS = 4.0  # If logarithmic bounds are farther apart, sampling gives the better estimate.


@overload
def expected_improvement(
    points: ArrayLike,
    mean: ArrayLike,
    sd: ArrayLike,
    ref: Vector,
    log: bool = False,
    gradient: Literal[False] = False,
    **options: Any,
) -> Estimate[Floats]: ...
@overload
def expected_improvement(
    points: ArrayLike,
    mean: ArrayLike,
    sd: ArrayLike,
    ref: Vector,
    log: bool = False,
    *,
    gradient: Literal[True],
    **options: Any,
) -> tuple[Estimate[Floats], Floats, Floats]: ...
def expected_improvement(  # type: ignore[misc]
    points: ArrayLike,
    mean: ArrayLike,
    sd: ArrayLike,
    ref: Vector,
    log: bool = False,
    gradient: bool = False,
    *,
    model: Any = "default",
    maximize: Flags = False,
    tolerance: float = 0.0,
    budget: Budget = "auto",
    threads: int = 1,
    progress: bool = False,
) -> Estimate[Floats] | tuple[Estimate[Floats], Floats, Floats]:
    """What each candidate is expected to add to the hypervolume of the points.

    Args:
        mean: A row for each candidate, with the mean of each objective.
        sd: Their standard deviations, which may be 0.
        log: Give the logarithm, which stays finite and sloped where the value itself underflows.
        gradient: Also return the derivatives by `mean` and by `sd`, in arrays of their shape. Where the
            value is an estimate, so are they.

    The budget is for each candidate. The other arguments are those of `hypervolume`.
    """
    settings = maximize, tolerance, budget, threads
    engine, rows, corner, options, (means, sds) = as_candidates_call(
        "expected_improvement", model, points, ref, settings, mean=mean, sd=sd
    )
    check_reference(corner)
    check_points(rows, options)
    _check_gaussians(means, sds)
    signs = signs_of(options, len(corner))
    front = _RankedFront(engine, rows * signs, corner * signs, options, gradient)
    with np.errstate(all="ignore"), progress_bar("expected improvement", progress):
        found, exact = front.measure(np.ascontiguousarray((means * signs).T), sds.T.copy() + 0.0, log)
    (value, lower, upper), (by_mean, by_sd) = found[:3].copy(), np.split(found[3:], 2)
    if not (value < math.inf).all():
        refuse_range()
    estimate = Estimate(value, lower, upper, exact)
    return (estimate, by_mean.T * signs, by_sd.T.copy()) if gradient else estimate


def _check_gaussians(mean: Floats, sd: Floats) -> None:
    if len(mean) != len(sd):
        raise ValueError(f"mean has {len(mean):,} rows, but sd has {len(sd):,}")
    for name, table, good, rule in (
        ("mean", mean, np.isfinite(mean), "finite"),
        ("sd", sd, np.isfinite(sd) & (sd >= 0), "finite and at least 0"),
    ):
        if not good.all():
            row, column = np.argwhere(~good)[0]
            raise ValueError(
                f"row {row}, column {column} of {name} is {table[row, column]}, but must be {rule}"
            )


class _RankedFront:
    """Minimised points as ranks, which are the same for every candidate.

    Candidates run along the last axis of every array. The rows of a result are the value, its lower and upper
    bound, the k derivatives by the mean, and the k by the standard deviation.
    """

    def __init__(self, engine: Engine, rows: Floats, ref: Floats, options: Options, gradient: bool) -> None:
        rows = rows[(rows < ref).all(axis=1)]
        rows = rows[front_ranks(rows) == 0]
        rows = rows[rows[:, -1].argsort()]
        order = rows.argsort(axis=0, kind="stable")
        self.ranks = np.ascontiguousarray(order.argsort(axis=0) + 1, np.uint32)
        # On each axis: rank 0, where psi is 0, then the points in order, then the reference.
        levels = np.vstack([np.full(len(ref), -math.inf), np.take_along_axis(rows, order, axis=0), ref])
        self.levels = np.ascontiguousarray(levels.T)[:, :, None]
        budget = NO_BUDGET if len(ref) <= 3 else _WORK_FOR_EACH.get(options.budget, options.budget)
        self.options = options._replace(maximize=b"", budget=budget)
        self.engine, self.gradient = engine, gradient

    def measure(self, mean: Floats, sd: Floats, log: bool) -> tuple[Floats, bool]:
        """The results, and whether they are exact."""
        (k, m), exact = mean.shape, True
        found = np.zeros((3 + 2 * k, m))
        step = min(max(_LEVELS_AT_ONCE // self.levels.size // 8, 1), 64) * 8 * self.options.threads
        for start in in_steps(range(0, m, step)):
            some = np.arange(start, min(start + step, m))
            if (plain := self._sum_boxes(mean[:, some], sd[:, some], False) if exact else None) is None:
                exact = False
                logs = np.transpose(
                    [self._estimate(mean[:, i, None], sd[:, i, None]) for i in in_steps(some.tolist())]
                )
            else:
                found[:, some] = np.vstack([np.log(plain[:3]), plain[3:] / plain[0]]) if log else plain
                if not len(some := some[~(plain[0] >= _LEAST_PLAIN)]):
                    continue
                logs = self._sum_boxes(mean[:, some], sd[:, some], True)
            found[:, some] = logs if log else np.vstack([np.exp(logs[:3]), logs[3:] * np.exp(logs[0])])
        return found, exact

    def _map(self, mean: Floats, sd: Floats, log: bool) -> tuple[Floats, Floats, Floats]:
        return expected_shortfall(self.levels - mean[:, None], sd[:, None], log)

    def _sum_boxes(self, mean: Floats, sd: Floats, log: bool) -> Any:
        """Exact results, or None if there are too many boxes. A value that may have overflowed is NaN."""
        k, m = mean.shape
        padded = np.minimum(np.arange(m + -m % 8), m - 1)  # The engine takes whole vectors.
        levels, *rates = self._map(mean.take(padded, axis=1), sd.take(padded, axis=1), log)
        if (
            summed := self.engine.uncovered_volumes(self.ranks, levels, log, self.gradient, self.options)
        ) is None:
            return None
        volumes, slopes = summed
        if not log:
            volumes[levels[:, -1].max(axis=0) > 2.0 ** (400 // k)] = math.nan
        found = np.zeros((3 + 2 * k, len(padded)))
        found[:3] = volumes
        if self.gradient:
            found[3:] = np.vstack([np.einsum("jrm,jrm->jm", slopes, rate) for rate in rates])
        return found[:, :m]

    def _estimate(self, mean: Floats, sd: Floats) -> Floats:
        """The logarithmic results for one candidate. Sampling gives the derivatives, and the value too if
        the bounds are far apart."""
        logs, *rates = (table[:, :, 0] for table in self._map(mean, sd, True))
        (n, k), whole = self.ranks.shape, logs[:, -1].sum()
        logs = np.maximum.accumulate(logs - logs[:, -1:], axis=1)
        # If each point walls in the axis on which it is farthest from the origin, none enters what is left.
        points, walls = np.ascontiguousarray(logs[np.arange(k), self.ranks]), np.zeros(k)
        np.minimum.at(walls, points.argmax(axis=1), points.max(axis=1))
        found = np.zeros(3 + 2 * k)
        if not (inner := walls.sum()) + whole > -math.inf:
            found[:3] = -math.inf
            return found
        value, lower, upper = self._bound(points, inner)
        if (rough := upper - lower > _WIDE_BOUNDS) or self.gradient:
            chains = min(max(int(self.options.budget / (8 * k * (n + 1))), 128), 1024)
            sampled, slopes = sample_uncovered(self.ranks, logs, inner, chains)
            value = min(max(sampled, lower), upper) if rough else value
            found[3:] = (slopes * rates).sum(axis=2).ravel()
        found[:3] = value + whole, lower + whole, upper + whole
        return found

    def _bound(self, logs: Floats, inner: float) -> tuple[float, float, float]:
        """What the origin adds to points in the unit box, and its bounds, all in logarithms.

        Where that volume V might underflow, the coordinates are raised to a power below 1. The volume W that
        this gives has log(V) <= log(W) / power <= log(V) + log(number of local upper bounds) / power.
        """
        (n, k), power = logs.shape, _DEEPEST / min(inner, _DEEPEST)
        volumes = self.engine.improvement(np.exp(power * logs), np.zeros((1, k)), np.ones(k), self.options)
        value, lower, upper = np.log(np.concatenate(volumes[:3])) / power
        if power < 1:
            lower -= (k - 1) * math.log(n + 1) / power
        return max(value, inner), max(lower, inner), max(upper, inner)
