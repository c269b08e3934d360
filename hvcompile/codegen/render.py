"""Finds the templates and renders them."""

import hashlib
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import jinja2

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


def render(template: str, context: Mapping[str, Any]) -> str:
    environment = jinja2.Environment(
        loader=_Loader(context["name"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["digest"] = lambda text: hashlib.sha256(text.encode()).hexdigest()[:32]
    return environment.get_template(template).render(context)
