"""Expected improvement against an independent sum in 60 digits."""

import itertools

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import hvcompile as hv


def sphere(n, k, seed=0):
    points = np.abs(np.random.default_rng(seed).standard_normal((n, k)))
    return points / np.linalg.norm(points, axis=1, keepdims=True)


def grid_sum(points, mean, sd, ref):
    """The logarithm and its derivatives, from every cell of the points' grid that no point dominates."""
    k = len(ref)
    edges = [[-np.inf, *sorted({x for x in points[:, j] if x < ref[j]}), ref[j]] for j in range(k)]
    with mpmath.workdps(60):
        sides = []  # for each axis and interval: the integral of P(Y < z), and its two derivatives
        for j in range(k):
            at = [np.zeros(3, object)]
            for edge in edges[j][1:]:
                z = (mpmath.mpf(edge) - mean[j]) / sd[j]
                cdf, pdf = mpmath.ncdf(z), mpmath.npdf(z)
                at.append(np.array([(z * cdf + pdf) * sd[j], -cdf, pdf]))
            sides.append(np.diff(at, axis=0))
        total, slopes = 0, np.zeros((2, k), object)
        for cell in itertools.product(*(range(len(own) - 1) for own in edges)):
            if not (points <= [edges[j][i] for j, i in enumerate(cell)]).all(axis=1).any():
                factors = np.array([sides[j][i] for j, i in enumerate(cell)])
                total += (volume := np.prod(factors[:, 0]))
                slopes += (factors[:, 1:] / factors[:, :1] * volume).T
        return float(mpmath.log(total)), *(slopes / total).astype(float)


@st.composite
def problems(draw):
    k = draw(st.sampled_from([1, 2, 3, 5]))
    points = draw(arrays(int, (draw(st.integers(0, 2 if k == 5 else 6)), k), elements=st.integers(0, 9))) / 8
    mean = draw(arrays(int, k, elements=st.integers(-8, 24))) / 16
    return points, mean, draw(arrays(float, k, elements=st.sampled_from([1e-3, 0.02, 0.1, 0.5, 3])))


@pytest.mark.parametrize("backend", ["c", "numpy"])
@settings(max_examples=60)
@given(problems())
def test_values_and_gradients_equal_an_independent_sum(backend, problem):
    points, mean, sd = problem
    kernel, ref = hv.load(backend=backend), np.ones(len(mean))
    logarithm, by_mean, by_sd = grid_sum(points, mean, sd, ref)
    for log, scale in ((True, 1), (False, np.exp(logarithm))):
        found, *slopes = kernel.expected_improvement(points, [mean], [sd], ref, log=log, gradient=True)
        assert found.exact and found.value[0] == pytest.approx(
            logarithm if log else scale, 1e-11, 1e-12 * log
        )
        expected = np.array([by_mean, by_sd]) * scale
        assert np.vstack(slopes) == pytest.approx(expected, abs=1e-9 * abs(expected).max() + 1e-320)


def test_a_batch_with_directions_and_threads(kernel):
    rng = np.random.default_rng(0)
    points, mean, sd, signs = (
        sphere(30, 3),
        rng.random((301, 3)) + 0.2,
        10 ** rng.uniform(-3, 0, (301, 3)),
        [1, -1, 1],
    )
    found, by_mean, by_sd = kernel.expected_improvement(
        points * signs, mean * signs, sd, [1.1, -1.1, 1.1], True, True, maximize=[0, 1, 0], threads=2
    )
    assert found.value.min() < -800 and np.isfinite(found.value).all() and (by_mean * signs <= 0).all()
    for i in range(0, 301, 20):
        alone, *slopes = hv.expected_improvement(points, mean[[i]], sd[[i]], 1.1, log=True, gradient=True)
        assert [found.value[i], *by_mean[i] * signs, *by_sd[i]] == pytest.approx(
            [alone.value[0], *np.ravel(slopes)], rel=1e-9, abs=1e-9
        )


@pytest.mark.parametrize("budget", ["auto", 500])
def test_no_spread_gives_the_plain_improvement(kernel, budget):
    points, mean = sphere(8, 5), np.vstack([sphere(8, 5)[:2], sphere(20, 5, 1) * 1.1])
    plain = hv.improvement(points, mean, 1.0).value
    found, by_mean, by_sd = kernel.expected_improvement(
        points, mean, 0 * mean, 1.0, gradient=True, budget=budget
    )
    assert 0 < np.count_nonzero(plain) < 22 and found.value == pytest.approx(plain, rel=1e-12, abs=0)
    assert np.isfinite([by_mean, by_sd]).all()
    logs = kernel.expected_improvement(points, mean, 0 * mean, 1.0, log=True, budget=budget).value
    assert np.array_equal(logs == -np.inf, plain == 0)


def test_any_scale(kernel):
    points, mean, sd, scale = sphere(9, 3), np.full((1, 3), 0.5), np.full((1, 3), 0.1), [1e250, 1e100, 1e-300]
    usual = kernel.expected_improvement(points, mean, sd, 1.1).value
    scaled = kernel.expected_improvement(points * scale, mean * scale, sd * scale, np.multiply(1.1, scale))
    assert scaled.value == pytest.approx(usual * 1e50, rel=1e-11)
    with pytest.raises(ValueError, match="too large for a double"):
        kernel.expected_improvement(points * 1e200, mean * 1e200, sd * 1e200, 1.1e200)


@pytest.mark.parametrize(("level", "spread"), [(0.3, 0.1), (0.6, 0.05), (0.7, 0.02), (1.5, 0.01)])
def test_past_the_budget_the_bounds_hold_and_the_slopes_point_the_right_way(level, spread):
    points, mean, sd = sphere(170, 8), level + sphere(3, 8, 2) / 10, np.full((3, 8), spread)
    truth, *true_slopes = hv.expected_improvement(points, mean, sd, 1.1, log=True, gradient=True)
    found, *slopes = hv.expected_improvement(points, mean, sd, 1.1, log=True, gradient=True, budget=2e6)
    assert truth.exact and not found.exact and np.isfinite(found.lower).all()
    slack = 1e-11 * abs(truth.value)
    assert (found.lower <= truth.value + slack).all() and (truth.value <= found.upper + slack).all()
    assert found.value == pytest.approx(truth.value, abs=1)
    for own, true in zip(slopes, true_slopes, strict=True):
        assert (np.linalg.norm(own - true, axis=1) < 0.5 * np.linalg.norm(true, axis=1)).all()


def test_bad_input_is_named():
    for mean, sd, message in (
        ([[1, np.nan]], [[1, 1]], "row 0, column 1 of mean is nan, but must be finite"),
        ([[1, 1]], [[-1, 1]], "row 0, column 0 of sd is -1.0, but must be finite and at least 0"),
        ([[1, 1]], [[1, 1], [1, 1]], "mean has 1 rows, but sd has 2"),
        ([1, 1], [1, 1], "put a single row in a list"),
    ):
        with pytest.raises(ValueError, match=message):
            hv.expected_improvement([[1, 2]], mean, sd, 4)
    assert hv.expected_improvement([[1, 2]], [], [], 4).value.shape == (0,)
