"""What the release 0.1.0 saved, by record.py, opens whole and can be used."""

import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest

import hvcompile as hv
from hvcompile.optimize import get_problem
from hvcompile.search import load_dataset
from tests.stored import record

FOLDER = Path(__file__).with_name("0.1.0")
CONTENTS = json.loads((FOLDER / "contents.json").read_text())
KINDS = ("cover", "moments")


def unpickle(name):
    if name.startswith(("pymoo", "optuna", "pygmo")):
        pytest.importorskip(name.split("_")[0])
    return pickle.loads((FOLDER / f"{name}.pickle").read_bytes())


def assert_holds(found, saved):
    """Numbers agree but for rounding, and a dict may have gained entries."""
    if isinstance(saved, dict):
        assert_holds([found[key] for key in saved], list(saved.values()))
    elif isinstance(saved, list):
        for pair in zip(found, saved, strict=True):
            assert_holds(*pair)
    else:
        assert found == (pytest.approx(saved, rel=1e-9) if isinstance(saved, float) else saved)


@pytest.mark.parametrize("name", CONTENTS)
def test_pickles(name):
    assert_holds(record.describe(name, unpickle(name)), CONTENTS[name])
    assert_holds(record.describe(name, pickle.loads(pickle.dumps(unpickle(name)))), CONTENTS[name])


@pytest.mark.parametrize("kind", KINDS)
def test_model_files(kind):
    model = hv.load_model(FOLDER / f"{kind}.json")
    assert_holds(record.describe("model", model), CONTENTS[f"model_{kind}"])
    assert model.to_json() == (FOLDER / f"{kind}.json").read_text()
    assert model == unpickle(f"model_{kind}")


def test_the_old_default_still_builds():
    kernel = hv.load(FOLDER / "default.json", "numpy")
    assert_holds(record.describe("kernel", kernel), CONTENTS["kernel_numpy"])


@pytest.mark.parametrize("kind", KINDS)
def test_datasets(kind):
    dataset = load_dataset(FOLDER / f"{kind}.npz")
    assert_holds(record.describe("dataset", dataset), CONTENTS[f"dataset_{kind}"])


@pytest.mark.parametrize("kind", KINDS)
def test_training_checkpoints_go_on(kind, tmp_path):
    path = Path(shutil.copy(FOLDER / f"{kind}.checkpoint", tmp_path))
    before = json.loads(path.read_text())["searches"]
    options = record.TRAINING | {"generations": 3, "checkpoint": path, "resume": True}
    assert hv.train(FOLDER / f"{kind}.npz", **options).provenance["seed"] == 1
    for old, new in zip(before, json.loads(path.read_text())["searches"], strict=True):
        assert new["generation"] == 3
        assert {entry[0] for entry in old["archive"]} <= {entry[0] for entry in new["archive"]}


@pytest.mark.parametrize("backend", ["c", "numpy"])
def test_selector_states(backend):
    with np.load(FOLDER / f"selector_{backend}.npz") as state:
        selector = hv.Selector.from_state(dict(state), model=hv.load(backend=backend))
    assert_holds(record.describe("selector", selector), CONTENTS[f"selector_{backend}"])


@pytest.mark.parametrize("k", [3, 9])
def test_runs_go_on_from_checkpoints_and_results(k, tmp_path):
    problem, saved = get_problem("dtlz1", k), unpickle(f"result_{k}")
    resumed = record.run(problem, 24, checkpoint=shutil.copy(FOLDER / f"run_{k}.npz", tmp_path), resume=True)
    assert len(resumed.archive) == 24
    assert np.array_equal(resumed.archive.x[:18], saved.archive.x)
    assert len(record.run(problem, 12, initial=saved).population) == 6


def test_a_pygmo_algorithm_goes_on():
    assert record.evolved(unpickle("pygmo_algorithm")).problem.get_fevals() == 12
