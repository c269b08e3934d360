"""The moments extractor in both targets, against features recomputed from their definitions."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hvcompile as hv
from hvcompile import oracle
from hvcompile.kinds.moments import plain
from hvcompile.model import Model, load_model
from hvcompile.runtime.training import TrainingKernel

NAMES = Model("m", "moments", 0, objectives=2).feature_names
# Linear in every feature, with weights so small that no contribution reaches its bound.
LINEAR = Model("m", "moments", 0.6, [(1e-5 * (1 + i / 7), name) for i, name in enumerate(NAMES)], 2)


@pytest.fixture(scope="module", params=["c", "numpy"])
def backend(request):
    return request.param


@pytest.fixture(scope="module")
def paper(backend):
    return hv.load("paper_k3", backend=backend)


@pytest.fixture(scope="module")
def linear(backend):
    return hv.load(LINEAR, backend=backend)


@st.composite
def fronts(draw, k, least=3):
    """Columns that are smooth, full of ties, constant, or all but constant beside an outlier."""
    n = draw(st.integers(least, 12) | st.integers(least, 70))
    random = np.random.default_rng(draw(st.integers(0, 1 << 32)))
    columns = []
    for style in draw(st.lists(st.integers(0, 5), min_size=k, max_size=k)):
        column = random.integers(0, 4, n) * 1.0 if style == 1 else random.random(n) * (style not in (2, 3))
        if style in (3, 4):
            column[random.integers(n)] = random.choice([-1, 1]) * 10 ** random.uniform(0, 9)
        columns.append(column + 1e9 * (style == 5))
    return np.column_stack(columns)


def defined(values):
    return np.where(np.isfinite(values), values, 0)


def changes(model, points):
    return abs(
        defined(model.predict([plain.features(points)])) - defined(model.predict(plain.leave_one_out(points)))
    )


def boxes(points):
    return (hv.reference_point(points) - points).prod(axis=1)


def unit(points):
    span = np.ptp(points, axis=0)
    return np.where(span > 0, span, 1).prod()


def assert_contributions(model, points, found):
    expected = np.minimum(changes(model, points) * unit(points), boxes(points))
    np.testing.assert_allclose(found, expected, rtol=1e-9, atol=1e-14 * unit(points))


def test_the_plain_features_follow_matlab():
    # Scaled: 0, 0.1, 0.3, 1, whose central sums are 0.61, 0.216 and 0.197425.
    expected = [0.35, 0.2, (0.61 / 3) ** 0.5, 0.05, 0.65, 4 * 0.197425 / 0.61**2, 2 * 0.216 / 0.61**1.5]
    np.testing.assert_allclose(plain.features([[5], [2], [12], [3]]), expected, rtol=1e-13)


@pytest.fixture(scope="module")
def extractor():
    return TrainingKernel(Model("m", "moments", 0, objectives=3), 3)


@given(points=fronts(3, least=2))
def test_exported_features_equal_recomputed_ones(extractor, points):
    found = [extractor.export_features(points, row) for row in (None, *range(len(points)))]
    expected = [plain.features(points), *plain.leave_one_out(points)]
    np.testing.assert_allclose(found, expected, rtol=1e-10, atol=1e-12)


def test_quantiles_of_a_column_made_to_defeat_quickselect(extractor):
    column, left = np.zeros(400), list(range(400))
    while len(left) > 1:  # Two of the three candidates for each pivot are the least values that remain.
        for place in sorted({len(left) // 4, len(left) // 2}, reverse=True):
            column[left.pop(place)] = 400 - len(left)
    points = np.column_stack([column, np.arange(400), np.arange(400) % 3])
    np.testing.assert_allclose(
        extractor.export_features(points), plain.features(points), rtol=1e-10, atol=1e-12
    )


@given(points=fronts(2))
def test_leave_one_out_equals_recomputation(linear, points):
    assert_contributions(LINEAR, points, linear.contributions(points).value)


@settings(max_examples=40)
@given(points=fronts(2, least=8), moves=st.lists(st.integers(0, 999), min_size=20, max_size=80))
def test_incremental_state_equals_a_fresh_one(linear, points, moves):
    front = linear.Front(points[:4])
    for move in moves:
        if move % 2 and len(front):
            front.remove(front.ids[move // 2 % len(front)])
        else:
            front.add(points[move // 2 % len(points)])
        if move % 3 and len(front):
            now, slack = front.points, {"rtol": 1e-9, "atol": 1e-14 * unit(front.points)}
            np.testing.assert_allclose(front.contributions().value, linear.contributions(now).value, **slack)
            np.testing.assert_allclose(front.hypervolume().value, linear.hypervolume(now).value, **slack)


def test_an_end_that_leaves_a_tight_cluster_far_from_the_shift(linear):
    front = linear.Front([[0, 0], [1, 1], [0.9999, 0.9999], [0.9997, 0.9996], [0.5, 0.5]])
    front.hypervolume()
    front.remove(4)
    front.add([0.9998, 0.9998])
    assert_contributions(LINEAR, front.points, front.contributions().value)


def test_sums_do_not_drift_or_remember_an_outlier(linear):
    random = np.random.default_rng(0)
    front = linear.Front([[0, 1], [1, 0], *random.random((20, 2))])
    for step in range(1500):
        outlier = step % 250 == 249
        visitor = front.add(random.random(2) * (1e12 if outlier else 1))
        front.hypervolume()
        front.remove(visitor if outlier else front.ids[2])
        if step % 250 >= 248:
            assert_contributions(LINEAR, front.points, front.contributions().value)


@pytest.mark.parametrize("k", [3, 4, 5])
def test_the_papers_models_in_the_users_units(backend, k):
    model, kernel = load_model(f"paper_k{k}"), hv.load(f"paper_k{k}", backend=backend)
    points = np.random.default_rng(k).dirichlet(np.ones(k), 45) * np.arange(1, k + 1) - 7
    volume = kernel.hypervolume(points)
    assert volume.lower < volume.value < volume.upper
    assert volume.value == pytest.approx(model.predict([plain.features(points)])[0] * unit(points), rel=1e-11)
    expected = np.minimum(changes(model, points) * unit(points), boxes(points))
    np.testing.assert_allclose(
        kernel.contributions(points).value, expected, rtol=0, atol=1e-12 * unit(points)
    )
    assert kernel.hypervolume(-points, maximize=True).value == volume.value


@given(points=fronts(3, least=1))
def test_bounds_hold_and_nothing_is_called_exact(paper, points):
    ref = hv.reference_point(points)
    total = oracle.hypervolume(points, ref)
    results = paper.hypervolume(points), paper.contributions(points)
    for found, truth in zip(results, (total, oracle.contributions(points, ref)), strict=True):
        assert not found.exact
        assert np.all((found.lower <= found.value) & (found.value <= found.upper))
        assert np.all((found.lower - 1e-9 * total <= truth) & (truth <= found.upper + 1e-9 * total))
        if len(points) < 3:
            np.testing.assert_allclose(found.value, truth, rtol=0, atol=1e-9 * total)


def papers_choice(model, points):
    raw = changes(model, points)
    return int(np.argmin(np.where(raw < 0.0015, 0, raw)))


def test_selection_keeps_the_papers_rule(paper):
    model, random = load_model("paper_k3"), np.random.default_rng(0)
    points = random.dirichlet(np.ones(3), 40)
    alive, negligible = list(range(40)), set()
    while len(alive) > 3:
        choice = paper.least_contributor(points[alive], details=True)
        assert (choice.index, choice.proven) == (papers_choice(model, points[alive]), False)
        negligible.add(changes(model, points[alive]).min() < 0.0015)
        del alive[choice.index]
        assert paper.select(points, len(alive)).tolist() == alive
    assert negligible == {True, False}

    selector = paper.Selector(12, 3)
    selector.push_many(points[:12])
    for point in random.dirichlet(np.ones(3), 60):
        ids, members = [*selector.ids, selector.pushes], np.vstack([selector.points, point])
        assert selector.push(point) == ids[papers_choice(model, members)]
    assert not selector.exact


def test_the_least_is_found_beyond_the_first_rows(backend):
    model = Model("m", "moments", 0, [(1e9, "mean_1")], 1)
    points = np.random.default_rng(0).random((5000, 1))
    points[4900] = points.mean()
    assert (
        hv.load(model, backend=backend).least_contributor(points)
        == abs(points - points.mean()).argmin()
        == 4900
    )


def test_an_undefined_value_counts_as_zero(paper):
    points = np.array([[0, 0.3, 0.5], [0.2, 0.2, 0.5], [1, 0.1, 0.5], [0.5, 0.15, 0.5]])
    assert np.isnan(load_model("paper_k3").predict([plain.features(points)]))
    volume = paper.hypervolume(points)
    assert volume.value == volume.lower == pytest.approx(boxes(points).max())
    assert paper.contributions(points).value.tolist() == [0] * 4
    assert paper.least_contributor(points) == 0


def test_sets_of_under_three_points(paper):
    assert paper.hypervolume(np.empty((0, 3))).value == 0
    assert paper.contributions(np.empty((0, 3))).value.shape == (0,)
    assert paper.hypervolume([[1, 2, 3]]).value == pytest.approx(0.001)
    assert paper.least_contributor([[0, 0, 1], [1, 1, 0]]) == 1
    assert paper.least_contributor([[1, 1, 0], [0, 0, 1]]) == 0


def test_only_the_papers_reference_is_taken(paper):
    points = np.random.default_rng(0).random((9, 3))
    assert paper.hypervolume(points, hv.reference_point(points)).value == paper.hypervolume(points).value
    for call in (paper.hypervolume, paper.contributions, paper.least_contributor):
        with pytest.raises(ValueError, match="knows only reference_point"):
            call(points, [2, 2, 2])


def test_extreme_scales(paper):
    points = np.random.default_rng(0).dirichlet(np.ones(3), 20)
    usual = paper.contributions(points).value
    for powers in [(1000, -1000, 0), (700, 700, -1000), (-600, -600, 1020)]:
        found = paper.contributions(np.ldexp(points, powers)).value
        np.testing.assert_allclose(found, np.ldexp(usual, sum(powers)), rtol=1e-12)
    widest = np.ldexp(points - 0.45, (1025, -500, -500))
    np.testing.assert_allclose(paper.contributions(widest).value, np.ldexp(usual, 25), rtol=1e-9)
    assert paper.least_contributor(points * 1e200) == paper.least_contributor(points)
    for call in (paper.hypervolume, paper.contributions):
        with pytest.raises((ValueError, OverflowError), match="too large"):
            call(points * 1e200)
