"""How far a Gaussian Y is expected to fall short of a level z: psi(z) = E[max(z - Y, 0)]."""

from __future__ import annotations

import math

import numpy as np

from hvcompile.face.results import Floats

# For a standard normal X and t >= 0, E[X - t | X > t] is the ratio of these polynomials, to a relative 2e-15.
# They were fitted by reweighted least squares in 60 digits, and have their highest powers first.
# fmt: off
_EXCESS_NUMERATOR = (
    1.0, 26.86732527877251, 362.25249030245504, 3151.6026280354067, 19312.5008121448, 86107.8752383002,
    279488.5634683041, 640022.2064554907, 948845.1957773695, 710264.3243469825,
)
_EXCESS_DENOMINATOR = (
    1.0, 26.867325278770245, 364.25249030366933, 3205.3372783685677, 20031.005813542677, 92249.87539568491,
    315982.0918180001, 794455.703318537, 1406768.0119475424, 1594617.3653822562, 890184.3189349159,
)
# fmt: on
_FARTHEST = 1e25  # Any more standard deviations than this would overflow the polynomials.


def _monic_polynomial(coefficients: tuple[float, ...], t: Floats) -> Floats:
    total = t + coefficients[1]
    for coefficient in coefficients[2:]:
        total *= t
        total += coefficient
    return total


def expected_shortfall(gap: Floats, sd: Floats, log: bool) -> tuple[Floats, Floats, Floats]:
    """psi, or its logarithm, for `gap` = z - mean, and its derivatives by the mean and by `sd`.

    Nothing cancels, so the tail keeps its digits. Floating-point warnings must be off.
    """
    t = np.fmin(np.abs(gap) / sd, _FARTHEST)
    excess = _monic_polynomial(_EXCESS_NUMERATOR, t)
    excess /= _monic_polynomial(_EXCESS_DENOMINATOR, t)
    log_density = -0.5 * t * t - 0.5 * math.log(2 * math.pi)
    density = np.exp(log_density)
    tail = density / (t + excess)  # P(X > t)
    psi = np.maximum(gap, 0) + sd * tail * excess
    by_mean = np.where(gap > 0, tail - 1, -tail)
    if not log:
        return psi, by_mean, density
    # Below the mean, the density is a factor of all three, and it is what underflows.
    behind = gap <= 0
    logarithm = np.where(behind, np.log(sd) + log_density + np.log(excess / (t + excess)), np.log(psi))
    by_mean = np.where(behind, -1 / (sd * excess), by_mean / psi)
    by_sd = np.where(behind, (t + excess) / (sd * excess), density / psi)
    return logarithm, np.where(np.isfinite(by_mean), by_mean, 0), np.where(np.isfinite(by_sd), by_sd, 0)
