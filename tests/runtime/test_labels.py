"""Labelled arguments are matched by label, in the package and in a generated NumPy file."""

import copy
import io

import numpy as np
import pytest

import hvcompile as hv

pd = pytest.importorskip("pandas")

POINTS = pd.DataFrame({"cost": [1, 2], "mass": [20, 10]})
SWAPPED = POINTS[["mass", "cost"]]
REF = {"mass": 30, "cost": 3}


@pytest.fixture(params=["c", "numpy"])
def kernel(request):
    return hv.load("default", backend=request.param)


@pytest.mark.parametrize(
    "form", [dict, pd.Series, lambda ref: pd.DataFrame([ref]), lambda ref: pd.Series(ref).to_frame()]
)
def test_ref_is_matched_with_the_columns(kernel, form):
    ref = form(REF)
    assert kernel.hypervolume(POINTS, ref).value == kernel.Front(POINTS, ref).hypervolume().value == 30
    assert kernel.contributions(POINTS, ref).value.tolist() == [10, 10]
    assert kernel.least_contributor(POINTS, ref, details=True).ref.tolist() == [3, 30]
    assert kernel.select(POINTS, 1, ref, details=True).ref.tolist() == [3, 30]


@pytest.mark.parametrize("form", [dict, pd.Series])
def test_maximize_is_matched_with_the_columns(kernel, form):
    maximize = form({"mass": True, "cost": False})
    assert kernel.hypervolume(POINTS, [3, 0], maximize=maximize).value == 40
    assert kernel.reference_point(POINTS, maximize=maximize).tolist() == [2.1, 9]


def test_rows_with_labels_of_their_own(kernel):
    assert kernel.hypervolume([POINTS.iloc[0], SWAPPED.iloc[1]], REF).value == 30
    assert kernel.hypervolume(POINTS.to_dict("records"), REF).value == 30


@pytest.mark.parametrize(
    "ref", [{"cost": 3, "weight": 30}, {"cost": 3}, pd.Series([3, 30], ["cost", "cost"]), {0: 3, 1: 30}]
)
def test_labels_that_differ_are_refused(ref):
    with pytest.raises(ValueError, match=r"labels of ref .* \['cost', 'mass'\]"):
        hv.hypervolume(POINTS, ref)


def test_without_labels_on_both_sides_position_counts():
    assert hv.hypervolume(POINTS, pd.Series([3, 30])).value == 30
    assert hv.hypervolume(SWAPPED.to_numpy(), pd.Series(REF)).value == 30
    assert hv.hypervolume(pd.DataFrame(SWAPPED.to_numpy()), pd.Series(REF)).value == 30
    with pytest.raises(ValueError, match="points have no labels"):
        hv.hypervolume(POINTS.to_numpy(), REF)


def test_violation_is_matched_with_the_index(kernel):
    points, violation = POINTS.set_axis(["a", "b"]), pd.Series({"b": 1.0, "a": 0.0})
    assert kernel.select(points, 1, violation=violation).tolist() == [0]
    assert kernel.Selector(1, 2).push_many(points, violation).tolist() == [-1, 1]
    with pytest.raises(ValueError, match="labels of violation"):
        kernel.select(points, 1, violation=pd.Series({"b": 1.0, "c": 0.0}))


def test_a_front_keeps_its_labels(kernel):
    front = copy.deepcopy(kernel.Front(POINTS, REF))
    front.add({"mass": 5, "cost": 2.5})
    front.add_many(SWAPPED)
    assert front.points.tolist() == [[1, 20], [2, 10], [2.5, 5], [1, 20], [2, 10]]


@pytest.mark.parametrize("ref", [None, pd.Series([30, 3]), REF])
def test_a_saved_selector_keeps_its_labels(kernel, ref):
    selector, stream = kernel.Selector(9, 2, ref), io.BytesIO()
    selector.push(SWAPPED.iloc[0])
    np.savez(stream, **selector.state())
    stream.seek(0)
    selector = hv.Selector.from_state(np.load(stream), model=kernel)
    selector.push(POINTS.iloc[1])
    selector.push_many(POINTS)
    assert selector.points.tolist() == [[20, 1], [10, 2]] * 2


def test_a_reference_point_suits_each_of_its_frames(kernel):
    ref = kernel.reference_point(POINTS, SWAPPED)
    assert ref.tolist() == [2.1, 21]
    for points in (POINTS, SWAPPED):
        assert kernel.hypervolume(points, ref).value == pytest.approx(2.1)
    assert kernel.hypervolume(POINTS, ref + np.array([0.9, 9])).value == 30
    with pytest.raises(ValueError, match="set 1: the labels"):
        kernel.reference_point(POINTS, POINTS.rename(columns={"mass": "drag"}))


def test_features_are_matched_with_their_names():
    kernel = hv.load("paper_k3", backend="numpy")
    names = list(kernel.feature_names)
    features = pd.DataFrame(np.random.default_rng(0).random((3, len(names))), columns=names)
    assert np.array_equal(kernel.predict(features[names[::-1]]), kernel.predict(features.to_numpy()))
