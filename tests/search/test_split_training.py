"""The `pivot` and `axis_order` formulas change the work of an exact search, and nothing else."""

import math
import random
import re
from pathlib import Path

import numpy as np
import pytest

from hvcompile import oracle
from hvcompile.kinds.cover.constants import FEWEST_RANKED_AXES, MOST_RANKED
from hvcompile.kinds.cover.split_training import PIVOT
from hvcompile.kinds.cover.work import Candidate
from hvcompile.model import OPERATORS, Formula, load_model
from hvcompile.optimize.shapes import SHAPES, draw_front
from hvcompile.runtime.build import numpy_module
from hvcompile.search import Settings
from hvcompile.search.genes import to_expr
from hvcompile.search.variation import Breeder
from hvcompile.search.verdict import speed_verdict

K = 8
REF = np.full(K, 1.1)
DEFAULT = load_model("default")
FEATURES = DEFAULT.formula("pivot").feature_set
EVERY_FEATURE = DEFAULT.with_formula(
    "pivot", "rank * passing * (1 + face) + position * mean - volume + width / (points * dimension)"
)


def candidate(name, expr):
    return Candidate(DEFAULT, name, Formula.read(FEATURES, expr))


def contribution(front, row):
    """In fractions, among the others that reach into its box."""
    others = np.maximum(np.delete(front, row, axis=0), front[row])
    return float(oracle.rational_hypervolume(front[[row]], REF) - oracle.rational_hypervolume(others, REF))


@pytest.mark.parametrize("name", ["pivot", "axis_order"])
def test_random_formulas_leave_results_exact(name):
    settings = Settings(population=60, genes=1, depth=4, functions=tuple(OPERATORS), features=FEATURES.names)
    exprs = [to_expr(gene) for (gene,) in Breeder(settings, random.Random(1)).first_generation()]
    for seed, expr in enumerate([*exprs, "0 / 0", "1 / 0", "-1 / 0", "log(rank - face)"]):
        front = draw_front(SHAPES[seed % len(SHAPES)], 16, K, seed)
        volume = candidate(name, expr).count(front, 1, measure=True).volume
        assert volume == pytest.approx(contribution(front, 0), rel=1e-11), expr


def test_the_deepest_search_fits():
    """Each pivot is behind all the other points, so each split drops only one of as many as are ranked."""
    most = MOST_RANKED[K - FEWEST_RANKED_AXES]
    chain = np.zeros((most + 1, K))
    chain[1:, :2] = np.linspace(0.1, 0.9, most)[:, None]
    chain[1:, 2:] = -1
    counts = candidate("pivot", "-rank").count(chain, 1, measure=True)
    assert counts.splits >= most - 8
    assert counts.volume == pytest.approx((1.1**2 - 1) * 1.1 ** (K - 2), rel=1e-12)


@pytest.mark.parametrize("shape", ["concave", "degenerate", "ties"])
def test_both_targets_count_the_same_work(shape):
    """So a budget that is enough for an exact result in one is enough in the other."""
    numpy = numpy_module(EVERY_FEATURE)
    front = draw_front(shape, 60, K, seed=3)
    columns = np.ascontiguousarray(front.T)
    ((_, boxes),) = numpy._about_points(columns, REF, np.arange(20))
    work = numpy._Questions(columns, boxes, True).run(0.0, 1e18)[numpy._WORK].sum()
    assert Candidate(EVERY_FEATURE, "pivot").count(front, 20).work == work


def test_the_default_needs_less_work_than_the_plain_rules():
    fronts = [draw_front(shape, 100, K, seed=7) for shape in ("concave", "inverted", "disconnected")]

    def work(expr):
        return math.prod(candidate("pivot", expr).total(front, 10) for front in fronts) ** (1 / 3)

    own = math.prod(Candidate(DEFAULT, "pivot").total(front, 10) for front in fronts) ** (1 / 3)
    assert 1.3 * own < work("-volume") and own < work("rank * rank")


def test_a_search_repeats_resumes_and_never_returns_a_slower_formula(cli):
    np.savetxt("front.txt", draw_front("concave", 40, K, seed=1))
    line = "train front.txt --formula pivot --seed 1 --population 12"
    cli(f"{line} -o m.json --generations 1")
    cli(f"{line} -o m.json --generations 2 --resume")
    cli(f"{line} -o whole.json --generations 2")
    assert Path("m.json").read_bytes() == Path("whole.json").read_bytes()
    model = load_model("m.json")
    assert model.terms == DEFAULT.terms and model.formula("axis_order") == DEFAULT.formula("axis_order")
    assert model.formula("pivot").provenance["scores"]["held_out"] <= 1.01


def test_few_objectives_are_refused():
    with pytest.raises(ValueError, match="used from 7 objectives"):
        PIVOT.check_objectives([5, 8])


def test_evaluate_reports_the_speed_of_exact_results(cli):
    np.savetxt("front.txt", draw_front("concave", 20, K, seed=2))
    EVERY_FEATURE.save("m.json")
    report = cli("evaluate m.json front.txt --budget 1e5").stdout
    assert re.search(
        r"exact results m.json is .* the default: [\d.]+ times its speed for hypervolume", report
    )
    assert "For exact results" not in cli("evaluate default front.txt --budget 1e5").stdout


@pytest.mark.parametrize(
    ("ratio", "told"), [(1.3, "faster than"), (1.05, "as fast as"), (0.7, "slower than")]
)
def test_a_small_difference_in_speed_is_a_tie(ratio, told):
    assert speed_verdict({"hypervolume": [ratio * 2, ratio / 2]}, "m", "default") == (
        f"For exact results m is {told} the default: {ratio:.2f} times its speed for hypervolume."
    )
