"""The model file, its expression language and the bundled models. Nothing here imports sympy."""

from hvcompile.model.errors import ModelError
from hvcompile.model.formula import Formula, Term
from hvcompile.model.loader import BUNDLED, load_model
from hvcompile.model.model import FORMAT, Model
from hvcompile.model.operators import FUNCTIONS, OPERATORS, Operator
from hvcompile.model.parser import parse
from hvcompile.model.tree import Call, Tree, cost, evaluate, unparse

__all__ = [
    "BUNDLED",
    "FORMAT",
    "FUNCTIONS",
    "OPERATORS",
    "Call",
    "Formula",
    "Model",
    "ModelError",
    "Operator",
    "Term",
    "Tree",
    "cost",
    "evaluate",
    "load_model",
    "parse",
    "unparse",
]
