"""The C paths that only large or awkward fronts reach, against WFG."""

import tracemalloc

import numpy as np
import pytest

import hvcompile as hv
from hvcompile import oracle
from hvcompile.face.dominance import front_ranks
from hvcompile.optimize.shapes import draw_front

kernel = hv.load(backend="c")


def chain(n, k):
    """A curve along which the objectives go together in two groups, and each box is far inside the last."""
    along = np.arange(n)[:, None] / n
    return 1 - 1e-9 ** np.where(np.arange(k) % 2, along, 0.9 * (1 - along))


def wfg_contribution(points, row, ref):
    others = np.maximum(np.delete(points, row, axis=0), points[row])
    return np.prod(ref - points[row]) - oracle.hypervolume(others, ref)


@pytest.mark.parametrize("shape", ["concave", "degenerate", "ties"])
@pytest.mark.parametrize(
    ("k", "n"), [(2, 9000), (3, 5000), (4, 1900), (4, 2100), (5, 1000), (5, 1200), (8, 60)]
)
def test_exact_results_on_either_side_of_each_method_limit(shape, k, n):
    points, ref = draw_front(shape, n, k, seed=5), np.full(k, 1.1)
    assert kernel.hypervolume(points, ref).value == pytest.approx(oracle.hypervolume(points, ref), rel=1e-11)
    contributions = kernel.contributions(points, ref).value
    least = kernel.least_contributor(points, ref)
    assert contributions[least] <= contributions.min() * (1 + 1e-11)
    for row in (0, least, contributions.argmax()):
        assert contributions[row] == pytest.approx(wfg_contribution(points, row, ref), abs=1e-12)


def test_a_front_with_more_corners_than_the_sweep_has_room_for():
    along = np.linspace(0.01, 0.99, 110)
    pairs, low = np.column_stack([along, 1 - along]), np.zeros((110, 2))
    last = np.random.default_rng(0).random((220, 1))
    points = np.hstack([np.block([[pairs, low], [low, pairs]]), last])  # 111 × 111 corners
    ref = np.ones(5)
    assert kernel.hypervolume(points, ref).value == pytest.approx(oracle.hypervolume(points, ref), rel=1e-12)


@pytest.mark.parametrize("k", [2, 3])
def test_coordinates_that_no_linear_scale_spreads_out(k):
    points = np.random.default_rng(k).random((3000, k))
    points[:, 0] = 10.0 ** (-200 * points[:, 1:].sum(axis=1) / (k - 1))
    points[:, -1] -= 1
    ref = np.ones(k)
    assert kernel.hypervolume(points, ref).value == pytest.approx(oracle.hypervolume(points, ref), rel=1e-12)
    ranked = np.argsort(np.argsort(points, axis=0), axis=0)
    alone = kernel.contributions(ranked, np.full(k, 3000)).value > 0
    assert np.array_equal(kernel.contributions(points, ref).value > 0, alone)


def test_objectives_that_go_together_stay_cheap():
    points, ref = chain(200, 8), np.ones(8)
    volume = kernel.hypervolume(points, ref)
    assert volume.exact
    assert volume.value == pytest.approx(oracle.hypervolume(points, ref), rel=1e-9, abs=0)


def test_a_walk_too_deep_for_the_store_reaches_the_same_cells():
    points, ref = chain(1000, 5), np.ones(5)
    ours = kernel.hypervolume(points, ref, budget=2e7)
    theirs = hv.load(backend="numpy").hypervolume(points, ref, budget=2e7)
    assert not ours.exact
    assert (ours.lower, ours.upper) == pytest.approx((theirs.lower, theirs.upper), rel=1e-9, abs=0)
    assert ours.lower <= oracle.hypervolume(points, ref) <= ours.upper


@pytest.mark.parametrize("k", [2, 3])
@pytest.mark.parametrize("keep", [1, 17, 150, 599])
def test_select_keeps_whole_fronts_of_a_cloud(keep, k):
    points = np.random.default_rng(keep).integers(0, 30, (600, k))
    ranks, kept = np.asarray(oracle.ranks(points)), kernel.select(points, keep)
    assert len(kept) == keep
    assert ranks[kept].max() <= np.delete(ranks, kept).min()


def test_a_growing_front_keeps_its_volume():
    points, ref = draw_front("linear", 200, 5, seed=1), np.full(5, 1.1)
    front = kernel.Front(points[:150], ref)
    for end in range(150, 200, 7):
        front.add_many(points[len(front) : end])
        assert front.hypervolume().value == pytest.approx(oracle.hypervolume(points[:end], ref), rel=1e-12)


@pytest.mark.parametrize("shape", ["concave", "ties"])
def test_two_objectives_thin_as_the_general_method_does(shape):
    points = draw_front(shape, 700, 2, seed=3)
    points = np.vstack([points, points[:50]])
    flat = np.column_stack([points, np.zeros(len(points))])
    assert np.array_equal(kernel.select(points, 40, [0.9, 0.95]), kernel.select(flat, 40, [0.9, 0.95, 1]))


def evicted_in_turn(points, keep, ref):
    """SMS-EMOA's rule on one front, from fresh calls that are too few to use a tree."""
    rows = np.arange(len(points))
    while len(rows) > keep:
        rows = rows[kernel.select(points[rows], max(keep, len(rows) - 500), ref)]
    return rows


@pytest.mark.parametrize("shape", ["concave", "ties", "degenerate"])
@pytest.mark.parametrize(("k", "n"), [(3, 4000), (4, 1300)])
def test_many_evictions_at_once_leave_the_same_survivors(shape, k, n):
    front = draw_front(shape, n, k, seed=6)
    points = np.vstack([front, front[::9]])
    assert kernel.select(points, 60, 1.1, threads=2).tolist() == evicted_in_turn(points, 60, 1.1).tolist()


@pytest.mark.parametrize("k", [3, 5])
def test_whole_fronts_of_a_large_cloud(k):
    points = np.random.default_rng(k).integers(0, 40 if k == 3 else 12, (9000, k)).astype(float)
    ranks = front_ranks(points)
    whole = np.flatnonzero(ranks <= np.sort(ranks)[7000])
    assert kernel.select(points, len(whole)).tolist() == whole.tolist()


@pytest.mark.parametrize("shape", ["concave", "ties"])
@pytest.mark.parametrize(("k", "n"), [(4, 1200), (5, 2100)])
def test_contributions_from_neighbours_equal_those_from_a_scan(shape, k, n):
    front = draw_front(shape, n, k, seed=6)
    points = np.vstack([front, front[:9], front[9:40] + 0.01, front[:3] + 1])
    found, rows = kernel.contributions(points, 1.1).value, range(0, len(points), 11)
    scanned = [
        kernel.improvement(np.delete(points, row, axis=0), points[[row]], 1.1).value[0] for row in rows
    ]
    assert found[rows] == pytest.approx(scanned, rel=1e-10, abs=0)
    values = kernel.contributions(front, 1.1).value
    assert kernel.least_contributor(front, 1.1) == np.flatnonzero(values <= values.min() * (1 + 1e-12))[-1]


@pytest.mark.parametrize("shape", ["concave", "ties"])
@pytest.mark.parametrize("k", [2, 3])
def test_a_large_front_follows_changes_after_a_sweep(shape, k):
    rng = np.random.default_rng(k)
    points = draw_front(shape, 500, k, seed=6)
    front = kernel.Front(np.vstack([points[:400], points[:20] + 0.001]), 1.1)
    for point in points[400:]:
        assert front.least_contributor() == front.ids[kernel.least_contributor(front.points, 1.1)]
        front.remove(front.least_contributor() if rng.random() < 0.7 else rng.choice(front.ids))
        front.add(point)


def test_a_hypervolume_reserves_little_more_than_its_points():
    points = np.random.default_rng(0).random((1_000_000, 2))
    kernel.engine(2)
    tracemalloc.start()
    kernel.hypervolume(points, 1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3.1 * points.nbytes
