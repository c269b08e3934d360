import numpy as np
import pytest

from hvcompile.optimize.shapes import SHAPES, draw_front


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("n", "k"), [(1, 2), (200, 2), (200, 3), (100, 8), (40, 32)])
def test_a_front_is_non_dominated_and_in_the_unit_box(shape, n, k):
    points = draw_front(shape, n, k, 1)
    assert points.shape == (n, k)
    assert points.min() >= 0 and points.max() <= 1
    weakly_dominates = (points[:, None] <= points[None]).all(axis=2)
    assert np.array_equal(weakly_dominates, np.eye(n, dtype=bool))


@pytest.mark.parametrize("shape", SHAPES)
def test_the_seed_decides_the_front(shape):
    assert np.array_equal(draw_front(shape, 20, 4, 7), draw_front(shape, 20, 4, 7))
    assert not np.array_equal(draw_front(shape, 20, 4, 7), draw_front(shape, 20, 4, 8))


def test_an_unknown_shape_lists_the_known_ones():
    with pytest.raises(ValueError, match=r"'round'.*linear"):
        draw_front("round", 10, 3, 0)
