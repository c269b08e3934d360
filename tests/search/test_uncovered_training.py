"""Training the `uncovered` formula."""

import numpy as np

from hvcompile.kinds.cover import uncovered_training
from hvcompile.search.dataset import load_dataset
from hvcompile.search.fronts import Draw
from hvcompile.search.labelling import make_dataset
from hvcompile.search.training import train_front


def test_labels_lie_within_the_bounds_and_the_fronts_choose_among_good_fits(tmp_path, monkeypatch):
    sources = [Draw(shape, 8, n) for shape in ("concave", "inverted", "linear") for n in (30, 50, 70, 90)]
    make_dataset(sources, "cover", 1, formula="uncovered").save(tmp_path / "cells.npz")
    cells = load_dataset(tmp_path / "cells.npz")
    column = dict(zip(cells.names, cells.features.T, strict=True))
    assert np.isfinite(cells.label).all() and (cells.label <= column["log_outer"] + 1e-5).all()

    tried, scores = [], iter([-1.0, -0.001, 0.0])  # from the cheapest, which fits worst
    monkeypatch.setattr(
        uncovered_training, "final_hypervolume", lambda model: tried.append(model) or next(scores)
    )
    monkeypatch.setattr(uncovered_training, "FINALIST_ERROR", 100.0)
    front = train_front(cells, 1, formula="uncovered", population=40, generations=4)
    assert len(tried) == 3 and front.pick() is tried[1]
    plain = np.std(column["log_walls"] - cells.label)
    assert np.std(front.models[-1].formula("uncovered").predict(cells.features) - cells.label) < 0.7 * plain
