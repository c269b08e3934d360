import random
from itertools import permutations

import numpy as np
import pytest

import hvcompile as hv
from hvcompile.features import feature_set
from hvcompile.kinds.moments import plain
from hvcompile.kinds.moments.screen import make_screen
from hvcompile.model import Call, evaluate, parse
from hvcompile.optimize.shapes import draw_front
from hvcompile.search import fitness, least_squares, train_front
from hvcompile.search.cost import Pricer
from hvcompile.search.dataset import hold_out
from hvcompile.search.evolution import Evolution, State
from hvcompile.search.fronts import Given
from hvcompile.search.genes import Child, to_expr
from hvcompile.search.labelling import make_dataset
from hvcompile.search.least_squares import Scorer
from hvcompile.search.sample import Sample
from hvcompile.search.scores import score
from hvcompile.search.settings import Settings, make_settings
from hvcompile.search.variation import Breeder

SMALL = {"population": 40, "generations": 8, "screen": False}  # the labels are no hypervolumes


def depth(tree):
    return 1 + max(map(depth, tree.args)) if isinstance(tree, Call) else 1


def test_the_defaults_are_the_papers_table_5():
    s = Settings()
    assert (s.population, s.generations, s.crossover, s.tournament) == (250, 250, 0.95, 20)
    assert (s.genes, s.elite, s.depth, len(s.functions)) == (10, 0.05, 7, 17)


def test_a_planted_formula_is_recovered(table):
    def planted(x):
        return 0.5 + 2 * x["mean_1"] * x["std_2"] - 0.7 * np.log(x["kurt_1"]) + x["q1_2"] / x["q3_1"]

    model = hv.train(table(planted), seed=1, generations=30, screen=False)  # it is no hypervolume
    assert score(model, table(planted, seed=9)).rmse < 1e-6
    assert model.used_features == ("mean_1", "std_2", "q1_2", "q3_1", "kurt_1")
    assert len(model.terms) == 3


def test_cached_fits_equal_least_squares_on_fresh_columns(table):
    data = table()
    columns = dict(zip(data.names, data.features.T, strict=True))
    with Evolution(data, make_settings(data, SMALL)) as evolution:
        state = evolution.advance(State.start(0, 0), 3)
        fits = evolution.scorer.fit(state.population)
    defined = [(genome, fit) for genome, fit in zip(state.population, fits, strict=True) if fit.weights]
    assert len(defined) > 15
    for genome, fit in defined:
        used = [gene for gene, weight in zip(genome, fit.weights, strict=True) if weight]
        values = [evaluate(parse(to_expr(gene), data.names), columns) for gene in used]
        design = np.column_stack([np.ones(len(data)), *(v / v.std() for v in values)])
        residual = design @ np.linalg.lstsq(design, data.label, rcond=1e-6)[0] - data.label
        assert fit.error == pytest.approx(np.sqrt(np.mean(residual**2)), rel=1e-3)


def test_the_size_of_the_caches_changes_nothing(table, monkeypatch):
    roomy = hv.train(table(), 1, **SMALL)
    monkeypatch.setattr(least_squares, "CACHE_BYTES", 0)
    assert hv.train(table(), 1, **SMALL) == roomy


def test_a_gene_that_is_undefined_on_one_row_cannot_win(table):
    data = table(lambda x: np.log(x["mean_1"]))
    data.features[7, 0] = -0.5
    assert Scorer(Sample(data), 2).fit([("log mean_1",), ("log mean_1", "std_1")]) == [fitness.UNDEFINED] * 2
    data.features[-1, 1] = 0.0  # a held-out row
    for model in train_front(data, 1, features="mean_1 mean_2", **SMALL).models:
        assert np.isfinite(model.predict(data.features)).all()


def test_noise_and_poles_get_no_weight(table):
    data = table(rows=2000)
    data.features[0, 0] = 1e-9
    noise, pole = "sub sub add std_1 std_2 std_1 std_2", "div 1.0 mean_1"
    (fit,) = Scorer(Sample(data), 3).fit([(noise, pole, "q1_1")])
    assert fit.weights[:2] == (0, 0) and fit.weights[2] != 0


def test_the_screen_prefers_a_formula_that_stays_sane_on_other_fronts(table):
    data = table(lambda x: 1.2 - x["mean_1"])
    # Here the two genes agree, but a real front's kurtosis can be in the hundreds.
    data.features[:, data.names.index("kurt_1")] = data.select(["mean_1"])[:, 0] ** 0.25
    tame, wild = ("mean_1",), ("mul mul kurt_1 kurt_1 mul kurt_1 kurt_1",)
    for screen in (False, True):
        with Evolution(data, make_settings(data, {"screen": screen})) as evolution:
            scores = evolution.score([tame, wild], {})
        assert (scores[wild] > 1.3 * scores[tame]) == screen


def test_only_the_papers_own_search_has_functions_with_poles_unasked(table):
    data = table()
    assert make_settings(data, {}).functions == ("add", "sub", "mul", "abs", "min", "max")
    assert len(make_settings(data, {"screen": False}).functions) == 17
    assert make_settings(data, {"functions": "add,div"}).functions == ("add", "div")


def test_the_mean_of_several_searches_can_end_a_screened_front():
    data = make_dataset([Given("some", [draw_front("convex", 30, 2, 0)], subsets=60)], "moments", 0)
    front = train_front(data, 1, searches=4, genes=5, depth=3, population=10, generations=3)
    assert len(front.models[-1].terms) > 5
    with Evolution(data, make_settings(data, {})) as evolution:
        fit = evolution.scorer.fit([genome := ("mean_1", "std_2")])[0]
        assert evolution.scorer.with_weights(genome, *fit[1:]).error == pytest.approx(fit.error)


def test_reordered_fronts_on_the_screen_have_the_features_of_reordered_points():
    front = draw_front("convex", 20, 3, 0) ** [1, 2, 3]
    data = make_dataset([Given("one", [front])], "moments", 0)
    features, volumes = make_screen(data, 3)
    expected = np.array([plain.features(front[:, order]) for order in permutations(range(3))])
    close = np.isclose(features[volumes == data.label[0], None], expected).all(axis=2)
    assert close.any(axis=1).all() and close.any(axis=0).all()


def test_a_full_genome_gives_up_its_least_useful_gene(table):
    scorer = Scorer(Sample(table(lambda x: 3 * x["mean_1"] + x["std_1"])), 2)
    children = [
        Child(("mean_1", "q1_1"), "std_1"),
        Child(("mean_1", "std_1"), "q1_1"),
        Child(("q1_1",), "mean_1"),
    ]
    assert scorer.admit(children) == [("mean_1", "std_1"), ("mean_1", "q1_1"), ("mean_1", "q1_1")]


def test_limits_hold_and_the_best_is_never_lost(table):
    data = table()
    with Evolution(data, make_settings(data, {"population": 40, "genes": 3, "depth": 3})) as evolution:
        state, best, deepest = State.start(0, 0), [], 0
        for _ in range(15):
            state = evolution.advance(state, 1)
            assert len(state.population) == 40
            assert all(1 <= len(genome) <= 3 for genome in state.population)
            genes = {gene for genome in state.population for gene in genome}
            deepest = max(deepest, *(depth(parse(to_expr(g.replace("-", "")), data.names)) for g in genes))
            best.append(evolution.score(state.population[:1], {})[state.population[0]])
    assert deepest == 3
    assert best == sorted(best, reverse=True) and best[-1] < best[0]


def test_every_kind_of_variation_happens(table):
    breeder = Breeder(make_settings(table(), {}), random.Random(0))
    mutants = [(breeder.mutate(("mul mean_1 5.0",)).newcomer or "").split() for _ in range(2000)]
    alike = [m for m in mutants if len(m) == 3 and m[0] == "mul"]
    nudged = [m for m in alike if m[1] == "mean_1" and m[2][0] in "45" and abs(float(m[2]) - 5) < 0.5]
    assert 70 < len(nudged) < 130
    assert sum(m[2] == "5.0" for m in alike) > 70
    assert sum(len(m) > 3 for m in mutants) > 800
    first, second = breeder.swap_genes(("mean_1", "mean_2", "q1_1"), ("std_1", "std_2", "q3_1"))
    assert sorted(first.genome + second.genome) == ["mean_1", "mean_2", "q1_1", "q3_1", "std_1", "std_2"]
    grafts = {breeder.swap_subtrees(("log mean_1",), ("std_1",))[0].newcomer for _ in range(30)}
    assert grafts == {"std_1", "log std_1"}


@pytest.mark.parametrize("symmetric", [False, True])
def test_the_model_scores_what_the_search_scored(table, symmetric):
    data = table(k=3)
    front = train_front(data, 2, symmetric=symmetric, **SMALL)
    for model in front.models:
        found = [score(model, part).rmse for part in hold_out(data)]
        assert found == pytest.approx([model.provenance["scores"][key] for key in ("fitted", "held_out")])
    costs, errors = ([m.provenance["scores"][key] for m in front.models] for key in ("cost", "held_out"))
    assert costs[0] == 0 and len(costs) > 3
    assert (np.diff(costs) > 0).all() and (np.diff(errors) < 0).all()
    assert errors[front.choice] <= 1.01 * errors[-1] < errors[front.choice - 1]


def test_a_symmetric_model_is_unchanged_by_rotating_the_objectives(table):
    data = table(lambda x: x["mean_1"] * x["std_2"], k=3)
    model = hv.train(data, 1, symmetric=True, **SMALL)
    rotated = np.roll(data.features.reshape(-1, 7, 3), 1, axis=2).reshape(len(data), -1)
    assert model.terms
    assert model.predict(rotated) == pytest.approx(model.predict(data.features))


def test_held_out_rows_choose_but_are_not_fitted(table):
    fitted, contrary = table(lambda x: x["mean_1"]), table(lambda x: 1 - x["mean_1"], seed=1)
    assert (
        score(hv.train(fitted, 1, holdout=table(lambda x: x["mean_1"], seed=1), **SMALL), fitted).rmse < 1e-6
    )
    assert score(hv.train(fitted, 1, holdout=contrary, **SMALL), fitted).rmse > 0.2


def test_the_seed_decides_and_the_global_generator_is_left_alone(table):
    before = random.getstate()
    model = hv.train(table(), **SMALL)
    assert random.getstate() == before
    seed = model.provenance["seed"]
    assert hv.train(table(), seed, **SMALL).to_json() == model.to_json()
    assert hv.train(table(), 1, **SMALL).terms != hv.train(table(), 2, **SMALL).terms


def test_constant_labels_give_a_constant(table):
    model = hv.train(table(lambda x: 0 * x["mean_1"] + 0.25), 1, **SMALL)
    assert (model.bias, model.terms) == (0.25, ())


def test_a_probe_is_charged_once():
    price = Pricer(feature_set("cover"), 1)
    assert price(("lead", "mul lead bulk")) == 5
    assert price(("t_sampled", "mul t_sampled bulk")) == 5 + feature_set("cover").costs["sampled"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"population": 1}, "population must be"),
        ({"depth": 2.5}, "depth must be a whole"),
        ({"crossover": float("nan")}, "crossover must be"),
        ({"elite": 1}, "no room"),
        ({"functions": "add,erf"}, "unknown function 'erf'"),
        ({"features": []}, "unknown feature"),
        ({"name": "int"}, "keyword"),
        ({"seed": -1}, "seed must be"),
        ({"resume": True}, "needs a checkpoint"),
        ({"pick": 999, **SMALL}, "no 999"),
    ],
)
def test_bad_options_are_named(table, options, message):
    with pytest.raises(ValueError, match=message):
        hv.train(table(), **options)


def test_unusable_data_is_refused(table):
    with pytest.raises(ValueError, match=r"2 objectives.*3 objectives"):
        hv.train([table(k=2), table(k=3)])
    with pytest.raises(ValueError, match="only 4 fronts"):
        hv.train(table(rows=5))
    with pytest.raises(ValueError, match="both fitted and held out"):
        hv.train(table(), holdout=table())
    with pytest.raises(ValueError, match="at least one"):
        hv.train([])


def test_the_mean_of_several_searches_competes(table):
    data = table(lambda x: sum(np.sin(3 * x[f"{name}_1"]) for name in ("mean", "q1", "q3", "std")) ** 2)
    model = train_front(
        data, 1, searches=4, genes=2, depth=3, population=10, generations=3, screen=False
    ).models[-1]
    assert len(model.terms) > 2
    assert score(model, hold_out(data)[1]).rmse == pytest.approx(model.provenance["scores"]["held_out"])
