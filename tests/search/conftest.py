import numpy as np
import pytest
from click.testing import CliRunner

from hvcompile.cli import main
from hvcompile.features import feature_set
from hvcompile.search import Dataset


@pytest.fixture(autouse=True)
def quick_compiles(monkeypatch):
    """Training builds many kernels that are used once, and this halves their time."""
    monkeypatch.setenv("HVCOMPILE_CFLAGS", "-O1")


@pytest.fixture
def table():
    """Makes a moments table of random features, labelled by a function of the named columns."""

    def make(
        label=lambda x: x["mean_1"] * x["std_2"] + np.sin(3 * x["q1_1"]), rows=300, k=2, seed=0, sources=1
    ):
        names = feature_set("moments", k).names
        features = np.random.default_rng(seed).uniform(0.1, 1.0, (rows, len(names)))
        columns = {
            "hv": label(dict(zip(names, features.T, strict=True))),
            "source": np.arange(rows) * sources // rows,
        }
        return Dataset("moments", names, features, columns, tuple(map(str, range(sources))), k, f"t{seed}")

    return make


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs a command line in an empty directory, and checks its exit status."""
    monkeypatch.chdir(tmp_path)

    def run(line, status=0):
        result = CliRunner().invoke(main, line.split(), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run
