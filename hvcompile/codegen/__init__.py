"""The compiler: simplify, lower, print as C and as NumPy, render, prune."""

import os
import re
from collections.abc import Collection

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
        # Where the formula bears on results, `predict` stays, so that it can be verified.
        estimates = context.get("estimates", True)
        only = context["only"] = choose_calls(only and [*only, *["predict"] * estimates], functions)
        context["only_sweeps"] = not estimates and set(only) <= {"hypervolume", "contributions", "predict"}
    files = {}
    if "c" in targets:
        wanted = [function for call in (None, *(only or functions)) for function in functions[call]]
        wanted += [f"{name}_estimate", f"{name}_choice"]  # Bindings may rely on these, and on the constants.
        header, source = (enums_as_macros(render(each, context)) for each in ("c/header.h", "c/source.c"))
        wanted += re.findall(r"#define (\w+)", header)
        files[f"{name}.h"], files[f"{name}.c"] = prune_c([header, source], name, wanted)
    if "numpy" in targets:
        from hvcompile.face.inline import face_source

        text = render("numpy/module.py.j2", context | {"face": face_source()})
        if only or context["objectives"]:
            text = prune_python(text, [*map(python_name, only), *ALWAYS_IN_PYTHON] if only else None)
        files[f"{name}.py"] = text
    recipe = Recipe(model, name, context["objectives"], context["only"])
    return {file: add_record(text, recipe, python=file.endswith(".py")) for file, text in files.items()}
