"""Finds and loads the kernels to check: a model's, or generated files as they lie on disk."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from hvcompile import __version__
from hvcompile.codegen.record import Record, read_record
from hvcompile.kinds import KINDS
from hvcompile.model import Model, load_model
from hvcompile.runtime.kernels import ModelLike, load
from hvcompile.runtime.vendored import load_c, load_numpy
from hvcompile.vendoring import is_generated_files
from hvcompile.vendoring.staleness import read_text

LANGUAGES = ("c", "numpy")
#: How the manual tells people to compile vendored files.
FLAGS = ("-O2",)


@dataclass(frozen=True, eq=False)
class Target:
    """One kernel in one language."""

    name: str
    language: str
    kernel: Any
    kind: str
    objectives: int | None
    feature_names: tuple[str, ...]
    #: The model that it should compute, if that is known.
    model: Model | None = None
    #: For C, the same kernel in NumPy, if that is being checked too or can be built from the file's record.
    twin: Any = None
    #: The calls that it was built with, if not all.
    only: tuple[str, ...] | None = None
    #: Whether its file differs from what was generated.
    edited: bool = False

    def having(self, *calls: str) -> list[str]:
        """Those of these calls that it has."""
        return [call for call in calls if self.only is None or call in self.only]

    @property
    def can_be_exact(self) -> bool:
        return KINDS[self.kind].can_be_exact

    @property
    def takes_reference(self) -> bool:
        return KINDS[self.kind].takes_reference

    @property
    def oracle(self) -> Any:
        """What its kind checks it against in place of the exact results, if anything."""
        name = KINDS[self.kind].oracle
        return name and resolve_name(name)


def load_targets(
    subject: ModelLike,
    *,
    targets: Collection[str] = LANGUAGES,
    model: ModelLike | None = None,
    compiler: str | None = None,
    flags: Sequence[str] | None = None,
) -> list[Target]:
    """The kernels of a model as `hvcompile.load` builds them, or those in generated files.

    Args:
        subject: A bundled name, a model or its path, a directory of generated files, or one such file.
        targets: "c", "numpy" or both.
        model: For files, the model that they should compute; by default the one that each records.
        compiler: For files, the C compiler's command; by default `CC`, or `cc`.
        flags: For files, its flags; by default `-O2`.
    """
    if not targets or not set(targets) <= set(LANGUAGES):
        raise ValueError(f"targets must be among {', '.join(LANGUAGES)}, not {targets!r}")
    if isinstance(subject, Model) or not is_generated_files(subject):
        if model or compiler or flags:
            raise ValueError("a model to compare with, a compiler and flags are only for generated files")
        found = [_built(load_model(subject), language) for language in LANGUAGES if language in targets]
    else:
        expected = None if model is None else load_model(model)
        flags = FLAGS if flags is None else flags
        found = [_vendored(path, expected, compiler, flags) for path in _sources(Path(subject), targets)]
    twins = {(each.name, each.only): each.kernel for each in found if each.language == "numpy"}
    return [
        replace(each, twin=twins.get((each.name, each.only), each.twin)) if each.language == "c" else each
        for each in found
    ]


def _built(model: Model, language: Any) -> Target:
    kernel = load(model, backend=language)
    return Target(model.name, language, kernel, model.features, model.objectives, model.feature_names, model)


def _sources(path: Path, targets: Collection[str]) -> list[Path]:
    """The C and Python sources of each kernel. One file with its banner is enough to give a kernel away."""
    suffixes = [suffix for suffix, language in ((".c", "c"), (".py", "numpy")) if language in targets]
    if not path.is_dir():
        path.stat()
        sources = [path.with_suffix(".c") if path.suffix == ".h" else path]
    else:
        files = sorted(
            file for file in path.iterdir() if file.suffix in (".h", ".c", ".py") and file.is_file()
        )
        stems = {file.stem for file in files if _banner(file)}
        sources = sorted(
            {file.with_suffix(".c") if file.suffix == ".h" else file for file in files if file.stem in stems}
        )
    if not (sources := [source for source in sources if source.suffix in suffixes]):
        raise ValueError(f"{path} holds no {' or '.join(suffixes)} file from `hvcompile build`")
    return sources


def _banner(path: Path) -> tuple[str, int | None, tuple[str, ...]] | None:
    """The kind, objective count and features that a generated file declares."""
    text = read_text(path)
    patterns = (f"Kind: ({'|'.join(KINDS)})", r"Objectives: (any|\d+)", r"Features: ([\w ]+)")
    fields = [
        found[1] for each in patterns if (found := re.search(rf"^[ \t]*[*#] {each}", text, re.MULTILINE))
    ]
    if len(fields) < len(patterns):
        return None
    kind, objectives, features = fields
    return kind, None if objectives == "any" else int(objectives), tuple(features.split())


def _record(path: Path, needed: bool) -> Record | None:
    try:
        return read_record(read_text(path))
    except ValueError as error:
        if needed:
            raise ValueError(f"{path} does not say which model to check it against: {error}") from None
        return None


def _vendored(path: Path, model: Model | None, compiler: str | None, flags: Sequence[str]) -> Target:
    banner = _banner(path)
    if banner is None:
        raise ValueError(
            f"{path} lacks the Kind, Objectives and Features lines that `hvcompile build` writes"
        )
    kind, objectives, features = banner
    record = _record(path, needed=model is None)
    model = model or (record.recipe.model if record else None)
    if model is not None and features != model.feature_names:
        raise ValueError(f"{path} has other features than the model {model.name}, so was not built from it")
    kernel: Any
    try:
        if path.suffix == ".c":
            kernel = load_c(
                path, kind=kind, feature_names=features, objectives=objectives, flags=flags, compiler=compiler
            )
        else:
            kernel = load_numpy(path)
    except Exception as error:  # an edited Python file can raise anything
        raise ValueError(f"{path} does not load: {error}") from error
    language = "c" if path.suffix == ".c" else "numpy"
    target = Target(path.stem, language, kernel, kind, objectives, features, model)
    if record is None:
        return target
    # Another release may rightly stop at other cells, and so give other estimates.
    twin = load(record.recipe.model, "numpy") if language == "c" and record.release == __version__ else None
    return replace(target, twin=twin, only=record.recipe.only, edited=record.edited)
