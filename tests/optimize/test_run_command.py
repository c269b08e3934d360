import io
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import hvcompile as hv
from hvcompile.cli import main
from hvcompile.optimize import get_problem

MODULE = """
import os
print("importing")
calls = 0

def cost(x):
    global calls
    calls += 1
    if calls > 50 and os.path.exists("broken"):
        return 1 / 0
    return x[0], x[0] - x[1]

def limit(x):
    return 0.5 - x[0]

def both(x):
    return cost(x), limit(x)

def impossible(x):
    return 2 + x[0]
"""
OWN = "--lower 0 --upper 1 --variables 2 --size 10 --evaluations 300 --seed 1"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("users_beam.py").write_text(MODULE)
    yield
    sys.modules.pop("users_beam", None)


def run(line, status=0):
    result = CliRunner().invoke(main, ["run", *line.split()])
    assert result.exit_code == status, result.output
    return result


def table(text):
    return np.loadtxt(io.StringIO(text), delimiter=",", skiprows=1, ndmin=2)


def test_a_test_problem_gives_the_python_result_in_a_file_that_hv_reads():
    said = run("DTLZ1 --objectives 3 --size 12 --evaluations 200 --seed 4 -o front.csv --archive all.csv")
    problem = get_problem("dtlz1", 3)
    expected = hv.sms_emoa(problem, problem.lower, problem.upper, 12, 200, 4)
    text = Path("front.csv").read_text()
    assert text.startswith("x1,x2,x3,x4,x5,x6,x7,f1,f2,f3\n")
    np.testing.assert_array_equal(table(text), np.hstack([expected.x, expected.f]))
    assert len(table(Path("all.csv").read_text())) == 200
    assert said.stdout == "" and "after 200 evaluations, seed 4" in said.stderr
    measured = CliRunner().invoke(main, ["hv", "front.csv", "--ref", "500 500 500"])
    assert float(measured.stdout) == hv.hypervolume(expected.f, 500).value


def test_own_function_with_constraints_and_maximisation():
    common = f"{OWN} --objectives 2 --maximize f2"
    result = run(f"users_beam:cost {common} --constraints users_beam.py:limit")
    assert result.stdout.startswith("x1,x2,f1,f2,violation\n")
    x1, x2, *_, violation = table(result.stdout).T
    assert x1.min() >= 0.5 and x1.max() > 0.9 and x2.max() < 0.05 and not violation.any()
    assert run(f"users_beam:both {common} --constrained").stdout == result.stdout


def test_workers_import_the_function_and_change_nothing():
    line = f"users_beam:cost {OWN} --evaluations 40 --batch 10"
    assert run(f"{line} --jobs 2").stdout == run(line).stdout


def test_integers_and_an_asynchronous_run():
    line = f"users_beam:cost {OWN} --upper 3 --archive all.csv"
    said = run(f"{line} --integers --asynchronous --jobs 2").stderr
    assert "after 16 evaluations" in said and "Every design" in said and "does not repeat" in said
    run(f"{line} --integers x2")
    x1, x2, *_ = table(Path("all.csv").read_text()).T
    assert set(x2) == {0, 1, 2, 3} and len(set(x1)) > 100


def test_what_workers_print_stays_out_of_the_results():
    line = f"users_beam:cost {OWN} --evaluations 20 --batch 10"
    command = [sys.executable, "-m", "hvcompile", "run", *line.split(), "--jobs", "2"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stdout == run(line).stdout and done.stderr.count("importing") > 1


def test_a_fault_is_located_and_the_work_is_kept():
    Path("broken").touch()
    Path("front.csv").write_text("an earlier result")
    line = f"users_beam:cost {OWN} -o front.csv --archive all.csv --checkpoint run.npz --resume"
    assert "raised ZeroDivisionError at line 10 of users_beam.py" in run(line, 2).stderr
    assert len(table(Path("all.partial.csv").read_text())) == 50
    assert len(table(Path("front.partial.csv").read_text())) == 10
    assert Path("front.csv").read_text() == "an earlier result"
    Path("broken").unlink()
    run(line)
    assert Path("front.csv").read_text() == run(f"users_beam:cost {OWN}").stdout


def test_nothing_feasible_is_exit_status_1():
    result = run(f"users_beam:cost {OWN} --constraints users_beam:impossible", 1)
    assert result.stdout == "x1,x2,f1,f2,violation\n" and "least violation is 2" in result.stderr


@pytest.mark.parametrize(
    "text", ["X2;f1;x1\n0,25;7;0,5\n1;7;0\n", "0.5 0.25\n0 1\n", "My start\n\na,b\n.5,.25\n0,1\n"]
)
def test_a_starting_population_from_a_file(text):
    Path("start.txt").write_text(text)
    run(f"users_beam:cost {OWN} --initial start.txt --archive all.csv")
    assert table(Path("all.csv").read_text())[:2, :2].tolist() == [[0.5, 0.25], [0, 1]]


@pytest.mark.parametrize("objectives", [2, 3, 5])
def test_the_plot_shows_convergence_and_every_objective(objectives):
    pytest.importorskip("matplotlib")
    run(f"dtlz2 --objectives {objectives} --size 10 --evaluations 100 --seed 1 --plot run.svg")
    picture = Path("run.svg").read_text()
    assert all(f"<!-- {label} -->" in picture for label in ("Hypervolume", "f1", f"f{objectives}"))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("zdt1 --objectives 2", "no problem called 'zdt1'"),
        ("dtlz2", "needs --objectives"),
        ("dtlz2 --objectives 3 --lower 0", "its own variables"),
        ("dtlz2 --objectives 3 --constrained", "function of yours"),
        ("dtlz2 --objectives 3 -o a.csv --archive a.csv", "a file of their own"),
        ("dtlz2 --objectives 3 --maximize 4", "from 1 to 3"),
        ("dtlz2 --objectives 5 --model paper_k3", "3 objectives"),
        (f"users_beam:cost {OWN} --integers 0", "--integers: '0' is not a number or a range"),
        ("users_beam:cost", "needs --lower and --upper"),
        ("users_beam:cost --lower 0,0 --upper 1,1,1", "--lower has 2 numbers"),
        (f"users_beam:costs {OWN}", "no function called 'costs'"),
        (f"users_bean:cost {OWN}", "No module named 'users_bean'"),
        (f"users_beam:cost {OWN} --maximize 1", "--objectives K"),
    ],
)
def test_refusals_name_the_cause(line, message):
    assert message in run(line, 2).stderr
