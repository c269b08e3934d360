from pathlib import Path

import numpy as np
import pytest

import hvcompile as hv
from hvcompile import oracle
from hvcompile.kinds.cover.cells import MIDPOINT
from hvcompile.model import Model, load_model
from hvcompile.optimize.shapes import draw_front
from hvcompile.runtime.vendored import load_c
from hvcompile.search import load_dataset
from hvcompile.search.comparison import Trial
from hvcompile.search.scores import score
from hvcompile.search.verdict import verdict


def rows(result):
    return {line.split()[0]: line.split()[1:] for line in result.stdout.splitlines()}


def built(path):
    model = load_model("m.json")
    return load_c(
        Path(path),
        kind=model.features,
        feature_names=model.feature_names,
        objectives=model.objectives,
        flags=["-O0"],
    )


def test_from_problems_to_a_compiled_moments_kernel(cli):
    cli(
        "dataset --features moments --problem dtlz2,wfg4 --objectives 3 "
        "--runs 2 --size 30 --generations 12 --seed 1 -o d.npz"
    )
    cli("train d.npz -o m.json --name mine --seed 1 --population 60 --generations 20")
    cli("build m.json -o out")
    kernel, data = built("out/mine.c"), load_dataset("d.npz")
    assert kernel.predict(data.features) == pytest.approx(load_model("m.json").predict(data.features))
    assert float(rows(cli("evaluate m.json d.npz"))["d"][3]) > 0.8
    front = draw_front("concave", 30, 3, 0)
    truth = oracle.hypervolume(front, hv.reference_point(front))
    assert kernel.hypervolume(front).value == pytest.approx(truth, rel=0.35)


def test_from_a_users_fronts_to_a_cover_kernel_that_beats_the_midpoint(cli):
    for seed in range(3):
        np.savetxt(f"f{seed}.txt", draw_front("convex", 80, 8, seed))
    cli("dataset f0.txt f1.txt --subsets 9 --cells 16 --seed 1 -o d.npz")
    cli("train d.npz -o m.json --seed 1 --population 60 --generations 10")
    cli("build m.json -o out")
    front, ref = np.loadtxt("f2.txt"), [1.1] * 8
    ours, rival = (
        kernel.hypervolume(front, ref, budget=2e5) for kernel in (built("out/model.c"), hv.load(MIDPOINT))
    )
    truth = oracle.hypervolume(front, ref)
    assert abs(ours.value - truth) < abs(rival.value - truth) / 2
    result = cli("evaluate m.json d.npz f2.txt --plot p.png")
    errors = {name: float(rows(result)[name][0].rstrip("%")) for name in ("m.json", "default", "midpoint")}
    assert errors["m.json"] < errors["midpoint"] / 2
    assert Path("p.png").read_bytes().startswith(b"\x89PNG")


def test_maximised_columns_give_the_same_rows(cli):
    front = draw_front("linear", 20, 3, 0)
    np.savetxt("a.txt", front)
    np.savetxt("b.csv", front * [1, -1, 1], delimiter=";", header="cost;gain;mass", comments="")
    cli("dataset a.txt --features moments --subsets 4 --seed 1 -o a.npz")
    cli("dataset b.csv --maximize gain --features moments --subsets 4 --seed 1 -o b.npz")
    assert len(load_dataset("a.npz")) == 5
    assert load_dataset("a.npz").digest() == load_dataset("b.npz").digest()


def test_the_front_can_be_listed_and_another_model_taken(cli, table):
    table().save("a.npz")
    line = "train a.npz -o m.json --population 40 --generations 5"
    assert "5/5" in cli(line).stderr
    chosen = Path("m.json").read_bytes()
    listed = rows(cli(f"{line} --resume --list"))
    assert Path("m.json").read_bytes() == chosen
    cli(f"{line} --resume --pick 1")
    assert str(load_model("m.json").provenance["scores"]["cost"]) == listed["1"][1]
    assert Path("m.json").read_bytes() != chosen


def test_evaluate_prints_the_three_scores_and_counts_what_it_leaves_out(cli, table):
    data = table(lambda x: x["mean_1"])
    data.features[0, 0], data.features[1, 5] = -1.0, np.nan
    data.save("a.npz")
    Model("m", "moments", 0.0, [(1.1, "sqrt(mean_1)**2")], objectives=2).save("m.json")
    result = cli("evaluate m.json a.npz")
    rmse = 0.1 * np.sqrt(np.mean(data.label[2:] ** 2))
    assert rows(result)["a"] == ["299", "1", f"{rmse:.4g}", "1.0000", "10%"]
    assert "dropped 1 row" in result.stderr
    assert np.isnan(score(Model("m", "moments", 1.0, objectives=2), data).pearson)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("dataset -o d.npz", "give files"),
        ("dataset --shape linear -o d.npz", "--objectives"),
        ("dataset --problem zdt1 --objectives 4 -o d.npz", "'zdt1' is not one of"),
        ("dataset --shape linear --objectives 40 -o d.npz", "from 2 to 32"),
        ("dataset --shape linear --objectives 3 -o d.npz", "always exact"),
        ("dataset --shape linear --objectives 3-4 --features moments -o d.npz", "one number of objectives"),
        ("dataset --shape linear --objectives 5 --points 3 -o d.npz", "closed form"),
        ("dataset f.txt -o d.csv", "must end in .npz"),
        ("dataset f.txt -o f.txt", "overwritten"),
        ("train a.npz -o a.npz", "overwritten"),
        ("train a.npz -o m.json --checkpoint m.json", "overwritten"),
        ("train a.npz -o missing/m.json", "no directory"),
        ("train a.npz --holdout f.txt -o m.json", "not an .npz"),
        ("train -o m.json", "give datasets"),
        ("train a.npz --formula other -o m.json", "no formula 'other'"),
        ("train a.npz --model default -o m.json", "default is a cover model"),
        ("train a.npz --pairs -o out", "two or more"),
        ("evaluate paper_k3 a.npz", "for 3 objectives, but a holds fronts of 2"),
        ("evaluate default a.npz", "cover model"),
        ("evaluate paper_k4 f.txt", "f.txt has 3 objectives"),
    ],
)
def test_mistakes_are_named_and_write_nothing(cli, table, line, message):
    table().save("a.npz")
    np.savetxt("f.txt", draw_front("linear", 9, 3, 0))
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert message in cli(line, 2).stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_the_verdict_names_the_loser_and_fronts_that_are_exact_anyway(cli):
    for seed in range(3):
        np.savetxt(f"f{seed}.txt", draw_front("concave", 60, 8, seed))
    np.savetxt("easy.txt", draw_front("concave", 30, 3, 0))
    MIDPOINT.save("m.json")
    told = cli("evaluate m.json f0.txt f1.txt f2.txt").stdout
    assert "m.json does not beat the default: it loses at hypervolume" in told
    assert sum(line.startswith("hypervolume") for line in told.splitlines()) > 1
    assert "No estimate was needed" in cli("evaluate m.json easy.txt").stdout
    result = cli("evaluate paper_k3 easy.txt")
    assert "exact anyway" in result.stdout and "paper_k3 does not beat" in result.stdout
    assert float(rows(result)["paper_k3"][2]) > float(rows(result)["default"][2]) == 1


@pytest.mark.parametrize(
    ("ours", "seconds", "words"),
    [
        ([1, 2, 1, 1], 1, "m beats the default at hypervolume, and loses at nothing."),
        ([1, 2, 1, 1], 3, "But it takes 3.0 times as long"),
        ([9, 8, 9, 9], 1, "it loses at hypervolume"),
        ([1, 9, 0.01, 12], 1, "no more than chance"),
        ([3.9, 3.9, 3.9, 3.9], 1, "no more than chance or 10%"),
    ],
)
def test_a_verdict_needs_a_clear_and_steady_gap(ours, seconds, words):
    def trials(errors, seconds):
        return {"hypervolume": [Trial(1e5, None, None, error, False, True, seconds) for error in errors]}

    told = verdict({"m": trials(ours, seconds), "default": trials([4] * 4, 1)}, "m", "default", False)
    assert words in " ".join(told)
