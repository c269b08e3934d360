"""The files that a build should leave, from a model or from the records in files built before."""

import os
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from hvcompile.codegen import TARGETS, generate
from hvcompile.codegen.record import Recipe, read_record
from hvcompile.model import BUNDLED
from hvcompile.vendoring.self_test import generate_self_test
from hvcompile.vendoring.staleness import looks_generated, read_text

_TARGET_OF = {".c": "c", ".h": "c", ".py": "numpy"}


def is_generated_files(subject: str | os.PathLike[str]) -> bool:
    """Whether this names a generated file or their directory, as opposed to a model."""
    return subject not in BUNDLED and (Path(subject).is_dir() or Path(subject).suffix in _TARGET_OF)


def plan_files(
    subject: str, directory: Path | None, targets: Collection[str], self_test: bool, **flags: Any
) -> dict[Path, str]:
    """The text of each file. `targets`, and `flags` for `generate`, take the place of any recorded ones."""
    flags = {flag: value for flag, value in flags.items() if value is not None}
    if is_generated_files(subject):
        home = Path(subject) if Path(subject).is_dir() else Path(subject).parent
        builds = list(_recorded_builds(Path(subject), targets, flags))
    else:
        home, builds = Path(), [(flags | {"model": subject}, targets or TARGETS)]
    if self_test and not any("c" in its_targets for _, its_targets in builds):
        raise ValueError("--self-test is for the C target, which this build leaves out")
    files = {}
    for arguments, its_targets in builds:
        for file, text in generate(**arguments, targets=its_targets).items():
            path = (directory or home) / file
            files[path] = text
            # A self-test that was written once is kept in step with its kernel.
            if path.suffix == ".h" and (self_test or _has_self_test(path.parent, path.stem)):
                files[path.with_name(f"{path.stem}_test.c")] = generate_self_test(text)
    return files


def _has_self_test(directory: Path, name: str) -> bool:
    test = directory / f"{name}_test.c"
    return test.is_file() and f"\n * Checks {name}.c against" in read_text(test)


def _recorded_builds(
    subject: Path, targets: Collection[str], flags: dict[str, Any]
) -> Iterator[tuple[dict[str, Any], Collection[str]]]:
    kernels = _recipes(subject)
    if "name" in flags and len(kernels) > 1:
        raise ValueError(f"{subject} holds several kernels, which cannot share one --name")
    for recipes in kernels.values():
        for target in targets or recipes:
            yield vars(recipes.get(target) or next(iter(recipes.values()))) | flags, [target]


def _recipes(subject: Path) -> dict[str, dict[str, Recipe]]:
    """For each kernel's name, the recipe of each of its targets. A source speaks before its header."""
    paths = [path for path in sorted(subject.iterdir()) if path.is_file()] if subject.is_dir() else [subject]
    kernels: dict[str, dict[str, Recipe]] = {}
    unreadable = {}
    for path in paths:
        if path.suffix not in _TARGET_OF or not looks_generated(text := read_text(path)):
            continue
        try:
            if not (record := read_record(text)):
                raise ValueError("it has no build record, which files have had since hvcompile 0.2.0")
        except ValueError as error:
            unreadable[path] = error
            continue
        if path == subject or path.stem == record.recipe.name:  # A copy under another name is the user's.
            kernels.setdefault(record.recipe.name, {}).setdefault(_TARGET_OF[path.suffix], record.recipe)
    for path, cause in unreadable.items():
        if not (recipes := kernels.get(path.stem) or kernels.get(path.stem.removesuffix("_test"))):
            raise ValueError(f"{path} cannot be rebuilt without its model and flags: {cause}")
        recipes.setdefault(_TARGET_OF[path.suffix], next(iter(recipes.values())))
    if not kernels:
        raise ValueError(f"{subject} holds nothing from `hvcompile build`")
    return kernels
