"""The text at the top of a generated file. Users' words pass through here, and come out as comment only."""

import json
import re
import textwrap
from typing import Any

from hvcompile.model import Model
from hvcompile.model.text import WIDTH, explain

# What could end a comment, open one, form a trigraph, join two lines, or address a Python tool.
_UNSAFE = re.compile(r"[^ -~]|(?<=\*)/|/(?=\*)|(?<=\?)\?|\\$|(?<=coding)[:=]|(?<=\btype):|#")

_LICENCE = """\
Licence: 0BSD. Permission to use, copy, modify, and/or distribute this software for any purpose with or
without fee is hereby granted. THE SOFTWARE IS PROVIDED "AS IS" AND THE AUTHOR DISCLAIMS ALL WARRANTIES WITH
REGARD TO THIS SOFTWARE INCLUDING ALL IMPLIED WARRANTIES OF MERCHANTABILITY AND FITNESS. IN NO EVENT SHALL
THE AUTHOR BE LIABLE FOR ANY SPECIAL, DIRECT, INDIRECT, OR CONSEQUENTIAL DAMAGES OR ANY DAMAGES WHATSOEVER
RESULTING FROM LOSS OF USE, DATA OR PROFITS, WHETHER IN AN ACTION OF CONTRACT, NEGLIGENCE OR OTHER TORTIOUS
ACTION, ARISING OUT OF OR IN CONNECTION WITH THE USE OR PERFORMANCE OF THIS SOFTWARE."""


def inert(line: str) -> str:
    """`line` in printable ASCII that means nothing in a C or Python comment. The escapes are JSON's."""

    def escape(match: re.Match[str]) -> str:
        code = ord(match[0])
        return f"\\u{code:04x}" if code <= 0xFFFF else json.dumps(match[0])[1:-1]

    return _UNSAFE.sub(escape, line.rstrip(" "))


def describe(model: Model, objectives: int | None) -> dict[str, list[str]]:
    """The paragraphs about the model and the licence. `verify` reads the summary."""
    summary = [
        f"Kind: {model.features}",
        f"Objectives: {objectives or 'any'}",
        f"Features: {' '.join(model.feature_names)}",
    ]
    licence = textwrap.wrap(_LICENCE, WIDTH)
    paragraphs = {"summary": summary, "explanation": explain(model), "licence": licence}
    return {name: [inert(line) for line in lines] for name, lines in paragraphs.items()}


def example(objectives: int | None) -> dict[str, Any]:
    """Four points, none dominating another when there are two or more objectives, and a reference."""
    k = objectives or 3
    columns = [(0.1, 0.4, 0.6, 0.9), (0.8, 0.5, 0.4, 0.1), (0.7, 0.2, 0.9, 0.3), (0.3, 0.9, 0.1, 0.6)]
    rows = [", ".join(str(columns[j % 4][i]) for j in range(k)) for i in range(4)]
    return {"k": k, "rows": rows, "ref": ", ".join(["1.0"] * k)}
