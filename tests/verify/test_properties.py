"""The package's own suite, on the kernels that `hvcompile.load` builds and on files as users vendor them."""

import pytest

from hvcompile.model import Model, load_model
from hvcompile.verify import PROPERTIES, verify
from hvcompile.verify.targets import load_targets

FOR_COVER = set(PROPERTIES) - {"moments"}


def checked(report, language):
    return {name for _, where, name in report.trials if where == language}


@pytest.fixture(scope="module")
def vendored(build):
    return load_targets(build("default"), model="default")


@pytest.mark.parametrize("k", range(2, 11))
def test_vendored_files_in_both_languages(vendored, k):
    report = verify(vendored, objectives=[k], accuracy=False)
    assert checked(report, "c") == FOR_COVER
    assert checked(report, "numpy") == FOR_COVER - {"threads", "agreement"}


@pytest.mark.parametrize("k", [2, 3, 4, 5, 8, 10])
def test_tuned_c(k):
    pytest.importorskip("pygmo")
    (row,) = verify("default", targets=["c"], objectives=[k], examples=80, seed=1).accuracy
    assert (row.mean_error < 1e-12) == (k <= 3), "past the sweeps, the table must show estimates"


@pytest.mark.parametrize("model", ["paper_k3", "paper_k4", "paper_k5"])
def test_moments_models(model):
    report = verify(model, examples=16)
    for language in ("c", "numpy"):
        assert checked(report, language) == {"formula", "moments", "refusals", "front", "select", "selector"}


def hostile():
    """A model that jumps between far too low, far too high, infinite and undefined from cell to cell."""
    names = load_model("default").feature_names
    phase = " + ".join(f"sin({name})" for name in names)
    terms = [(1e6, f"sin(50 * ({phase}))"), (1.0, f"sqrt(0.5 + cos(70 * ({phase})))")]
    model = Model("hostile", "cover", 0.0, [*terms, (-1.0, f"exp(900 * sin(30 * ({phase})))")])
    phase = " + ".join(model.formula("pivot").feature_names)
    model = model.with_formula("pivot", f"sqrt(0.99 + cos(70 * ({phase}))) / (width - 3)")
    return model.with_formula("axis_order", f"log(sin(30 * ({phase}))) / (passing - 2)")


def test_no_formula_can_break_a_promise(build):
    properties = ["exact", "bounds", "front", "select", "selector"]
    verify(build(hostile()), objectives=[4, 6, 9], properties=properties, accuracy=False, flags=["-O1"])
