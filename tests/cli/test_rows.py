"""`contributions` and `select`, which answer row by row."""

import gzip
import json
import re

import numpy as np
import pytest

import hvcompile

# Against (5, 5), these contribute 1, 4, 0.5 and 0.25.
DESIGNS = 'name,a,b,note\nw,0,4,\n"x, y",1.0,2,"two\nlines"\nz,3,1.5,é\nv,4,1.25,-7\n'
READING = ["--columns", "a,b", "--ref", "5"]


def test_contributions_come_in_file_order_with_sets_apart(run, write):
    name = write("1 3\n3 1\n4 4\n\n2 2\n", "a.txt")
    assert run("contributions", name, "--ref", "4").stdout == "2.0\n2.0\n0.0\n\n4.0\n"
    assert run("contributions", name, "--ref", "4", "--union").stdout == "1.0\n1.0\n0.0\n1.0\n"
    name = write("run,a,b\n2,1,3\n1,2,2\n2,3,0\n")
    assert run("contributions", name, "--ref", "4", "--group-by", "run").stdout == "2.0\n4.0\n3.0\n"


def test_contributions_table_gives_lines(run, write):
    records = json.loads(run("contributions", write(DESIGNS), *READING, "--json").stdout)
    assert [(each["line"], each["value"]) for each in records] == [(2, 1), (3, 4), (5, 0.5), (6, 0.25)]
    assert run("contributions", "points.csv", *READING, "--table").stdout.splitlines()[:2] == [
        "file,set,line,value,lower,upper,exact",
        "points.csv,1,2,1.0,1.0,1.0,true",
    ]


def test_contributions_join_the_rows_in_the_files_own_format(run, write):
    result = run("contributions", write("a;b;\n0,5;3;\n3;1;\n"), "--ref", "4", "--rows")
    assert result.stdout == "a;b;contribution\n0,5;3;2,5\n3;1;2,0\n"


def test_a_new_column_never_repeats_a_name(run, write):
    result = run("contributions", write("a,b,Contribution\n1,3,9\n"), *READING, "--rows")
    assert result.stdout == "a,b,Contribution,contribution_2\n1,3,9,8.0\n"


def test_estimated_contributions_say_so_and_carry_their_bounds(run, write):
    points = np.random.default_rng(0).dirichlet(np.ones(5), 80)
    np.savetxt(write("", "a.csv"), points, delimiter=",")
    result = run("contributions", "a.csv", "--ref", "1", "--budget", "1000", "--rows")
    value, lower, upper = np.loadtxt(result.stdout.splitlines(), delimiter=",")[:, 5:].T
    truth = hvcompile.contributions(points, np.ones(5), budget=None).value
    assert "estimates" in result.stderr
    shares = 100 * ((upper - lower) / value)[upper > lower]
    told = [float(share.replace(",", "")) for share in re.findall(r"(\S+)%", result.stderr)]
    assert told == pytest.approx([np.median(shares), shares.max()], rel=0.05)
    assert np.all((lower <= truth * (1 + 1e-9)) & (truth <= upper * (1 + 1e-9)))
    assert np.all((lower <= value) & (value <= upper))
    assert "not proven" in run("select", "a.csv", "--keep", "20", "--budget", "1").stderr


def test_select_writes_rows_whole(run, write):
    result = run("select", write("A title\n" + DESIGNS), *READING, "--keep", "3")
    assert result.stdout == DESIGNS.removesuffix("v,4,1.25,-7\n")


def test_select_agrees_with_python_and_names_its_reference(run, write):
    points = np.random.default_rng(1).random((50, 3))
    np.savetxt(write("", "a.txt"), points)
    result = run("select", "a.txt", "--keep", "7", "--maximize", "2")
    chosen = hvcompile.select(points, 7, maximize=[False, True, False], details=True)
    assert np.array_equal(np.loadtxt(result.stdout.splitlines()), points[chosen.survivors])
    assert repr(float(chosen.ref[1])) in result.stderr


@pytest.mark.parametrize("method", ["greedy", "swap"])
def test_select_by_another_method(run, write, method):
    points = 1 - np.random.default_rng(1).dirichlet(np.ones(3), 200)
    np.savetxt(write("", "a.txt"), points)
    result = run("select", "a.txt", "--keep", "7", "--method", method)
    assert np.array_equal(
        np.loadtxt(result.stdout.splitlines()), points[hvcompile.select(points, 7, method=method)]
    )


def test_select_points_to_swap_for_a_large_set_unless_a_method_is_named(run, write):
    np.save("a.npy", np.random.default_rng(1).random((20_000, 1)) + np.zeros(5))
    assert "--method swap" in run("select", "a.npy", "--keep", "1").stderr
    assert "--method swap" not in run("select", "a.npy", "--keep", "1", "--method", "sms").stderr


def test_select_keeps_n_of_each_set(run, write):
    name = write("1 1\n2 2\n\n4 4\n3 3\n", "a.txt")
    assert run("select", name, "--keep", "1").stdout == "1 1\n\n3 3\n"
    assert run("select", name, "--keep", "3", "--union").stdout == "1 1\n2 2\n3 3\n"
    assert "has only 2 points" in run("select", name, "--keep", "3").stderr
    name = write("run,a,b\nx,2,2\ny,3,3\nx,1,1\ny,4,4\n")
    assert run("select", name, "--keep", "1", "--group-by", "run").stdout == "run,a,b\ny,3,3\nx,1,1\n"


def test_failed_points_go_first_and_then_the_most_infeasible(run, write):
    name = write("a,b,g\nnan,0,0\n0,0,2\n1,1,1\n9,9,-1\n")
    result = run("select", name, "--violation", "g", "--keep", "2")
    assert result.stdout == "a,b,g\n1,1,1\n9,9,-1\n"
    assert "1 point with NaN" in result.stderr
    assert "2 infeasible points" in result.stderr


def test_text_stays_text_unless_verbatim(run, write):
    text = 'name,a,b,c\n=SUM(A1),-1,+2,"-1,250.5"\n'
    arguments = ["select", write(text), "--columns", "a,b", "--keep", "1"]
    result = run(*arguments)
    assert result.stdout == text.replace("=", "'=")
    assert "--verbatim" in result.stderr
    assert run(*arguments, "--verbatim").stdout == text


@pytest.mark.parametrize(
    ("saved", "flags"),
    [("utf-8-sig", []), ("cp1252", []), ("utf-16", ["--encoding", "utf-16"])],
)
def test_an_output_file_keeps_its_encoding(run, write, tmp_path, saved, flags):
    run("select", write(DESIGNS.encode(saved)), *READING, *flags, "--keep", "4", "-o", "out.csv.gz")
    assert gzip.decompress((tmp_path / "out.csv.gz").read_bytes()) == DESIGNS.encode(saved)


def test_an_output_called_csv_is_csv(run, write, tmp_path):
    arguments = [
        "select",
        write("# name a b\n=x 1 1\n\ny 2 2\n", "a.txt"),
        *READING,
        "--keep",
        "2",
        "-o",
        "b.csv",
    ]
    assert "give --union" in run(*arguments, status=2).stderr
    run(*arguments, "--union")
    assert (tmp_path / "b.csv").read_text() == "name,a,b\n'=x,1,1\ny,2,2\n"


def test_arrays_in_and_out(run, write):
    np.save(write("", "a.npy"), np.array([[[1, 1], [2, 2]], [[4, 4], [3, 3]]], dtype=np.int16))
    assert run("select", "a.npy", "--keep", "1").stdout == "1 1\n\n3 3\n"
    run("select", "a.npy", "--keep", "1", "-o", "b.npy")
    assert np.load("b.npy").tolist() == [[[1, 1]], [[3, 3]]]


@pytest.mark.parametrize("command", [["select", "--keep", "1"], ["contributions"]])
def test_the_input_is_never_overwritten(run, write, tmp_path, command):
    assert "is the input" in run(*command, write(DESIGNS), *READING, "-o", "./points.csv", status=2).stderr
    assert (tmp_path / "points.csv").read_text(encoding="utf-8") == DESIGNS
