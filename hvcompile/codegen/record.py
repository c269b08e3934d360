"""The comment that ends a generated file: how to build it again, and whether it has been edited since."""

import hashlib
import json
import re
import textwrap
from dataclasses import dataclass
from typing import NamedTuple

import hvcompile
from hvcompile.codegen.banner import inert
from hvcompile.model import Model
from hvcompile.model.text import WIDTH

_TITLE = "Build record. `hvcompile build` and `hvcompile verify` read it, so leave it as it is."
_RECORD = re.compile(rf"^(?:/\*|#) {re.escape(_TITLE)}\n((?:(?: \*|#) .*\n)+)", re.MULTILINE)
# A file from another release is no less fresh, and a checksum cannot cover itself.
_UNCOVERED = re.compile(r"^(?: \*|#) (?:Release|File checksum): .*\n", re.MULTILINE)


@dataclass(frozen=True)
class Recipe:
    """All that decides the text of a build's files, beside the release."""

    model: Model
    name: str
    objectives: int | None
    only: tuple[str, ...] | None

    @property
    def flags(self) -> str:
        given = {"name": self.name, "objectives": self.objectives, "only": ",".join(self.only or ())}
        return " ".join(f"--{flag} {value}" for flag, value in given.items() if value)


class Record(NamedTuple):
    recipe: Recipe
    release: str
    edited: bool


def add_record(text: str, recipe: Recipe, python: bool) -> str:
    # Lines break at single spaces, and none may end in a backslash.
    model = json.dumps(recipe.model.to_dict()).replace("\\\\", "\\u005c").replace("  ", " \\u0020")
    pieces = textwrap.wrap(inert(model), WIDTH, break_long_words=False, break_on_hyphens=False)
    fields = [
        _TITLE,
        f"Release: {hvcompile.__version__}",
        f"Flags: {recipe.flags}",
        "Model:",
        *(f"    {piece}" for piece in pieces),
        f"Model checksum: {_checksum(' '.join(pieces))}",
    ]

    def stamped(checksum: str) -> str:
        lines = [*fields, f"File checksum: {checksum}"]
        if python:
            return text + "\n" + "".join(f"# {line}\n" for line in lines)
        return text + "\n/* " + "\n * ".join(lines) + "\n */\n"

    return stamped(_checksum(comparable(stamped(""))))


def read_record(text: str) -> Record | None:
    """None if there is no record, as in the files of release 0.1.0. A damaged one is a `ValueError`."""
    if not (found := _RECORD.search(text)):
        return None
    lines = re.sub(r"^(?: \*|#) ", "", found[1], flags=re.MULTILINE)
    fields = re.match(
        r"Release: (?P<release>[\w.+!-]+)\n"
        r"Flags: --name (?P<name>\w+)(?: --objectives (?P<objectives>\d+))?(?: --only (?P<only>[\w,]+))?\n"
        r"Model:\n(?P<model>(?:    .*\n)+)"
        r"Model checksum: (?P<model_sum>\w+)\nFile checksum: (?P<file_sum>\w+)\n",
        lines,
    )
    if not fields or fields["model_sum"] != _checksum(model := " ".join(fields["model"].split())):
        raise ValueError("its build record has been edited")
    recipe = Recipe(
        Model.from_json(model),
        fields["name"],
        int(fields["objectives"]) if fields["objectives"] else None,
        tuple(fields["only"].split(",")) if fields["only"] else None,
    )
    return Record(recipe, fields["release"], edited=fields["file_sum"] != _checksum(comparable(text)))


def comparable(text: str) -> str:
    """The part of a file that makes it fresh or stale."""
    return _UNCOVERED.sub("", text)


def without_record(text: str) -> str:
    return _RECORD.sub("", text)


def _checksum(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
