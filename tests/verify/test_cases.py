"""Small inputs with known answers, each of a kind that has tripped another library. Both targets."""

import json
import sys
from math import inf, nan

import numpy as np
import pytest

import hvcompile as hv
from hvcompile import oracle

THREE = [[1, 4], [2, 2], [5, 1]]
CUBE = [[1, 2, 4], [2, 4, 1], [3, 1, 2]]

# points, ref, hypervolume, contributions, options
MEASURES = {
    "2 objectives": (THREE, [6, 6], 19, [2, 6, 1], {}),
    "3 objectives": (CUBE, [5, 5, 5], 35, [5, 5, 14], {}),
    "all below zero": (np.subtract(CUBE, 10), [-5, -5, -5], 35, [5, 5, 14], {}),
    "ref at the nadir": (THREE, [5, 4], 6, [0, 6, 0], {}),
    "ref between integers": (np.array(THREE), [5.5, 4.5], 9.75, [0.5, 6, 0.5], {}),
    "infinity on the bad side": ([*THREE, [0, inf]], [6, 6], 19, [2, 6, 1, 0], {}),
    "on and past ref": ([*THREE, [6, 6], [0, 7]], [6, 6], 19, [2, 6, 1, 0, 0], {}),
    "all past ref": (THREE, [0, 0], 0, [0, 0, 0], {}),
    "one maximised": ([[9, 4], [8, 2], [5, 1]], [4, 6], 19, [2, 6, 1], {"maximize": [True, False]}),
    "dominated": ([*THREE, [3, 3]], [6, 6], 19, [2, 4, 1, 0], {}),
    "duplicate": ([*THREE, [2, 2]], [6, 6], 19, [2, 0, 1, 0], {}),
    "empty": ([], [6, 6], 0, [], {}),
    "single": ([[2, 2]], [6, 6], 16, [16], {}),
    "corners": (np.eye(3)[::-1], [2, 2, 2], 7, [1, 1, 1], {}),
    "ties": ([[0, 3, 0], [0, 2, 1], [3, 1, 1]], [4, 4, 4], 31, [4, 9, 3], {}),
    "constant column": ([[*point, 3] for point in THREE], [6, 6, 4], 19, [2, 6, 1], {}),
    "15 objectives": (1 - np.eye(15), [2] * 15, 16, [1] * 15, {}),
}

# points, keep, ref, violation, survivors
SELECTIONS = {
    "recomputed after each removal": ([[0, 17], [9, 10], [10, 8], [18, 0]], 2, [20, 20], None, [0, 2]),
    "last of equals": ([[1, 3], [2, 2], [3, 1]], 2, [4, 4], None, [0, 1]),
    "failure first": ([[1, 4], [nan, 0], [2, 2], [5, 5]], 3, [6, 6], None, [0, 2, 3]),
    "infeasible before dominated": ([[0, 0], [2, 2], [3, 3]], 2, [6, 6], [0.5, 0, 0], [1, 2]),
    "own ref, constant column": (
        [[0, 10, 7], [4, 4, 7], [4.1, 3.95, 7], [10, 0, 7]],
        3,
        None,
        None,
        [0, 1, 3],
    ),
}

# points, ref, what the message must say
ERRORS = {
    "NaN": ([*THREE, [1, nan]], [6, 6], r"\brow 3\b"),
    "infinity on the good side": ([*THREE, [-inf, 5]], [6, 6], r"\brow 3\b"),
    "short ref": (CUBE, [5, 5], r"\b2\b.*\b3\b|\b3\b.*\b2\b"),
}

BETTER, WORSE = [[1, 3], [2, 2], [3, 1]], [[5, 9], [6, 6], [9, 5]]


@pytest.fixture(params=["c", "numpy"])
def kernel(request):
    return hv.load("default", backend=request.param)


@pytest.mark.parametrize("case", MEASURES)
def test_measures(kernel, case):
    points, ref, total, parts, options = MEASURES[case]
    front = kernel.Front(points, ref, **options)
    for found in (kernel.hypervolume(points, ref, **options), front.hypervolume()):
        assert (found.value, found.lower, found.upper, found.exact) == (total, total, total, True)
    for found in (kernel.contributions(points, ref, **options), front.contributions()):
        assert found.exact
        assert found.value.tolist() == found.lower.tolist() == found.upper.tolist() == parts
    if parts:
        last_least = max(row for row, part in enumerate(parts) if part == min(parts))
        assert kernel.least_contributor(points, ref, **options) == front.least_contributor() == last_least


@pytest.mark.parametrize("case", SELECTIONS)
def test_select(kernel, case):
    points, keep, ref, violation, survivors = SELECTIONS[case]
    assert kernel.select(points, keep, ref, violation).tolist() == survivors


@pytest.mark.parametrize("case", [name for name, row in SELECTIONS.items() if len(row[0]) == row[1] + 1])
def test_selector(kernel, case):
    points, keep, ref, violation, survivors = SELECTIONS[case]
    selector = kernel.Selector(keep, len(points[0]), ref)
    selector.push_many(points, violation)
    assert selector.ids.tolist() == survivors


@pytest.mark.parametrize("call", ["hypervolume", "contributions", "least_contributor", "Front"])
@pytest.mark.parametrize("case", ERRORS)
def test_errors(kernel, case, call):
    points, ref, message = ERRORS[case]
    with pytest.raises(ValueError, match=message):
        getattr(kernel, call)(points, ref)


def test_sets_that_share_a_reference_are_ranked_rightly(kernel):
    assert [kernel.hypervolume(points, [10, 10]).value for points in (BETTER, WORSE)] == [78, 18]
    ref = kernel.reference_point(BETTER, WORSE)
    assert ref.tolist() == [9.8, 9.8]
    assert kernel.hypervolume(BETTER, ref).value > kernel.hypervolume(WORSE, ref).value


def test_these_tables_hold_every_shared_case(shared):
    def key(points, *rest):
        return repr([np.array(part, dtype=float).tolist() for part in (points, *rest)])

    ours = {key(*row[:4]) for row in MEASURES.values()}
    ours |= {key(*row) for row in SELECTIONS.values()}
    ours |= {key(*row[:2]) for row in ERRORS.values()}
    ours.add(key([BETTER, WORSE], [10, 10], [78, 18]))
    fields = {
        "hypervolume": ["points", "ref", "hypervolume", "contributions"],
        "survivors": ["points", "keep", "ref", "violation", "survivors"],
        "error": ["points", "ref"],
        "sets": ["sets", "ref", "hypervolumes"],
    }
    for case in json.loads((shared / "cases.json").read_text()):
        (names,) = (names for marker, names in fields.items() if marker in case)
        assert key(*map(case.get, names)) in ours, case["name"]


def test_one_objective(kernel):
    points = [[3], [1], [9], [2]]
    assert kernel.hypervolume(points, [5]).value == 4
    assert kernel.contributions(points, [5]).value.tolist() == [0, 1, 0, 0]
    assert kernel.select(points, 2).tolist() == [1, 3]


@pytest.mark.parametrize("penalty", [1e9, 1e300, sys.float_info.max])
def test_a_penalty_row_does_not_blind_selection(kernel, penalty):
    """It drags the reference so far that, on its scale, the others' contributions are below any double."""
    points = [[penalty, penalty], [0, 10], [4, 4], [4.1, 3.95], [6, 1], [10, 0]]
    assert kernel.select(points, 4).tolist() == [1, 2, 4, 5]
    selector = kernel.Selector(4, 2, [penalty, penalty])
    selector.push_many(points)
    assert selector.ids.tolist() == [1, 2, 4, 5]


@pytest.mark.parametrize("k", [3, 5, 8])
@pytest.mark.parametrize("far", [1e30, 1e70, 1e300])
def test_a_far_reference_leaves_the_least_contributor_right(kernel, k, far):
    points, ref = np.random.default_rng(0).dirichlet(np.ones(k), 40 if k < 8 else 14), np.full(k, far)
    choice = kernel.least_contributor(points, ref, details=True)
    assert choice.index == oracle.evict(points, ref)
    assert choice.proven or (k, far) == (8, 1e300), "only there does even the least reach the far reference"
