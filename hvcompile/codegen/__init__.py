"""The compiler: simplify, lower, print as C and as NumPy, render."""

import os
from collections.abc import Collection

from hvcompile.codegen.context import build_context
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
) -> dict[str, str]:
    """The text of NAME.h and NAME.c, of NAME.py, or of all three, by file name.

    `objectives` fixes their number. A training build computes and exports every feature of one formula:
    the one that `training` names, or if that is True the main one.
    """
    if unknown := [target for target in targets if target not in TARGETS]:
        raise ValueError(f"unknown target {unknown[0]!r}; the targets are {' and '.join(TARGETS)}")
    context = build_context(load_model(model), name, objectives, training)
    name = context["name"]
    files = {}
    if "c" in targets:
        files[f"{name}.h"] = render("c/header.h", context)
        files[f"{name}.c"] = render("c/source.c", context)
    if "numpy" in targets:
        from hvcompile.face.inline import face_source

        files[f"{name}.py"] = render("numpy/module.py.j2", context | {"face": face_source()})
    return files
