"""Prunes generated C. It relies on the templates' style: names are prefixed, and definitions end a line."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from hvcompile.codegen.prune.reach import Definition, reachable

_NOT_CODE = r"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'"""
# A comment or a continued directive may span several lines of the file.
_LINE = re.compile(rf"(?:{_NOT_CODE}|\\\n|[^\n])*\n", re.DOTALL)
_WORD = re.compile(r"\w+")


@dataclass
class _Item:
    """A blank line, a comment, a directive or a definition, at the top level."""

    text: str
    code: str  # the text less comments and strings
    definition: Definition
    keep: bool = True

    @property
    def is_comment(self) -> bool:
        return bool(self.text.strip()) and not self.code

    @property
    def is_heading(self) -> bool:
        return self.text.startswith("/* ----")


def prune_c(texts: Iterable[str], prefix: str, roots: Iterable[str]) -> list[str]:
    """The files of one translation unit, less all that the names in `roots` do not need."""
    files = [list(_items(text, prefix)) for text in texts]
    kept = reachable((item.definition for items in files for item in items), roots)
    for items in files:
        for item in items:
            item.keep = item.definition in kept
        for group in [*_conditionals(items), *_commented(items)]:
            defining = [item for item in group if item.definition.names]
            empty = group[0].is_heading and not any(item.code for item in group)
            if empty or (defining and not any(item.keep for item in defining)):
                for item in group:
                    item.keep &= item.code.startswith("#") and group[0].is_comment
    return [_tidy("".join(item.text for item in items if item.keep)) for items in files]


def _items(text: str, prefix: str) -> Iterator[_Item]:
    lines = code = ""
    for line in _LINE.findall(text):
        lines += line
        code = (code + " " + re.sub(_NOT_CODE, " ", line, flags=re.DOTALL)).strip()
        whole = code.endswith((";", "}")) and code.count("{") <= code.count("}")
        if whole or not code or code.startswith("#") or lines == 'extern "C" {\n':
            names = {name for name in _defined(code) if name.startswith((f"{prefix}_", f"{prefix.upper()}_"))}
            yield _Item(lines, code, Definition(names, set(_WORD.findall(code))))
            lines = code = ""
    if lines:
        raise ValueError(f"a C template leaves a definition unfinished: {lines[:200]}")


def _defined(code: str) -> list[str]:
    if code.startswith("#"):
        return re.findall(r"^#\s*(?:define|undef)\s+(\w+)", code)
    enumerators = re.findall(r"[{,]\s*(\w+)", code) if re.match(r"(typedef )?enum\b", code) else []
    count = 1
    while count:  # Innermost first, each body, list of parameters or size becomes a mark.
        code, count = re.subn(r"\{[^{}]*\}|\([^()]*\)|\[[^\[\]]*\]", ";", code)
    return [*enumerators, *re.findall(r"(\w+)\s*[;=,]", code)]


def _conditionals(items: list[_Item]) -> Iterator[list[_Item]]:
    """Each run from an #if to its #endif."""
    starts = []
    for at, item in enumerate(items):
        if re.match(r"#\s*if", item.code):
            starts.append(at)
        elif re.match(r"#\s*endif", item.code):
            yield items[starts.pop() : at + 1]


def _commented(items: list[_Item]) -> Iterator[list[_Item]]:
    """Each comment with what it describes: a heading's section, or else the rest of its paragraph."""
    for at, comment in enumerate(items):
        if comment.is_comment:
            end = at + 1
            while end < len(items) and not (
                items[end].is_heading if comment.is_heading else not items[end].code
            ):
                end += 1
            yield items[at:end]


def _tidy(text: str) -> str:
    text = re.sub(r"\n\n+(?=#(?:else|elif|endif)\n)", "\n", text)
    return re.sub(r"\n{3,}", "\n\n", text).rstrip("\n") + "\n"
