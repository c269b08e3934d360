import numpy as np
import pytest

import hvcompile as hv
from hvcompile.kinds.cover.cells import MIDPOINT
from hvcompile.model import load_model
from hvcompile.optimize.shapes import HELD_OUT_SHAPES, draw_front
from hvcompile.search.comparison import compare
from hvcompile.search.dataset import hold_out
from hvcompile.search.fronts import Draw
from hvcompile.search.labelling import make_dataset
from hvcompile.search.scores import score
from recipes import default_model as default


def test_the_default_halves_the_midpoints_error_on_shapes_it_never_saw():
    fronts = [draw_front(shape, 100, 8, 0) for shape in HELD_OUT_SHAPES]
    trials = compare({"default": load_model("default"), "midpoint": MIDPOINT}, fronts, budget=1e6)
    ours, rival = (np.mean([trial.error for trial in trials[name]["hypervolume"]]) for name in trials)
    assert 0 < ours < rival / 2


def test_the_defaults_correction_is_bounded_and_fades_on_any_cell():
    model, rng = load_model("default"), np.random.default_rng(0)
    rows = rng.beta(0.2, 0.2, (100_000, len(model.feature_names)))  # mostly near the corners
    cells = dict(zip(model.feature_names, rows.T, strict=True))
    for name in ("points", "axes", "dimension", "evenness", "crowding"):
        cells[name][:] = np.nan  # these grow without bound
    cells["t_sampled"][:] = cells["t_clamped"][:] = 2 * cells["t_clamped"] - 0.5
    assert (np.abs(model.predict(rows) - cells["t_sampled"]) <= 8 * cells["solitude"] + 1e-15).all()


def test_the_bundled_default_came_from_the_recipe():
    provenance = load_model("default").provenance
    assert (provenance["seed"], provenance["settings"]["searches"]) == (default.SEED, default.SEARCHES)
    assert not {8, 10} & set(default.OBJECTIVES) and not {100, 300} & set(default.POINTS)


@pytest.mark.parametrize("anchored", [False, True])
def test_a_cover_model_scores_what_the_search_scored(anchored):
    data = make_dataset([Draw("concave", 5, 150)] * 10, "cover", 0, cells=8)
    model = hv.train(data, 1, population=30, generations=5, anchored=anchored)
    assert (model.terms[0] == (1.0, "t_sampled")) == anchored
    found = [score(model, part).rmse for part in hold_out(data)]
    assert found == pytest.approx([model.provenance["scores"][key] for key in ("fitted", "held_out")])
    assert found[1] < score(MIDPOINT, hold_out(data)[1]).rmse
