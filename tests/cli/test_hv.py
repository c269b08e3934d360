import csv
import io
import json

import numpy as np
import pytest

import hvcompile
from hvcompile import oracle, plotting

LOG = "run,gen,a,b\n1,10,1,3\n1,2,3,1\n2,2,2,2\n2,10,3,3\n"


def values(result):
    return [float(line) for line in result.stdout.split()]


def text_of(points):
    return "".join(" ".join(map(repr, row)) + "\n" for row in points.tolist())


def sphere(n, k, seed=0):
    points = np.abs(np.random.default_rng(seed).standard_normal((n, k)))
    return points / np.linalg.norm(points, axis=1, keepdims=True)


def test_one_number_for_each_set_and_nothing_else(run, write):
    result = run("hv", write("1 3\n3 1\n\n2 2\n", "a.txt"), write("0 0\n", "b.txt"), "--ref", "4 4")
    assert (result.stdout, result.stderr) == ("5.0\n4.0\n16.0\n", "")
    assert values(run("hv", "a.txt", "b.txt", "--ref", "4", "--union")) == [6, 16]


@pytest.mark.parametrize("files", [[], ["-"]])
def test_standard_input(run, files):
    assert values(run("hv", *files, "--ref", "4,4", input="1 3\n3 1\n")) == [5]


def test_one_reference_is_chosen_for_all_files_and_can_be_given_back(run, write):
    files = [write("0 10\n", "a.txt"), write("20 0\n", "b.txt")]
    result = run("hv", *files)
    assert values(result) == [22, 22]
    assert 'using "22 11"' in result.stderr
    assert run("hv", *files, "--ref", "22 11").stdout == result.stdout


def test_maximize(run, write):
    write("cost,Range\n1,2\n3,5\n")
    assert values(run("hv", "points.csv", "--maximize", "range", "--ref", "4 0")) == [9]
    assert values(run("hv", "points.csv", "--ref", "0 0", "--maximize")) == [15]
    for files in (["points.csv"], ["points.csv", "points.csv"]):
        assert "Put --maximize after the files" in run("hv", "--maximize", *files, status=2).stderr


def test_points_beyond_the_reference_are_counted(run, write):
    result = run("hv", write("1 1\n4 0\n0 5\ninf 0\n"), "--ref", "4 4")
    assert values(result) == [9]
    assert "3 of 4 points lie on or beyond the reference" in result.stderr
    assert "Check --ref and --maximize" in run("hv", "points.csv", "--ref", "0 0").stderr


def test_an_estimate_says_so_with_bounds_that_hold(run, write):
    points = sphere(60, 5)
    truth = oracle.hypervolume(points, np.ones(5))
    arguments = ["hv", write(text_of(points), "a.txt"), "--ref", "1"]
    assert values(run(*arguments, "--exact")) == [pytest.approx(truth, rel=1e-12)]

    plain = run(*arguments, "--budget", "1000")
    (record,) = json.loads(run(*arguments, "--budget", "1000", "--json").stdout)
    assert record["lower"] < truth < record["upper"]
    assert (record["exact"], [record["value"]]) == (False, values(plain))
    assert f"an estimate; the truth is between {record['lower']} and {record['upper']}" in plain.stderr
    share = float(plain.stderr.split("bounds are ")[1].split("%")[0]) / 100
    assert share == pytest.approx((record["upper"] - record["lower"]) / record["value"], rel=0.05)
    assert record["value"] == hvcompile.hypervolume(points, np.ones(5), budget=1000).value


def test_table_and_json_hold_the_same_fields(run, write):
    arguments = ["hv", write("1 3\n3 1\n\n2 2\n", "a.txt"), "--ref", "4"]
    assert run(*arguments, "--table").stdout.splitlines() == [
        "file,set,points,value,lower,upper,exact",
        "a.txt,1,2,5.0,5.0,5.0,true",
        "a.txt,2,1,4.0,4.0,4.0,true",
    ]
    first = {"file": "a.txt", "set": 1, "points": 2, "value": 5, "lower": 5, "upper": 5, "exact": True}
    assert json.loads(run(*arguments, "--json").stdout)[0] == first


def test_text_in_a_table_stays_text(run, write):
    name = write('run,a,b\n"=1+1,x",1,1\n-3,2,2\n', "@a.csv")
    rows = list(csv.reader(io.StringIO(run("hv", name, "--group-by", "run", "--table").stdout)))
    assert [row[:2] for row in rows[1:]] == [["'@a.csv", "'=1+1,x"], ["'@a.csv", "-3"]]


def test_group_by_and_cumulative(run, write):
    arguments = ["hv", write(LOG), "--ref", "4", "--columns", "a,b", "--group-by"]
    assert values(run(*arguments, "run")) == [5, 4]
    assert values(run(*arguments, "run,gen")) == [3, 3, 4, 1]
    assert values(run(*arguments, "gen", "--cumulative")) == [5, 6]
    records = json.loads(run(*arguments, "run,gen", "--cumulative", "--json").stdout)
    found = [(each["run"], each["gen"], each["points"], each["value"]) for each in records]
    assert found == [(1, 2, 1, 3), (1, 10, 2, 5), (2, 2, 1, 4), (2, 10, 2, 4)]


def test_a_table_repeats_no_column_name(run, write):
    name = write("set,group_set,a,b\n1,2,1,1\n")
    (record,) = json.loads(run("hv", name, "--group-by", "set,group_set", "--json").stdout)
    assert (record["set"], record["group_set"], record["group_set_2"]) == ("1/2", 1, 2)


def test_cumulative_runs_along_files_only_if_each_is_one_set(run, write):
    files = [write("1 3\n", "a.txt"), write("3 1\n", "b.txt")]
    assert values(run("hv", *files, "--ref", "4", "--cumulative")) == [3, 5]
    write("3 1\n\n2 2\n", "b.txt")
    assert values(run("hv", *files, "--ref", "4", "--cumulative")) == [3, 3, 5]


def test_cumulative_equals_each_union(run, write):
    sets = np.random.default_rng(0).integers(0, 9, (12, 5, 3)).astype(float)
    name = write("\n".join(map(text_of, sets)), "a.txt")
    truth = [oracle.hypervolume(sets[: i + 1].reshape(-1, 3) * [1, -1, 1], [7, -1, 7]) for i in range(12)]
    assert values(run("hv", name, "--ref", "7 1 7", "--maximize", "2", "--cumulative")) == truth


def test_cumulative_with_a_moments_model_measures_each_front_so_far(run, write):
    points = sphere(20, 3)
    name = write("\n".join(map(text_of, [points[:10], points[:10] + 1, points[10:]])), "a.txt")
    first, both = (float(hvcompile.hypervolume(rows, model="paper_k3")) for rows in (points[:10], points))
    assert values(run("hv", name, "--model", "paper_k3", "--cumulative")) == pytest.approx(
        [first, first, both]
    )


def test_an_estimated_archive_never_shrinks_and_keeps_its_bounds(run, write):
    points = sphere(120, 5)
    name = write("\n".join(map(text_of, points.reshape(-1, 4, 5))), "a.txt")
    records = json.loads(run("hv", name, "--ref", "1", "--budget", "3000", "--cumulative", "--json").stdout)
    assert not records[-1]["exact"]
    assert np.diff([[each["value"], each["lower"]] for each in records], axis=0).min() >= 0
    for each in records:
        truth = oracle.hypervolume(points[: each["points"]], np.ones(5))
        assert each["lower"] - 1e-12 <= truth <= each["upper"] + 1e-12


def test_a_generation_with_no_feasible_point_measures_zero(run, write):
    name = write("gen,a,b,g\n1,1,1,0.5\n2,2,2,-1\n2,0,0,3\n")
    assert values(run("hv", name, "--group-by", "gen", "--violation", "g", "--ref", "4")) == [0, 4]


def test_ideal_and_nadir(run, write):
    arguments = ["hv", write("a,b\n10,100\n20,300\n30,0\n"), "--maximize", "b"]
    fixed = [*arguments, "--ideal", "10 300", "--nadir", "30 100"]
    assert values(run(*fixed)) == [pytest.approx(1.1 * 0.1 + 0.6 * 1.0)]
    in_own_units = run(*fixed, "--ref", "30 100")
    assert values(in_own_units) == [0.5]
    assert 'on the scale it is "1 1"' in in_own_units.stderr
    automatic = run(*arguments, "--ideal", "auto", "--nadir", "auto")
    assert values(automatic) == [pytest.approx(0.21)]
    assert '--ideal "10 300" --nadir "20 100"' in automatic.stderr


@pytest.mark.parametrize("flags", [[], ["--maximize", "c"]])
def test_a_constant_objective_has_a_range_of_one(run, write, flags):
    result = run("hv", write("a,b,c\n0,4,7\n2,0,7\n"), "--ideal", "auto", "--nadir", "auto", *flags)
    assert values(result) == [pytest.approx(0.21 * 1.1)]


def test_a_moments_model_needs_no_reference_and_is_never_exact(run, write):
    points = sphere(40, 3)
    arguments = ["hv", write(text_of(points), "a.txt"), "--model", "paper_k3"]
    result = run(*arguments)
    assert values(result) == [hvcompile.hypervolume(points, model="paper_k3").value]
    assert "an estimate" in result.stderr
    assert "--exact needs a cover model" in run(*arguments, "--exact", status=2).stderr


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--ref", "1 2 3"], "--ref has 3 numbers, but points.csv has 2 objectives (a, b)"),
        (["--ref", "1 nan"], "finite numbers"),
        (["--ref", "1,5 2,5"], "mixes separators"),
        (["--exact", "--tolerance", "0.1"], "--exact leaves no room"),
        (["--exact", "--budget", "5"], "--exact leaves no room"),
        (["--budget", "0"], "positive number"),
        (["--tolerance", "-1"], "0 or more"),
        (["--table", "--json"], "--table and --json do not go together"),
        (["--union", "--group-by", "a"], "do not go together"),
        (["--ideal", "0"], "--ideal and --nadir go together"),
        (["--ideal", "0", "--nadir", "1", "--maximize", "b"], "in b, which is maximised"),
        (["--model", "paper_k5"], "is for 5 objectives, but points.csv has 2"),
        (["--plot", "a.gif"], "must end in .png, .svg or .pdf"),
        (["--plot", "nowhere/a.png"], "no directory 'nowhere'"),
        (["missing.csv"], "Error: missing.csv: No such file or directory"),
    ],
)
def test_bad_options(run, write, flags, message):
    result = run("hv", write("a,b\n1,2\n"), *flags, status=2)
    assert message in result.stderr
    assert result.stdout == ""


def test_plot_draws_each_curve(run, write, tmp_path, monkeypatch):
    from matplotlib.figure import Figure

    drawn, save = [], Figure.savefig
    monkeypatch.setattr(Figure, "savefig", lambda self, *a, **k: (drawn.append(self), save(self, *a, **k)))
    name = write(LOG.replace("\n1,", "\n$\\x$,").replace("\n2,", "\n_b,"))
    run("hv", name, "--ref", "4", "--group-by", "run,gen", "--cumulative", "--plot", "curves.png")
    (axes,) = drawn[0].axes
    assert [line.get_xydata().tolist() for line in axes.lines] == [[[2, 3], [10, 5]], [[2, 4], [10, 4]]]
    assert (axes.get_xlabel(), len(drawn[0].legends[0].texts)) == ("gen", 2)
    assert (tmp_path / "curves.png").read_bytes().startswith(b"\x89PNG")


def test_a_plot_that_fails_leaves_the_old_file(write, tmp_path):
    with pytest.raises(KeyboardInterrupt), plotting.figure(write("old", "a.svg")):
        raise KeyboardInterrupt
    assert (tmp_path / "a.svg").read_text() == "old"


def test_published_hypervolumes(run, shared):
    cases = json.loads((shared / "fronts/expected.json").read_text())
    assert cases
    for case in cases:
        flags = ["--exact", "--ref", " ".join(map(repr, case["ref"])), *["--union"] * case["union"]]
        found = values(run("hv", shared / "fronts" / case["file"], *flags))
        assert found == pytest.approx(case["hypervolumes"], rel=1e-11), case["file"]
