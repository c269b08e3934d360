"""Format 1: good files round-trip, and a bad one gets one line that names the field and the cause."""

import json
import pickle
import subprocess
import sys

import numpy as np
import pytest

from hvcompile.features import feature_set
from hvcompile.model import BUNDLED, Model, ModelError, limits, load_model

GOOD = {
    "format": 1,
    "name": "mine",
    "features": "moments",
    "objectives": 3,
    "bias": 0.1,
    "terms": [{"weight": -2, "expr": "log(std_3)"}],
}


def changed(**fields):
    return json.dumps({key: value for key, value in (GOOD | fields).items() if value is not ...})


def term(expr="q1_1", weight=1):
    return {"weight": weight, "expr": expr}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not JSON"),
        ('{"format": 1,}', "line 1"),
        ("[]", "a model is a JSON object"),
        ("[" * 100_000, "nested too deeply"),
        (" " * (limits.MAX_FILE_BYTES + 1), "at most 1,048,576 bytes"),
        ('{"format": 1, "bias": 1, "bias": 2}', "the field 'bias' appears twice"),
        (changed(format=...), "format: is missing"),
        (changed(format=3, novelty=1), "format: 3 is newer"),
        (changed(format="1"), "format: must be 1"),
        (changed(format=True), "format: must be 1"),
        (changed(name="my-model"), "name: 'my-model' is not a C identifier"),
        (changed(name="a\n"), "is not a C identifier"),
        (changed(name=3), "name: 3 is not a C identifier"),
        (changed(name="a" * 49), "name: has 49 characters"),
        (changed(features="moment"), "features: must be 'cover' or 'moments'"),
        (changed(features=[]), "features: must be"),
        (changed(features="cover"), "objectives: is for moments models only"),
        (changed(objectives=...), "objectives: is missing"),
        (changed(objectives=33), "objectives: must be a whole number from 1 to 32"),
        (changed(objectives=2.5), "objectives: must be"),
        (changed(objectives=2), "terms[0].expr: unknown feature 'std_3'; the nearest is 'std_"),
        (changed(bias=...), "bias: is missing"),
        (changed(bias="0.5"), "bias: must be a finite number"),
        (changed(bias=float("nan")), "bias: must be a finite number"),
        (changed(bias=10**400), "bias: must be a finite number"),
        (changed(baiz=1), "unknown field 'baiz'; the nearest is 'bias'"),
        (changed(terms={}), "terms: must be a list"),
        (changed(terms=[[1, "q1_1"]]), "terms[0]: must be an object"),
        (changed(terms=[term(), {"weight": 1}]), "terms[1].expr: is missing"),
        (changed(terms=[term() | {"wieght": 1}]), "terms[0]: unknown field 'wieght'"),
        (changed(terms=[term(weight=True)]), "terms[0].weight: must be a finite number"),
        (changed(terms=[term(1)]), "terms[0].expr: must be a string"),
        (changed(terms=[term()] * 501), "terms: there are 501"),
        (changed(terms=[term("+".join(["q1_1"] * 60))] * 100), "terms: hold more than 10,000"),
        (changed(provenance="me"), "provenance: must be an object"),
        (changed(provenance={"a": json.loads("[" * 30 + "]" * 30)}), "provenance: is nested more than 16"),
    ],
    ids=lambda value: ascii(value[-20:]),
)
def test_a_bad_file_gets_one_line(tmp_path, text, message):
    path = tmp_path / "model.json"
    path.write_text(text)
    with pytest.raises(ModelError) as error:
        load_model(path)
    assert str(error.value).startswith(f"{path}: ")
    assert message in str(error.value)
    assert str(error.value).isprintable()


def test_what_is_not_a_model_file(tmp_path):
    with pytest.raises(ModelError, match="no such file, and the bundled models are default, paper_k3"):
        load_model("paper_k6")
    with pytest.raises(ModelError, match="directory"):
        load_model(tmp_path)
    with pytest.raises(ModelError, match="a bundled name, a path or a Model"):
        load_model(3)
    np.savez(tmp_path / "data.npz", x=np.arange(9.0))
    with pytest.raises(ModelError, match="not JSON"):
        load_model(tmp_path / "data.npz")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_as_editors_save_them(tmp_path, encoding):
    data = GOOD | {"provenance": {"by": "Schütze"}}
    text = json.dumps(data, indent="\t", ensure_ascii=False).replace("\n", "\r\n")
    (tmp_path / "model.json").write_bytes(text.encode(encoding))
    assert load_model(tmp_path / "model.json") == load_model(data)


@pytest.mark.parametrize("name", BUNDLED)
def test_round_trips(tmp_path, name):
    model = load_model(name)
    model.save(tmp_path / "copy.json")
    copies = (
        load_model(tmp_path / "copy.json"),
        load_model(model.to_dict()),
        pickle.loads(pickle.dumps(model)),
    )
    assert {model, *copies} == {model}


def test_provenance_is_saved_as_strict_json():
    scores = {"rmse": np.float32(0.5), "rows": np.int64(3), "all": np.array([1.0, np.nan])}
    model = Model("m", "cover", np.float64(0.5), provenance=scores)
    assert json.loads(model.to_json())["provenance"] == {"rmse": 0.5, "rows": 3, "all": [1.0, None]}


def test_a_bundled_name_wins_over_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "default").write_text(changed())
    assert load_model("default").name == "hvkernel"
    assert load_model("./default").name == "mine"
    assert load_model("./default").source == "./default"


def test_a_constant_formula_keeps_the_shape_of_its_rows():
    model = Model("m", "moments", 0.25, [(2, "3")], 1)
    assert model.predict(np.zeros((4, 7))).tolist() == [6.25] * 4
    with pytest.raises(ValueError, match="rows of 7 values"):
        model.predict(np.zeros((4, 6)))


def test_loading_a_model_does_not_import_sympy():
    code = "import sys, hvcompile.model as m; m.load_model('default'); sys.exit('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_moments_are_in_the_order_of_the_authors_tables():
    statistics = ["mean", "median", "std", "q1", "q3", "kurt", "skew"]
    assert feature_set("moments", 2).names == tuple(f"{name}_{j}" for name in statistics for j in (1, 2))


def test_nesting_just_within_what_json_reads_is_refused_cleanly():
    for depth in range(sys.getrecursionlimit() - 150, sys.getrecursionlimit()):
        with pytest.raises(ModelError):
            Model.from_json(changed(terms=[term(weight="@")]).replace('"@"', "[" * depth + "]" * depth))
