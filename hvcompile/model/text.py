"""A model in words, for `show` and for the top of a generated file."""

import json
import textwrap

from hvcompile.model.model import Model
from hvcompile.model.tree import unparse

WIDTH = 100

_MEANING = {
    "cover": "Where splitting stops, a cell's covered volume is taken as low + t * (high - low), with:",
    "moments": "On points scaled to [0, 1], against the reference (1.1, ..., 1.1):",
}


def explain(model: Model) -> list[str]:
    """The formula as the file has it, its features and its provenance, in ASCII."""
    left = "t" if model.features == "cover" else "hypervolume"
    formula = [f"{left} = {model.bias!r}"]
    for term, tree in zip(model.terms, model.trees, strict=True):
        sign = "-" if term.weight < 0 else "+"
        formula.append(f"{' ' * len(left)} {sign} {abs(term.weight)!r} * {unparse(tree, factor=True)}")
    lines = [_MEANING[model.features], *_indent(formula)]
    if model.used_features:
        features = model.feature_set.features
        lines += ["where", *_indent([f"{name}: {features[name].meaning}" for name in model.used_features])]
    if model.provenance:
        entries = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in model.provenance.items()]
        lines += ["", "Provenance:", *_indent(entries)]
    return lines


def _indent(lines: list[str]) -> list[str]:
    wrapper = textwrap.TextWrapper(WIDTH, " " * 4, " " * 20, break_on_hyphens=False)
    return [piece for line in lines for piece in wrapper.wrap(line)]
