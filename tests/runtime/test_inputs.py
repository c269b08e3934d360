"""What the calls accept, and what they say about the rest."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import hvcompile as hv

ROWS = [[1, 2, 4], [2, 4, 1], [3, 1, 2]]
REF = [5, 5, 5]


def unaligned(array):
    moved = np.zeros(array.nbytes + 1, np.uint8)[1:].view(np.float64).reshape(array.shape)
    moved[...] = array
    return moved


def read_only(array):
    array.flags.writeable = False
    return array


FORMS = {
    "tuples": lambda a: tuple(map(tuple, a.tolist())),
    "list of arrays": list,
    **{name: lambda a, name=name: a.astype(name) for name in ("i1", "u8", "f2", "f4", "g", ">f8", "O")},
    "Fortran": np.asfortranarray,
    "strided": lambda a: np.repeat(a, 2, axis=1)[:, ::2],
    "reversed": lambda a: a[::-1].copy()[::-1],
    "unaligned": unaligned,
    "read-only": read_only,
    "masked": np.ma.masked_invalid,
    "fractions": lambda a: [[Fraction(x) for x in row] for row in a],
    "decimals": lambda a: [[Decimal(x) for x in row] for row in a],
    "frame": lambda a: pd.DataFrame(a, columns=list("abc"), index=[7, 8, 9]),
    "nullable frame": lambda a: pd.DataFrame(a).astype({0: "Int64", 1: "Float32", 2: "uint8"}),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_answers(kernel, form):
    points = FORMS[form](np.array(ROWS, float))
    assert kernel.hypervolume(points, REF).value == 35
    assert kernel.contributions(points, REF).value.tolist() == [5, 5, 14]
    assert kernel.select(points, 2, REF).tolist() == [0, 2]
    assert kernel.Front(points, REF).least_contributor() == 1
    assert kernel.Selector(2, 3, REF).push_many(points).tolist() == [-1, -1, 1]


@pytest.mark.parametrize(
    "ref",
    [5, np.float32(5), (5, 5, 5), np.full(6, 5.0)[::2], np.full((1, 3), 5), pd.Series(REF, list("abc"))],
)
def test_forms_of_reference(kernel, ref):
    assert kernel.hypervolume(ROWS, ref).value == 35


@pytest.mark.parametrize("flags", [[True, False, True], (1, 0, 1), np.array([True, False, True])])
def test_forms_of_maximize(kernel, flags):
    signs = np.array([-1, 1, -1])
    assert kernel.hypervolume(ROWS * signs, REF * signs, maximize=flags).value == 35
    assert kernel.hypervolume(-np.array(ROWS), -5, maximize=np.True_).value == 35


@pytest.mark.parametrize(
    ("points", "message"),
    [
        ([[1, 2, 3], [1, 2]], "row 1 of points has 2 values, but row 0 has 3"),
        ([[1, 2, 3], [1, "2", 3]], "row 1, column 1 of points is '2'"),
        ([[1, 2, 3], [1, 2, None]], "row 1, column 2 of points is NaN"),
        ([[1, 2, 3], [1, 2, 10**400]], "row 1, column 2"),
        ([[1, 2, 3], [-np.inf, 2, 3]], "row 1, column 0 of points is -inf"),
        (pd.DataFrame([[1, 2, 3], [1, None, 3]]).astype("Int64"), "row 1, column 1 of points is NaN"),
        (pd.DataFrame([["a", 2, 3]]), "row 0, column 0 of points is 'a'"),
        (np.ma.masked_equal(ROWS, 3), "row 2, column 0 of points is NaN"),
        (np.ones((2, 3), complex), "real numbers"),
        (np.ones((2, 3), "m8[s]"), "real numbers"),
        ([1, 2, 3], "single row in a list"),
        (np.ones((2, 3, 3)), r"shape is \(2, 3, 3\)"),
        (None, "table of numbers, not NoneType"),
        ("front.txt", "table of numbers, not str"),
        (np.ones((2, 0)), "0 objectives"),
        (np.ones((3, 40)), "40 objectives, but 1 to 32 are supported; each row must be a point"),
    ],
)
def test_bad_points_are_named(kernel, points, message):
    for call in (kernel.hypervolume, kernel.contributions, kernel.least_contributor, kernel.Front):
        with pytest.raises(ValueError, match=message):
            call(points, REF)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ref": [5]}, "ref has 1 values, but there are 3 objectives"),
        ({"ref": [5, 5, np.inf]}, "ref must be finite"),
        ({"ref": "5 5 5"}, "ref must be a sequence"),
        ({"maximize": "min"}, "maximize must be"),
        ({"maximize": [1, -1, 1]}, "maximize must be"),
        ({"maximize": [[True]] * 3}, "maximize must be"),
        ({"maximize": [True]}, "maximize has 1 flags"),
        ({"tolerance": -1}, "tolerance"),
        ({"tolerance": np.nan}, "tolerance"),
        ({"budget": -1}, "budget"),
        ({"budget": "exact"}, "budget"),
        ({"budget": False}, "budget"),
        ({"threads": 0}, "threads"),
        ({"threads": 1.5}, "threads"),
    ],
)
def test_bad_options_are_named(kernel, options, message):
    options = {"ref": REF} | options
    for call in (kernel.hypervolume, kernel.Front, lambda points, **rest: kernel.select(points, 2, **rest)):
        with pytest.raises(ValueError, match=message):
            call(ROWS, **options)
    with pytest.raises(ValueError, match=message):
        kernel.Selector(2, 3, **options)


def test_other_refusals(kernel):
    for call, message in [
        (lambda: kernel.hypervolume(ROWS), "ref is needed"),
        (lambda: kernel.hypervolume([[np.inf, 0, 0]], -5, maximize=True), "row 0, column 0 of points is inf"),
        (lambda: kernel.hypervolume([[0, 0, 0]], 1e200), "too large for a double"),
        (lambda: kernel.least_contributor([], REF), "no points"),
        (lambda: kernel.Front([], REF).least_contributor(), "no points"),
        (lambda: kernel.select(ROWS, -1), "keep must be at least 0"),
        (lambda: kernel.select(ROWS, 2, violation=[0, 0]), "violation has 2 values, but there are 3 points"),
        (lambda: kernel.Selector(0, 3), "size must be from 1"),
        (lambda: kernel.Selector(2, 3).push([1, 2]), "point has 2 values, but there are 3 objectives"),
        (lambda: kernel.Selector(2, 3).push([1, 2, 3], [0, 1]), "violation"),
        (lambda: kernel.predict([[1.0]]), "features has 1 columns"),
        (lambda: hv.hypervolume([[1, 2]], model="paper_k3"), "built for 3 objectives, not 2"),
        (lambda: hv.load(backend="gpu"), "backend must be"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()


def test_limits_are_checked_before_anything_is_copied():
    too_many = np.broadcast_to(np.int8(1), (10**12, 3))  # A copy could not be made.
    for call in (hv.hypervolume, hv.contributions, hv.Front, hv.reference_point):
        with pytest.raises(ValueError, match="limit is 10,000,000"):
            call(too_many, REF)
    with pytest.raises(ValueError, match="size must be from 1 to"):
        hv.Selector(10**12, 3)
    with pytest.raises(ValueError, match="objectives must be from 1 to 32"):
        hv.Selector(10, 33)


def test_nothing_to_choose_from(kernel):
    assert kernel.select(np.empty((0, 3)), 5).tolist() == []
    assert kernel.select([], 5, maximize=[True, False, True]).tolist() == []
    assert kernel.select(ROWS, 0).tolist() == []
    assert kernel.select(ROWS, 10**30).tolist() == [0, 1, 2]


@pytest.mark.parametrize("maximize", [False, True])
def test_inputs_are_neither_changed_nor_kept(kernel, maximize):
    rng = np.random.default_rng(0)
    points, ref, violation = (
        rng.random((30, 5)),
        np.full(5, -1.0 if maximize else 2.0),
        rng.normal(size=30) - 1,
    )
    before = points.copy(), ref.copy(), violation.copy()
    for call in (kernel.hypervolume, kernel.contributions, kernel.least_contributor):
        call(points, ref, maximize=maximize)
    chosen = kernel.select(points, 10, ref, violation, maximize=maximize, details=True)
    front, selector = (
        kernel.Front(points, ref, maximize=maximize),
        kernel.Selector(40, 5, ref, maximize=maximize),
    )
    selector.push_many(points, violation)
    for array, copy in zip((points, ref, violation), before, strict=True):
        assert np.array_equal(array, copy)
        array[...] = 0
    for returned in (front.points, front.contributions().lower, selector.points, selector.ids, selector.ref):
        returned[...] = 7
    assert np.array_equal(front.points, before[0]) and np.array_equal(selector.points, before[0])
    assert np.array_equal(chosen.ref, before[1]) and np.array_equal(selector.ref, before[1])
    assert selector.ids.tolist() == list(range(30))
    fresh = kernel.contributions(*before[:2], maximize=maximize)
    assert front.contributions().lower == pytest.approx(fresh.lower, rel=1e-12)


def test_results(kernel):
    total, each = kernel.hypervolume(ROWS, REF), kernel.contributions(ROWS, REF)
    assert repr(total) == "Estimate(value=35.0, lower=35.0, upper=35.0, exact=True)"
    assert (float(total), f"{total:.1f}", np.asarray(each).tolist()) == (35, "35.0", [5, 5, 14])
    assert not np.shares_memory(each.value, each.lower) and not np.shares_memory(each.value, np.array(each))
    assert total == hv.Estimate(35.0, 35.0, 35.0, True) != each
    choice = kernel.least_contributor(ROWS, REF, details=True)
    assert (type(choice.index), choice.index, choice.proven, choice.ref.tolist()) == (int, 1, True, REF)
    chosen = kernel.select(ROWS, 2, details=True)
    assert (chosen.survivors.dtype, chosen.proven, chosen.ref.tolist()) == (np.int64, True, [5, 7, 7])
