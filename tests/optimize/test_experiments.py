import numpy as np
import pytest

from benchmarks.optimisers.study import Study
from hvcompile import oracle


def test_a_paused_study_computes_only_what_is_missing(tmp_path):
    calls = []

    def square(n):
        calls.append(n)
        return {"value": n * n}

    tasks = [(1,), (2,), (3,)]
    with pytest.raises(SystemExit, match="2 of square left"):
        Study(tmp_path, deadline=-np.inf).records(square, tasks)
    assert Study(tmp_path).records(square, tasks) == {(n,): {"value": n * n} for n in (1, 2, 3)}
    assert calls == [1, 2, 3]


def test_the_random_baseline_evicts_anyone_from_the_worst_front():
    pytest.importorskip("moocore")
    from benchmarks.paper.chance import ChanceSelector

    selector, rng, rows = ChanceSelector(10, 3, seed=1), np.random.default_rng(0), set()
    for newcomer in range(400):
        point = rng.dirichlet(np.ones(3)) * rng.uniform(1, 2)
        ids, points = [*selector.ids, newcomer], np.vstack([selector.points, point])
        evicted = selector.push(point, 0.0)
        if newcomer >= 10:
            ranks = oracle.ranks(points, None)
            assert ranks[ids.index(evicted)] == max(ranks)
            rows.add(ids.index(evicted))
    assert rows == set(range(11))
