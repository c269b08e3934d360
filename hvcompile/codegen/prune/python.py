"""Prunes a generated NumPy file: its imports, top-level definitions and methods, and `__all__`.

A method's name is written ".name", and any attribute or string of that name counts as a use of it.
"""

import ast
import re
from collections.abc import Collection, Iterator

from hvcompile.codegen.prune.reach import Definition, reachable


def prune_python(text: str, roots: Collection[str] | None) -> str:
    """The module less all that `roots` do not need. None stands for everything in its `__all__`."""
    statements = ast.parse(text).body
    (listing,) = (node for node in statements if isinstance(node, ast.Assign) and _names(node) == {"__all__"})
    exported = ast.literal_eval(listing.value)
    roots = exported if roots is None else roots
    definitions = dict(
        pair for node in statements[1:] if node is not listing for pair in _definitions(node, exported)
    )
    kept = reachable(definitions.values(), [*roots, *(f".{name}" for name in roots), "annotations"])
    defined = {name for each in kept for name in each.names}

    lines = text.splitlines(keepends=True)
    for node, definition in definitions.items():
        if definition not in kept and not isinstance(node, ast.alias):
            _replace(lines, node, "")
    for node in statements:
        if isinstance(node, ast.Import | ast.ImportFrom):
            node.names = [alias for alias in node.names if definitions[alias] in kept]
            _replace(lines, node, ast.unparse(node) + "\n" if node.names else "")
    names = "".join(f'    "{name}",\n' for name in exported if name in defined)
    _replace(lines, listing, f"__all__ = [\n{names}]\n")
    return _tidy("".join(lines))


def _definitions(node: ast.stmt, exported: Collection[str]) -> Iterator[tuple[ast.AST, Definition]]:
    if isinstance(node, ast.Import | ast.ImportFrom):
        for alias in node.names:
            yield alias, Definition({alias.asname or alias.name}, set())
        return
    whole = Definition(_names(node), set())
    yield node, whole
    for part in ast.iter_child_nodes(node):
        if isinstance(node, ast.ClassDef) and isinstance(part, ast.FunctionDef | ast.Assign):
            names = _names(part)
            # Python calls the special methods, and users the public ones of an exported class.
            always = any(n.startswith("__") or (node.name in exported and n[0] != "_") for n in names)
            yield part, Definition(set() if always else {f".{n}" for n in names}, _uses(part), whole)
        else:
            whole.uses |= _uses(part)


def _names(node: ast.stmt) -> set[str]:
    """What a statement binds, or completes as `NAME.attribute = value` does."""
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return {node.name}
    targets = (
        node.targets
        if isinstance(node, ast.Assign)
        else [node.target]
        if isinstance(node, ast.AnnAssign)
        else []
    )
    return {each.id for target in targets for each in ast.walk(target) if isinstance(each, ast.Name)}


def _uses(node: ast.AST) -> set[str]:
    uses = set()
    for each in ast.walk(node):
        match each:
            case ast.Name(id=name):
                uses.add(name)
            case ast.Attribute(attr=name) | ast.Constant(value=str(name)):
                uses.add(f".{name}")
    return uses


def _replace(lines: list[str], node: ast.AST, text: str) -> None:
    """Keeps the numbering of the lines. Removing a statement also removes the comment above it."""
    assert isinstance(node, ast.stmt) and node.end_lineno
    start = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])]) - 1
    while not text and lines[start - 1].lstrip().startswith("#"):
        start -= 1
    lines[start : node.end_lineno] = [text] + [""] * (node.end_lineno - start - 1)


def _tidy(text: str) -> str:
    text = re.sub(r"^# ---- .*\n(?:#.*\n)*\n+(?=# ---- )", "", text, flags=re.MULTILINE)
    text = re.sub(r"(?m)^(class .*:)\n+(?=\S)", r"\1\n    pass\n\n\n", text)
    text = re.sub(r"\n{3,}(?= )", "\n\n", text)
    return re.sub(r"\n{4,}", "\n\n\n", text).rstrip("\n") + "\n"
