"""`hvcompile verify` and its Python form, as users meet them."""

import json
import os
import shlex
import subprocess
import sys

import numpy as np
import pytest
from click.testing import CliRunner

from hvcompile.cli import main
from hvcompile.model import Model
from hvcompile.verify import VerificationError, verify
from hvcompile.verify.strategies import fronts, histories, populations, with_limits
from hvcompile.verify.suite import draw_trials
from hvcompile.verify.trial import Trial

QUICK = ["--target", "numpy", "--examples", "1", "--property", "exact"]


def command(*words):
    return CliRunner().invoke(main, ["verify", *map(str, words)])


def replace(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))


def test_a_model_passes_with_a_row_for_each_count_and_target():
    pytest.importorskip("pygmo")
    result = command("default", "--objectives", "2-3,5", "--examples", "2")
    assert result.exit_code == 0, result.output
    heading, *rows, _, verdict = result.stdout.splitlines()
    assert "mean error" in heading
    assert [row.split()[1:3] for row in rows] == [[target, k] for target in ("c", "numpy") for k in "235"]
    assert verdict.startswith("OK after")


def test_without_pygmo_the_rational_oracle_serves(build, monkeypatch):
    monkeypatch.setitem(sys.modules, "pygmo", None)
    folder = build("default", name="hv", targets=["numpy"])
    result = command(folder, "--objectives", "3,6", "--examples", "4")
    assert result.exit_code == 0, result.output
    assert result.stdout.startswith("Left out: the accuracy table, and fronts too large")
    with open(folder / "hv.py", "a") as module:
        module.write("_right = hypervolume\nhypervolume = lambda p, r, **o: _right(p[1:], r, **o)\n")
    assert "FAILED exact" in command(folder, "--objectives", "3", "--property", "exact").stdout


def test_a_hand_edit_is_caught_shrunk_and_replayed(build, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    folder = build("default", name="hv", targets=["c"])
    edit = "{ return a < b ? a : b; }", "{ return a < b + 0.01 ? a : b; }"
    replace(folder / "hv.c", *edit)

    result = command(folder, "--cflags=-O0")
    assert result.exit_code == 1
    assert "FAILED exact: hv (c)" in result.stdout
    (saved,) = tmp_path.glob("*.json")
    (failure,) = json.loads(saved.read_text())["failures"]
    assert 1 <= len(failure["trial"]["points"]) <= 3
    assert failure["message"] in result.stdout

    again = shlex.split(result.stderr.partition("hvcompile verify")[2])
    replayed = command(*again)
    assert replayed.exit_code == 1
    assert failure["message"] in replayed.stdout

    replace(folder / "hv.c", *reversed(edit))
    assert command(*again).exit_code == 0


def test_three_lines_in_a_users_own_test_suite(build, run):
    folder = build("default", targets=["numpy"])
    lines = ["from hvcompile.verify import verify", "def test_kernel():", "    verify('.', objectives=[2])"]
    (folder / "test_mine.py").write_text("\n".join(lines))
    assert "1 passed" in run(sys.executable, "-m", "pytest", "-q", "test_mine.py", cwd=folder)


def test_files_built_from_another_model_fail(build):
    folder = build(Model("other", "cover", 0.25), targets=["numpy"])
    with pytest.raises(VerificationError, match="FAILED formula: other") as caught:
        verify(folder / "other.py", model="default")
    assert len(caught.value.report.failures[0].trial.points) == 1


def test_files_are_checked_against_the_model_that_they_record(build):
    folder = build(Model("m", "cover", 0.125, [(0.375, "bulk")]), targets=["c"], only=["hypervolume"])
    options = [folder, "--cflags=-O0", "--objectives", "5", "--examples", "4"]
    passed = command(*options)
    assert passed.exit_code == 0
    assert "Left out: the accuracy table" in passed.stdout
    assert passed.stdout.endswith("formula, exact, bounds, refusals, threads, agreement\n")

    replace(folder / "m.c", "0.375 * bulk;", "3.75 * bulk;")
    failed = command(*options)
    assert (failed.exit_code, "FAILED formula" in failed.stdout, "Edited by hand" in failed.stdout) == (
        1,
        True,
        True,
    )
    replace(folder / "m.c", '"weight": 0.375', '"weight": 3.75')
    assert "its build record has been edited" in command(*options).stderr


def test_a_sanitizer_that_cannot_load_is_named(build, run):
    folder = build("default", targets=["c"], objectives=2, only=["hypervolume"])
    words = [sys.executable, "-m", "hvcompile", "verify", folder, "--cc=gcc", "--cflags=-fsanitize=address"]
    result = subprocess.run(words, capture_output=True, text=True)
    if "sanitizer" not in result.stderr and result.returncode == 2:
        pytest.skip("needs gcc with its sanitizers")
    assert (result.returncode, "LD_PRELOAD" in result.stderr) == (2, True)
    runtime = run("gcc", "-print-file-name=libasan.so", cwd=folder).strip()
    preloaded = os.environ | {"LD_PRELOAD": runtime, "ASAN_OPTIONS": "detect_leaks=0"}
    assert "OK after" in run(*words, "--examples=1", cwd=folder, env=preloaded)


def test_a_model_that_got_worse_fails_its_baseline(tmp_path):
    pytest.importorskip("pygmo")
    baseline, worse = tmp_path / "baseline.json", tmp_path / "worse.json"
    Model("worse", "cover", 1.0).save(worse)
    options = [*QUICK, "--objectives", "5"]
    assert command("default", *options, "--save-baseline", baseline).exit_code == 0
    saved = baseline.read_bytes()
    assert command("default", *options, "--baseline", baseline).exit_code == 0

    result = command(worse, *options, "--baseline", baseline, "--save-baseline", baseline)
    assert result.exit_code == 1
    assert "worse (numpy) at 5 objectives: mean hypervolume error rose" in result.stdout
    assert baseline.read_bytes() == saved

    result = command("default", *QUICK, "--objectives", "2", "--baseline", baseline)
    assert (result.exit_code, "has no row for" in result.stderr) == (2, True)
    replace(baseline, '"fronts": ', '"fronts": 1')
    assert "other fronts" in command("default", *options, "--baseline", baseline).stderr


def test_other_files_in_the_directory_are_not_run(build):
    folder = build("default", targets=["numpy"])
    (folder / "setup.py").write_text("raise SystemExit('run')")
    (folder / "main.c").write_text("not C")
    assert command(folder, *QUICK[2:], "--objectives", "2").exit_code == 0


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["."], "holds no .c or .py file"),
        (["absent"], "no such file"),
        (["absent.c"], "No such file"),
        (["default", "--objectives", "1"], "from 2 to 32"),
        (["default", "--objectives", "5-2"], "not a number or a range"),
        (["default", "--property", "speed"], "no property 'speed'"),
        (["default", "--cflags", "-O0"], "only for generated files"),
        (["paper_k3", "--objectives", "4"], "nothing was checked"),
        (["paper_k3", "--property", "ties"], "nothing was checked"),
        (["default", "--baseline", "list.json"], "not a baseline file"),
        (["default", "--baseline", "newer.json"], "has format 2"),
        (["default", "--replay", "list.json"], "not a failures file"),
        (["default", "--replay", "list.json", "--seed", "1"], "--replay runs saved inputs"),
    ],
)
def test_mistakes_are_named(tmp_path, monkeypatch, words, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "list.json").write_text("[]")
    (tmp_path / "newer.json").write_text('{"format": 2}')
    result = command(*words)
    assert result.exit_code == 2
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("hvkernel.c", None, "No such file"),
        ("hvkernel.c", "int main;", "lacks the Kind"),
        ("hvkernel.c", "{}\nnot C", "does not load"),
        ("hvkernel.py", "{}\nnot Python at all", "does not load"),
    ],
)
def test_damaged_files_never_pass(build, name, text, cause):
    path = build("default", targets=["c" if name.endswith(".c") else "numpy"]) / name
    if text is None:
        path.unlink()
    else:
        path.write_text(text.replace("{}", path.read_text()))
    result = command(path.parent, "--cflags=-O0")
    assert result.exit_code == 2
    assert cause in result.stderr


def test_trials_survive_json():
    for trial in draw_trials(histories(populations(with_limits(fronts(3, most=9)))), 60, seed=0):
        back = Trial.from_json(json.loads(json.dumps(trial.to_json(), allow_nan=False)))
        np.testing.assert_equal(vars(back), vars(trial))


def test_the_strategies_reach_what_they_are_for():
    trials = draw_trials(fronts(4), 150, seed=0)

    def share(holds):
        return np.mean([bool(holds(t.minimised(t.points), t.minimised(t.ref))) for t in trials])

    def distinct(values):
        return len(np.unique(values, axis=0))

    assert share(lambda p, ref: len(p) > 30) > 0.3
    assert share(lambda p, ref: len(p) <= 8) > 0.1
    assert share(lambda p, ref: distinct(p) < len(p)) > 0.1
    assert 0.2 < share(lambda p, ref: distinct(p[:, 0]) < len(p)) < 0.9
    assert share(lambda p, ref: (p[:, None] < p).all(axis=2).any()) > 0.1
    assert share(lambda p, ref: (p == ref).any()) > 0.05
    assert share(lambda p, ref: np.abs(ref).max() > 1e50) > 0.01
