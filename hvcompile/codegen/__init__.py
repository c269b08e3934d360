"""The compiler: simplify, lower, print as C and as NumPy, render, prune."""

import os
import re
from collections.abc import Collection
from typing import Any

from hvcompile.codegen.calls import ALWAYS_IN_PYTHON, choose_calls, functions_by_call, python_name
from hvcompile.codegen.context import build_context
from hvcompile.codegen.enums import enums_as_macros
from hvcompile.codegen.prune import prune_c, prune_python
from hvcompile.codegen.record import Recipe, add_record
from hvcompile.codegen.render import render
from hvcompile.model import Model, load_model

__all__ = ["TARGETS", "build_context", "generate", "render"]

TARGETS = ("c", "numpy")


def generate(
    model: str | os.PathLike[str] | Model,
    name: str | None = None,
    objectives: int | None = None,
    targets: Collection[str] = TARGETS,
    training: bool | str = False,
    only: Collection[str] | None = None,
) -> dict[str, str]:
    """The text of NAME.h and NAME.c, of NAME.py, or of all three, by file name.

    `objectives` fixes their number, and `only` names the calls to keep. A training build computes and exports
    every feature of one formula: the one that `training` names, or if that is True the main one.
    """
    if unknown := [target for target in targets if target not in TARGETS]:
        raise ValueError(f"unknown target {unknown[0]!r}; the targets are {' and '.join(TARGETS)}")
    model = load_model(model)
    context = build_context(model, name, objectives, training)
    name = context["name"]
    functions = functions_by_call(render("c/api.h", context), name)
    if only is not None:
        context |= _selection(only, functions, context.get("estimates", True))
    files = {}
    if "c" in targets:
        files[f"{name}.h"], files[f"{name}.c"] = _c_target(context, functions)
    if "numpy" in targets:
        files[f"{name}.py"] = _numpy_target(context)
    recipe = Recipe(model, name, context["objectives"], context["only"])
    return {file: add_record(text, recipe, python=file.endswith(".py")) for file, text in files.items()}


def _selection(only: Collection[str], offered: Collection[str | None], estimates: bool) -> dict[str, Any]:
    """Where the formula bears on results, `predict` is kept too, so that it can be verified."""
    calls = choose_calls([*only, "predict"] if only and estimates else only, offered)
    only_sweeps = not estimates and set(calls) <= {"hypervolume", "contributions", "predict"}
    return {"only": calls, "only_sweeps": only_sweeps}


def _c_target(context: dict[str, Any], functions: dict[str | None, list[str]]) -> list[str]:
    name = context["name"]
    header, source = (enums_as_macros(render(each, context)) for each in ("c/header.h", "c/source.c"))
    called = [function for call in (None, *(context["only"] or functions)) for function in functions[call]]
    in_every_header = [f"{name}_estimate", f"{name}_choice", *re.findall(r"#define (\w+)", header)]
    return prune_c([header, source], name, called + in_every_header)


def _numpy_target(context: dict[str, Any]) -> str:
    from hvcompile.face.inline import face_source

    text = render("numpy/module.py.j2", context | {"face": face_source()})
    if context["only"]:
        return prune_python(text, [*map(python_name, context["only"]), *ALWAYS_IN_PYTHON])
    return prune_python(text, None) if context["objectives"] else text
