"""The bundled paper models are the authors', and score what they scored."""

import json

import numpy as np
import pytest

import hvcompile as hv
from hvcompile.model import load_model


@pytest.mark.parametrize("backend", ["c", "numpy"])
@pytest.mark.parametrize("k", [3, 4, 5])
def test_the_measured_figures(shared, k, backend):
    published = json.loads((shared / "paper" / "published-models.json").read_text())[f"k{k}"]
    model, kernel = load_model(f"paper_k{k}"), hv.load(f"paper_k{k}", backend=backend)
    assert (model.bias, [list(term) for term in model.terms]) == (published["bias"], published["terms"])
    assert len(published["measured"]) == 7
    for problem, measured in published["measured"].items():
        with np.load(shared / "paper" / "datasets" / f"{problem}_k{k}.npz") as table:
            assert tuple(table["names"]) == kernel.feature_names
            predicted, labels = kernel.predict(table["features"]), table["hv"]
        finite = np.isfinite(predicted) & np.isfinite(labels)
        assert (len(labels), (~finite).sum()) == (measured["rows"], measured["undefined_rows"])
        predicted, labels = predicted[finite], labels[finite]
        assert np.sqrt(np.mean((predicted - labels) ** 2)) == pytest.approx(measured["rmse"], abs=5e-5)
        assert np.corrcoef(predicted, labels)[0, 1] == pytest.approx(measured["pearson"], abs=5e-5)


@pytest.mark.parametrize("k", [3, 4, 5])
def test_the_authors_are_credited(k):
    assert load_model(f"paper_k{k}").provenance["authors"].startswith("Sandoval, Cuate")
