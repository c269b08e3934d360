"""The recipe of the default model's `pivot` and `axis_order` formulas."""

from dataclasses import replace
from typing import Any

from hvcompile.model import Model
from hvcompile.optimize.shapes import TRAINING_SHAPES
from hvcompile.search.fronts import Draw
from hvcompile.search.labelling import make_dataset
from hvcompile.search.training import train

SEED = 1
# 8, 10, 13 and 15 objectives, the held-out shapes and all real populations are left to judge by.
OBJECTIVES = (7, 9, 11, 14)
POINTS = (60, 120, 240)
# Each formula is best for the other as it stands, so they take turns. These are the generations of each turn.
TURNS = (("pivot", 10), ("axis_order", 15), ("pivot", 40), ("axis_order", 25))
POPULATION = 100


def with_split_formulas(model: Model, **workers: Any) -> Model:
    """Starts from the rules that a model without these formulas has."""
    for name in ("pivot", "axis_order"):
        model = model.with_formula(name, str(model.kind.role(name).default))
    sources = [Draw(shape, k, n) for k in OBJECTIVES for shape in TRAINING_SHAPES for n in POINTS]
    fronts = replace(make_dataset(sources, "cover", SEED, formula="pivot", model=model), name="shapes")
    for turn, (name, generations) in enumerate(TURNS):
        settings = {"population": POPULATION, "generations": generations}
        model = train(fronts, SEED + turn, formula=name, model=model, name=model.name, **settings, **workers)
    return model
