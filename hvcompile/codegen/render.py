"""Finds the templates and renders them."""

import functools
import hashlib
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import jinja2

from hvcompile.codegen.printers import CPrinter

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel holds the templates inside the package, and a checkout beside it.
TEMPLATES = _PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent / "templates"

_PREFIX = re.compile(r"(?:\b|(?<=-D))(hv|HV)_")


class _Loader(jinja2.FileSystemLoader):
    """Puts the build's name for `hv_` in C templates. Doing so before rendering spares the users' text."""

    def __init__(self, name: str) -> None:
        super().__init__(TEMPLATES)
        self.prefixes = {"hv": f"{name}_", "HV": f"{name.upper()}_"}

    def get_source(
        self, environment: jinja2.Environment, template: str
    ) -> tuple[str, str, Callable[[], bool]]:
        text, path, fresh = super().get_source(environment, template)
        if template.startswith("c/"):
            text = _PREFIX.sub(lambda match: self.prefixes[match[1]], text)
        return text, path, fresh


def _exported(declarations: str, macro: str) -> str:
    """Puts the macro before each function's prototype."""
    return re.sub(
        r"^(?!typedef)\w[\w *]+\([^;{]*;",
        lambda prototype: macro + prototype[0].replace("\n", "\n" + " " * len(macro)),
        declarations,
        flags=re.MULTILINE,
    )


def render(template: str, context: Mapping[str, Any]) -> str:
    return _environment(context["name"]).get_template(template).render(context)


@functools.lru_cache(maxsize=4)
def _environment(name: str) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=_Loader(name),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["digest"] = lambda text: hashlib.sha256(text.encode()).hexdigest()[:32]
    environment.filters["exported"] = lambda text: _exported(text, f"{name.upper()}_API ")
    environment.filters["c_number"] = lambda value: CPrinter("").number(float(value))[0]
    return environment
