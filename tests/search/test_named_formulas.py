"""A formula that is added to a kind's record is saved, shown, built and trained with no other change."""

import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import hvcompile as hv
from hvcompile.codegen import generate
from hvcompile.kinds import KINDS, Feature, FeatureSet, Role
from hvcompile.model import Model, ModelError, load_model
from hvcompile.optimize.shapes import draw_front
from hvcompile.runtime.build import import_text
from hvcompile.search import Settings, load_dataset
from hvcompile.search.fitness import Fitness
from hvcompile.search.fronts import Plan, normalise
from hvcompile.search.task import Simulation

FEATURES = FeatureSet(
    {"a": "first objective", "b": "second objective"},
    {"first": Feature("a", "the first"), "second": Feature("b", "the second")},
)


class Misorderings(Fitness):
    """One more than the mean number of points that the formula ranks otherwise than their product does."""

    def __init__(self, fronts):
        super().__init__(FEATURES)
        self.fronts = [front[(front[:, :2] > 0).all(axis=1), :2] for front in fronts]

    def error(self, genome, fit):
        formula = self.formula(genome, fit)
        wrong = [formula.predict(each).argsort() != each.prod(axis=1).argsort() for each in self.fronts]
        return 1 + np.mean([each.sum() for each in wrong])


class Ordering(Simulation):
    settings = Settings(population=30, generations=4, genes=2, depth=3, functions=("add", "sub", "mul"))
    plan = Plan(draws=6, points=(range(10, 20),), subsets=11)
    measure = "misorderings"

    def first_genomes(self, model):
        return [("add first second",), ("log first",)]

    def fitness(self, dataset, settings, model):
        return Misorderings(self.fronts(dataset))


ORDERING = Ordering()


@pytest.fixture(autouse=True)
def extra_formula(monkeypatch):
    role = Role(
        "order", "key", "Points are sorted by:", lambda k: FEATURES, "first", training=f"{__name__}:ORDERING"
    )
    monkeypatch.setitem(KINDS, "cover", replace(KINDS["cover"], roles=(*KINDS["cover"].roles, role)))


def test_a_formula_is_kept_and_an_absent_one_takes_its_default():
    plain = Model("m", "cover", 0.5)
    model = plain.with_formula("order", {"bias": 1, "terms": [{"weight": 2, "expr": "second"}]})
    assert plain.formula("order").predict([[3, 5]]) == 3 and model.formula("order").predict([[3, 5]]) == 11
    assert (plain.to_dict()["format"], model.to_dict()["format"]) == (1, 2)
    assert Model.from_json(model.to_json()) == pickle.loads(pickle.dumps(model)) == model != plain
    assert model.fingerprint != plain.fingerprint


@pytest.mark.parametrize(
    ("formulas", "message"),
    [
        ({"ordre": "first"}, "formulas: unknown field 'ordre'; the nearest is 'order'"),
        ({"order": "lead"}, r"formulas.order: terms\[0\].expr: unknown feature 'lead'"),
        ({"order": {"bias": 1}}, "formulas.order: terms: is missing"),
        ({"order": 3}, "formulas.order: must be an expr"),
        ([], "formulas: must be an object"),
    ],
)
def test_a_bad_formula_is_named(formulas, message):
    with pytest.raises(ModelError, match=message):
        Model.from_dict(Model("m", "cover", 0.5).to_dict() | {"formulas": formulas})


def test_a_formula_is_shown_and_printed(cli):
    model = Model("m", "cover", 0.5, formulas={"order": "first * second"})
    model.save("m.json")
    assert "+ 1.0 * (first * second)" in cli("show m.json").stdout
    assert r"\mathrm{key}" in cli("show m.json --latex --digits 2").stdout
    module = import_text(generate(model, targets=["numpy"])["m.py"], "named_formulas", "<m>")
    assert module._order_formula(type("Stats", (), {"a": 3.0, "b": 5.0}), 1) == 15


def test_a_search_on_fronts_finds_the_rule_resumes_and_keeps_the_other_formulas(cli):
    Model("rest", "cover", 0.25).save("rest.json")
    line = "train --formula order --model rest.json --shape linear,concave --objectives 3-4 --seed 1"
    cli(f"{line} -o m.json --generations 2")
    assert "misorderings 1 fitted" in cli(f"{line} -o m.json --resume").stderr
    cli(f"{line} -o whole.json")
    assert Path("m.json").read_bytes() == Path("whole.json").read_bytes()
    model = load_model("m.json")
    assert (model.bias, model.formula("order").used_features) == (0.25, ("first", "second"))
    Model("rest", "cover", 0.75).save("rest.json")
    assert "other data" in cli(f"{line} -o m.json --resume", 2).stderr


def test_a_dataset_of_fronts_holds_them_whole(cli):
    np.savetxt("f.txt", front := draw_front("linear", 12, 3, 0))
    cli("dataset f.txt --formula order -o d.npz")
    fronts = ORDERING.fronts(load_dataset("d.npz"))
    assert len(fronts) == 12 and np.array_equal(fronts[0], normalise(front))
    assert hv.train("d.npz", 1).terms == load_model("default").terms
    assert "dataset --formula covered" in cli("train d.npz --formula covered -o m.json", 2).stderr
