"""Fronts and selectors: ids, copies, and saved state."""

import copy
import io
import pickle

import numpy as np
import pytest

import hvcompile as hv
from hvcompile.optimize.shapes import draw_front


def stream(n, k, seed=0):
    """Points near a front, some infeasible and some failed."""
    rng = np.random.default_rng(seed)
    points = draw_front("concave", n, k, seed) * rng.uniform(1, 1.1, (n, 1))
    points[rng.random(n) < 0.03, 0] = np.nan
    return points, np.where(rng.random(n) < 0.1, rng.random(n), 0)


def through_npz(state):
    buffer = io.BytesIO()
    np.savez(buffer, **state)
    buffer.seek(0)
    return np.load(buffer, allow_pickle=False)


COPIES = {
    "pickle": lambda x: pickle.loads(pickle.dumps(x)),
    "deepcopy": copy.deepcopy,
    "copy": copy.copy,
}


def test_front_ids_are_never_reused(kernel):
    points = draw_front("linear", 100, 3, 0)
    front = kernel.Front([], [2, 2, 2])
    assert [front.add(point) for point in points[:40]] == list(range(40))
    for number in (39, 0, 7):
        front.remove(number)
    with pytest.raises(ValueError, match="no point with id 7"):
        front.remove(7)
    with pytest.raises(ValueError, match="row 1"):
        front.add_many([[0, 0, 0], [0, np.nan, 0]])
    assert front.add_many(points[40:]).tolist() == list(range(40, 100))
    assert front.ids.tolist() == [i for i in range(100) if i not in (39, 0, 7)]
    assert len(front) == 97 and np.array_equal(front.points, points[front.ids])
    assert front.least_contributor() == front.ids[kernel.least_contributor(front.points, 2)]


@pytest.mark.parametrize("method", ["add", "remove"])
def test_ids_survive_an_interrupt_just_after_the_engine_finishes(kernel, monkeypatch, method):
    points = draw_front("linear", 6, 3, 0)
    front = kernel.Front(points[:4], 2)
    real = getattr(front._state, method)

    def interrupted(argument):
        real(argument)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(front._state, method, interrupted)
        front.add(points[4]) if method == "add" else front.remove(1)
    assert front.ids.tolist() == ([0, 1, 2, 3, 4] if method == "add" else [0, 2, 3])
    assert np.array_equal(front.points, points[front.ids])
    assert front.add(points[5]) == (5 if method == "add" else 4)


def test_push_many_equals_pushes(kernel):
    points, violation = stream(120, 3)
    one, many = kernel.Selector(20, 3), kernel.Selector(20, 3)
    assert one.ref is None and len(one) == 0
    evicted = [one.push(*pair) for pair in zip(points.tolist(), violation, strict=True)]
    assert many.push_many(points, violation).tolist() == [-1 if id is None else id for id in evicted]
    assert evicted[:20] == [None] * 20 and sorted(evicted[20:] + one.ids.tolist()) == list(range(120))
    assert np.array_equal(one.points, points[one.ids]) and (one.pushes, len(one)) == (120, 20)


def test_members(kernel):
    selector = kernel.Selector(9, 3, maximize=True)
    for value, violation in [(1, 0), (np.nan, 0), (2, -3), (9, 2), (9, 1), (8, 2), (1, np.nan), (1, np.inf)]:
        selector.push([value] * 3, violation)
    members = selector.members()
    assert members.ranks.tolist() == selector.ranks.tolist() == [1, 5, 0, 3, 2, 3, 5, 4]
    assert members.points[2].tolist() == [2, 2, 2] and members.violations[2] == -3


@pytest.mark.parametrize("how", [*COPIES, "npz"])
@pytest.mark.parametrize(("k", "budget"), [(3, "auto"), (8, 3000)])
def test_a_copied_selector_goes_on_identically(kernel, how, k, budget):
    points, violation = stream(90, k)
    selector = kernel.Selector(25, k, budget=budget, maximize=[True] + [False] * (k - 1))
    points[:, 0] *= -1
    selector.push_many(points[:60], violation[:60])
    if how == "npz":
        twin = hv.Selector.from_state(through_npz(selector.state()), model=kernel)
    else:
        twin = COPIES[how](selector)
    assert twin._state.snapshot() == selector._state.snapshot() or kernel.backend == "numpy"
    evicted = selector.push_many(points[60:], violation[60:])
    assert twin.pushes == 60
    assert twin.push_many(points[60:], violation[60:]).tolist() == evicted.tolist()
    assert np.array_equal(twin.ref, selector.ref) and twin.exact == selector.exact


@pytest.mark.parametrize("change", ["other back end", "no snapshot", "damaged snapshot"])
def test_the_logical_state_is_enough(kernel, change):
    points, violation = stream(90, 3)
    selector = kernel.Selector(25, 3)
    selector.push_many(points[:60], violation[:60])
    state = selector.state()
    if change == "other back end":
        kernel = hv.load(backend="numpy" if kernel.backend == "c" else "c")
    elif change == "no snapshot":
        del state["snapshot"]
    else:
        state["snapshot"] = state["snapshot"][::-1]
    twin = hv.Selector.from_state(state, model=kernel)
    assert np.array_equal(twin.ref, selector.ref) and twin.ranks.tolist() == selector.ranks.tolist()
    assert twin.push_many(points[60:]).tolist() == selector.push_many(points[60:]).tolist()


FORMAT_1 = {
    **{"format": 1, "objectives": 3, "size": 2, "given_ref": [], "maximize": [False] * 3},
    **{"tolerance": 0.0, "budget": 0.0, "threads": 1, "pushes": 9, "exact": True, "ref": [5, 7, 7]},
    **{"ids": [3, 8], "points": [[1, 2, 4], [3, 1, 2]], "violations": [0, 0]},
}


def test_format_1_opens(kernel):
    selector = hv.Selector.from_state(FORMAT_1, model=kernel)
    assert selector.push([0, 0, 3]) == 3 and selector.ids.tolist() == [8, 9]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "newer hvcompile"),
        ({"ids": [8, 3]}, "damaged"),
        ({"ids": [3]}, "damaged"),
        ({"pushes": 8}, "damaged"),
        ({"size": 1}, "damaged"),
        ({"points": None}, "lacks the field 'points'"),
    ],
)
def test_bad_state_is_refused(change, message):
    with pytest.raises(ValueError, match=message):
        hv.Selector.from_state(
            {name: value for name, value in (FORMAT_1 | change).items() if value is not None}
        )


@pytest.mark.parametrize("how", [*COPIES, "logical"])
def test_a_copied_front_is_equal_and_apart(kernel, how):
    points = draw_front("convex", 40, 5, 0)
    front = kernel.Front(-points[:30], -2, maximize=True)
    front.remove(front.least_contributor())
    front.remove(29)
    front.add(-points[30])
    if how == "logical":
        twin = hv.Front.__new__(hv.Front)
        twin.__setstate__(front.__getstate__() | {"engine": "another"})
    else:
        twin = COPIES[how](front)
    assert twin.ids.tolist() == front.ids.tolist() and twin.least_contributor() == front.least_contributor()
    assert twin.contributions().value == pytest.approx(front.contributions().value, rel=1e-12)
    twin.remove(30)
    assert twin.add(-points[31]) == 31 and front.ids[-1] == 30


def test_pickles_carry_their_model(run, tmp_path):
    path = tmp_path / "model.json"
    hv.Model("mine", "cover", 0.25).save(path)
    kernel = hv.load(path, backend="numpy")
    selector = kernel.Selector(2, 3)
    selector.push([1, 2, 3])
    (tmp_path / "saved").write_bytes(pickle.dumps((kernel, selector, kernel.hypervolume([[1, 1]], 3))))
    path.unlink()
    out, _ = run("""
        import pickle
        kernel, selector, estimate = pickle.load(open("saved", "rb"))
        print(kernel.model.bias, kernel.backend, selector.points.tolist(), estimate.value)
    """)
    assert out == "0.25 numpy [[1.0, 2.0, 3.0]] 4.0"


def test_a_rewritten_model_file_is_read_again(tmp_path):
    for bias in (0.1, 0.2, 0.3):
        hv.Model("mine", "cover", bias).save(tmp_path / "model.json")
        assert hv.load(tmp_path / "model.json").model.bias == bias
