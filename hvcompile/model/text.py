"""A model in words, for `show` and for the top of a generated file."""

import json
import textwrap

from hvcompile.kinds import Role
from hvcompile.model.formula import Formula
from hvcompile.model.model import Model
from hvcompile.model.tree import unparse

WIDTH = 100


def explain(model: Model) -> list[str]:
    """Each formula, less what does nothing, with its features and its provenance, in ASCII."""
    lines: list[str] = []
    for role in model.kind.roles:
        lines += ["", *_explain(role, model.formula(role.name).reduced())]
    return lines[1:]


def _explain(role: Role, formula: Formula) -> list[str]:
    equation = [f"{role.symbol} = {formula.bias!r}"]
    for term, tree in zip(formula.terms, formula.trees, strict=True):
        sign = "-" if term.weight < 0 else "+"
        equation.append(
            f"{' ' * len(role.symbol)} {sign} {abs(term.weight)!r} * {unparse(tree, factor=True)}"
        )
    lines = [*textwrap.wrap(role.meaning, WIDTH), *_indent(equation)]
    if formula.used_features:
        features = formula.feature_set.features
        lines += ["where", *_indent([f"{name}: {features[name].meaning}" for name in formula.used_features])]
    if formula.provenance:
        entries = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in formula.provenance.items()]
        lines += ["", "Provenance:", *_indent(entries)]
    return lines


def _indent(lines: list[str]) -> list[str]:
    wrapper = textwrap.TextWrapper(WIDTH, " " * 4, " " * 20, break_on_hyphens=False)
    return [piece for line in lines for piece in wrapper.wrap(line)]
