"""The face as one piece of source text, for generated NumPy files."""

import ast
from pathlib import Path

_MODULES = (
    "results",
    "engine",
    "progress",
    "labels",
    "checks",
    "dominance",
    "improvement",
    "gaussian",
    "annealing",
    "expected",
    "gains",
    "swaps",
    "greedy",
    "calls",
    "saving",
    "front",
    "selector",
    "kernel",
)


def face_source() -> str:
    """Each module less its imports, with the first line of its docstring as a heading."""
    sections = []
    for name in _MODULES:
        text = Path(__file__).with_name(f"{name}.py").read_text(encoding="utf-8")
        tree = ast.parse(text)
        start = max(
            node.end_lineno or 0 for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom)
        )
        heading = (ast.get_docstring(tree) or name).splitlines()[0]
        body = "\n".join(text.splitlines()[start:]).strip()
        sections.append(f"# ---- {heading} ----\n\n\n{body}")
    return "\n\n\n".join(sections)
