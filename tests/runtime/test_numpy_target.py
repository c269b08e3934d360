"""What is particular to the NumPy target: its own algorithms and batches, and the file that users get."""

import ast
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import hvcompile as hv
from hvcompile.codegen import generate
from hvcompile.optimize.shapes import draw_front
from hvcompile.runtime import vendored

FEATURES = hv.load_model("default").feature_names
EVERY_FEATURE = hv.Model("every", "cover", 0.5, [(0.4 / len(FEATURES), f"sin({name})") for name in FEATURES])


@pytest.fixture(scope="module")
def both():
    return hv.load(backend="c"), hv.load(backend="numpy")


def assert_close(found, expected):
    assert found.exact == expected.exact
    slack = 0 if expected.exact else 1e-14  # An estimate subtracts from the volume of its cell.
    for field in ("value", "lower", "upper"):
        np.testing.assert_allclose(getattr(found, field), getattr(expected, field), rtol=1e-9, atol=slack)


def awkward(shape, n, k):
    rng = np.random.default_rng(n)
    if shape == "cloud":
        return rng.random((n, k)) * 1.2
    if shape == "grid":
        return rng.integers(12, size=(n, k)) / 8
    if shape == "lattice":
        points = rng.integers(64, size=(n, k)) / 64 / k
        points[:, -1] = 1 - points[:, :-1].sum(axis=1)
        return points
    return draw_front(shape, n, k, 0)


@pytest.mark.parametrize("k", [2, 3])
@pytest.mark.parametrize("shape", ["concave", "degenerate", "lattice", "cloud", "grid"])
def test_sweeps_and_many_evictions_equal_c(both, shape, k):
    c, numpy = both
    points = awkward(shape, 2500, k)
    assert_close(numpy.hypervolume(points, 1.125), c.hypervolume(points, 1.125))
    assert_close(numpy.contributions(points, 1.125), c.contributions(points, 1.125))
    for keep, ref in [(1, 1.125), (40, None), (700, 0.75)]:
        assert numpy.select(points, keep, ref).tolist() == c.select(points, keep, ref).tolist()


@pytest.mark.parametrize("shape", ["concave", "clustered", "lattice"])
def test_evicting_in_rounds_equals_c(both, shape):
    points = awkward(shape, 150, 5)
    assert both[1].least_contributor(points, 1.1) == both[0].least_contributor(points, 1.1)
    for keep in (3, 140):
        assert both[1].select(points, keep).tolist() == both[0].select(points, keep).tolist()


@pytest.mark.parametrize("options", [{"budget": 0}, {"budget": 3e4}, {"budget": 5e5}, {"tolerance": 0.03}])
def test_every_feature_agrees_with_c_in_small_batches(monkeypatch, options):
    c, numpy = hv.load(EVERY_FEATURE, "c"), hv.load(EVERY_FEATURE, "numpy")
    module = sys.modules[type(numpy.engine(8)).__module__]
    for name in ("_BATCH", "_CLOSED_BATCH", "_PAIRS", "_MOST_ROWS"):
        monkeypatch.setattr(module, name, 1500)
    points = draw_front("concave", 45, 8, 1)
    assert not c.hypervolume(points, 1.1, **options).exact or options == {"budget": 5e5}
    assert_close(numpy.hypervolume(points, 1.1, **options), c.hypervolume(points, 1.1, **options))
    assert_close(numpy.contributions(points, 1.1, **options), c.contributions(points, 1.1, **options))
    found, expected = (kernel.Selector(30, 8, **options) for kernel in (numpy, c))
    assert found.push_many(points).tolist() == expected.push_many(points).tolist()
    assert found.exact == expected.exact


def test_more_points_than_narrow_ranks_can_count(both):
    points = draw_front("concave", 33_000, 3, 0)
    fronts = [kernel.Front(points[:-2], 1.1) for kernel in both]
    for front in fronts:
        front.hypervolume(), front.least_contributor()
        front.add_many(points[-2:])
    assert_close(fronts[1].hypervolume(), fronts[0].hypervolume())
    assert fronts[1].least_contributor() == fronts[0].least_contributor()


@pytest.mark.parametrize("model", ["default", "paper_k3", EVERY_FEATURE], ids=["default", "moments", "every"])
def test_the_file_is_clean_and_needs_only_numpy(tmp_path, model):
    text = generate(model, name="mine", targets=("numpy",))["mine.py"]
    nodes = list(ast.walk(ast.parse(text, feature_version=(3, 10))))
    imported = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    imported |= {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    assert {name.partition(".")[0] for name in imported} - sys.stdlib_module_names == {"numpy"}
    pytest.importorskip("ruff")
    (tmp_path / "mine.py").write_text(text)
    config = Path(__file__).parents[2] / "pyproject.toml"
    command = [sys.executable, "-m", "ruff", "check", "--no-cache", "--config", config, "mine.py"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


def test_the_file_stands_alone(tmp_path, run):
    (tmp_path / "mine.py").write_text(generate("default", name="mine", targets=("numpy",))["mine.py"])
    out, err = run("""
        import pickle, sys, mine, numpy as np
        np.seterr(all="raise")
        selector = mine.Selector(2, 2, [6, 6])
        selector.push_many([[1, 4], [2, 2]])
        twin = pickle.loads(pickle.dumps(selector))
        front = pickle.loads(pickle.dumps(mine.Front(twin.points, 6)))
        print(twin.push([5, 1]), front.hypervolume().value, "hvcompile" in sys.modules)
    """)
    assert (out, err) == ("2 18.0 False", "")
    with pytest.raises(ValueError, match="only the model mine"):
        vendored.load_numpy(tmp_path / "mine.py").hypervolume([[1, 1]], 2, model="paper_k3")


@pytest.mark.parametrize("k", [2, 3, 5])
def test_a_penalty_that_puts_the_reference_far_away(both, k):
    points = np.vstack([draw_front("concave", 25, k, 0), np.full(k, 1e300)])
    found, expected = (kernel.select(points, 10, details=True) for kernel in both)
    assert (found.survivors.tolist(), found.proven) == (expected.survivors.tolist(), expected.proven)
    found, expected = (kernel.Selector(12, k, 1e300).push_many(points) for kernel in both)
    assert found.tolist() == expected.tolist()
