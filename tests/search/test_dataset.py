import json
from pathlib import Path

import numpy as np
import pytest

import hvcompile as hv
from hvcompile import oracle
from hvcompile.kinds.cover import cells
from hvcompile.kinds.cover.training import CellSample
from hvcompile.kinds.moments import plain
from hvcompile.model import load_model
from hvcompile.optimize.shapes import draw_front
from hvcompile.runtime.training import TrainingKernel
from hvcompile.search import fronts, load_dataset
from hvcompile.search.dataset import hold_out, join
from hvcompile.search.fronts import Draw, Given, Run, normalise, sample_fronts
from hvcompile.search.labelling import make_dataset
from hvcompile.search.scores import score


def test_a_moments_row_has_the_papers_features_and_label():
    front = draw_front("concave", 30, 3, 0)
    scaled = (front - front.min(axis=0)) / np.ptp(front, axis=0)
    flat = np.column_stack([draw_front("linear", 9, 2, 0), np.ones(9)])
    sets = [np.vstack([front * [1, 50, 1e6] - 3, [[9, 99, 9e9]]]), front[:2], flat]
    data = make_dataset([Given("mine", sets)], "moments", 0)
    assert (len(data), data.dropped) == (1, 1)
    assert data.features[0] == pytest.approx(plain.features(front))
    assert data.label[0] == pytest.approx(oracle.hypervolume(scaled, [1.1] * 3))


def test_the_three_sampling_rules():
    def sizes(counts, offspring):
        ranks = np.repeat(np.arange(len(counts)), counts)
        return [len(front) for front in sample_fronts(np.zeros((31, 2)), ranks, offspring, 8)]

    assert sizes([15, 10, 6], 16) == [6]
    assert sizes([15, 10, 6], 17) == []
    assert sizes([15, 10, 4, 2], 60) == [15, 10, 4]
    assert sizes([22, 9], 17) == [9]
    assert sizes([21, 10], 17) == []
    assert sizes([29, 2], 16) == []


def test_a_run_is_sampled_before_each_eviction_with_true_ranks(monkeypatch):
    seen = []

    def check(points, ranks, offspring, every):
        assert len(points) == 13
        assert np.array_equal(ranks, oracle.ranks(points))
        seen.append(offspring)
        return []

    monkeypatch.setattr(fronts, "sample_fronts", check)
    Run("dtlz1", 3, size=12, generations=15).fronts(np.random.default_rng(0))
    assert seen == list(range(1, 181))


@pytest.mark.parametrize("seed", [0, 1])
def test_labelled_cells_add_up_to_the_exact_results(seed, monkeypatch):
    monkeypatch.setattr(
        cells, "log_uniform", lambda rng, low, high: 0.1 if high == 1.0 else min(high, 30 * low)
    )
    points, ref = normalise(draw_front("concave", 60, 8, seed)), [1.1] * 8
    monkeypatch.setattr(cells, "LABEL_BUDGET", None)
    data = make_dataset([Given("mine", [points])], "cover", seed, cells=10**6)
    assert data.columns["exact"].all()
    start, span = (data.columns[key][data.starts] for key in ("start", "span"))
    values = start + span * CellSample(data).truth
    assert values[span > 0] == pytest.approx([oracle.hypervolume(points, ref)] * 2, rel=1e-7)
    contributions = oracle.contributions(points, ref)
    assert (span < 0).any()
    assert all(np.isclose(contributions, value, rtol=1e-5, atol=0).any() for value in values[span < 0])


def test_a_label_that_is_too_dear_is_right_on_average(monkeypatch):
    monkeypatch.setattr(cells, "LABEL_BUDGET", 2e5)
    kernel, errors = TrainingKernel(cells.MIDPOINT, 8), []
    for seed in range(30):
        points = draw_front("linear", 60, 8, seed)
        cover, exact = cells.true_cover(kernel, points, np.zeros(8), np.ones(8))
        bounds = kernel.export_cells(points, np.ones(8), budget=2e5).estimate
        assert not exact
        errors.append((cover - oracle.hypervolume(points, np.ones(8))) / (bounds.upper - bounds.lower))
    assert abs(np.mean(errors)) < 0.03


def test_sampled_cells_stand_for_all_of_them():
    rng = np.random.default_rng(0)
    sizes = rng.exponential(size=50) ** 3
    total = np.zeros(50)
    for _ in range(2000):
        chosen, share = cells.sample_by_size(sizes, 8, rng)
        assert len(chosen) <= 8
        total[chosen] += share
    assert total / 2000 == pytest.approx(sizes / sizes.sum(), abs=0.005)


def test_a_cover_dataset_survives_saving_joining_and_splitting(tmp_path):
    data = make_dataset([Draw("linear", 5, 40)] * 5, "cover", 0, cells=6)
    data.save(tmp_path / "d.npz")
    loaded = load_dataset(tmp_path / "d.npz")
    assert (loaded.digest(), loaded.sources, loaded.recipe) == (data.digest(), data.sources, data.recipe)
    one = data.take(data.columns["result"] == 0)
    assert len(join([one, one, data]).starts) == 2 + len(data.starts)
    fitted, held = hold_out(data.take(data.columns["source"] == 0))
    assert not set(fitted.columns["result"]) & set(held.columns["result"])


def test_whole_runs_are_held_out_or_else_the_last_fifth(table):
    assert set(hold_out(table(sources=10))[1].columns["source"]) == {4, 9}
    assert set(hold_out(table(sources=2))[1].columns["source"]) == {1}
    fitted, held = hold_out(data := table())
    assert np.array_equal(fitted.label, data.label[:240]) and np.array_equal(held.label, data.label[240:])


def test_a_bare_table_loads_in_any_column_order_without_its_nan_rows(table, tmp_path):
    data = table()
    data.features[3, 2], data.label[5] = np.nan, np.nan
    np.savez(tmp_path / "t.npz", features=data.features[:, ::-1], names=data.names[::-1], hv=data.label)
    loaded = load_dataset(tmp_path / "t.npz")
    assert (len(loaded), loaded.dropped, loaded.objectives) == (298, 2, 2)
    assert np.array_equal(loaded.select(data.names), np.delete(data.features, [3, 5], axis=0))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "format 2.*upgrade"),
        ({"kind": "other"}, "kind is 'other'"),
        ({"hv": None}, "no array 'hv'"),
        ({"hv": np.ones(3)}, "300 rows of features, but 3 of 'hv'"),
        ({"hv": np.full(300, np.nan)}, "no row without"),
        ({"hv": np.full(300, "x")}, "real numbers"),
        ({"hv": np.array([{}])}, "allow_pickle"),
        ({"names": ["a"] * 14}, "'a' is unknown"),
        ({"names": ["mean_1"] * 14}, "'mean_1' is repeated"),
        ({"features": np.ones(14)}, "shape"),
    ],
)
def test_a_bad_dataset_is_refused_by_name(table, tmp_path, change, message):
    data = table()
    arrays = {"features": data.features, "names": data.names, "hv": data.label} | change
    np.savez(tmp_path / "t.npz", **{key: value for key, value in arrays.items() if value is not None})
    with pytest.raises(ValueError, match=f"t.npz: .*{message}"):
        load_dataset(tmp_path / "t.npz")


def test_a_cut_file_is_refused(table, tmp_path):
    table().save(path := tmp_path / "t.npz")
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(ValueError, match="cut short"):
        load_dataset(path)


def test_files_of_format_1_still_open():
    files = Path(__file__).with_name("format_1")
    cover = load_dataset(files / "cover.npz")
    assert (cover.kind, len(cover), len(cover.starts)) == ("cover", 9, 4)
    options = {"population": 4, "generations": 1, "checkpoint": files / "search.checkpoint", "resume": True}
    assert hv.train(files / "moments.npz", **options).provenance["seed"] == 7


def test_the_authors_tables_give_their_published_scores(shared):
    measured = json.loads((shared / "paper/published-models.json").read_text())["k3"]["measured"]["dtlz2"]
    data = load_dataset(shared / "paper/datasets/dtlz2_k3.npz")
    assert (len(data), data.dropped) == (4079, 2)
    scores = score(load_model("paper_k3"), data)
    assert (scores.rmse, scores.pearson) == pytest.approx((measured["rmse"], measured["pearson"]), abs=1e-4)
