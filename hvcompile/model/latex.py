"""A model's formulas as LaTeX, in the order of the file. sympy's printer would rearrange them."""

from hvcompile.model.model import Model
from hvcompile.model.operators import ATOM, OPERATORS, POWER, PRODUCT, SIGN, SUM
from hvcompile.model.tree import Call, Tree


def latex(model: Model) -> str:
    """An amsmath `align*` with one term to a line."""
    lines = []
    for role in model.kind.roles:
        formula = model.formula(role.name)
        left = role.latex or (role.symbol if len(role.symbol) == 1 else _part(role.symbol)[0])
        lines.append(f"{left} ={{}}& {_part(formula.bias)[0]}")
        for term, tree in zip(formula.terms, formula.trees, strict=True):
            product = _part(Call("mul", (abs(term.weight), tree)))[0]
            lines.append(f"& {'-' if term.weight < 0 else '+'} {product}")
    return "\\begin{align*}\n" + " \\\\\n".join(lines) + "\n\\end{align*}"


def _bracket(tree: Tree, needed: int) -> str:
    text, precedence = _part(tree)
    return text if precedence >= needed else rf"\left({text}\right)"


def _part(tree: Tree) -> tuple[str, int]:
    """The text and its precedence. Whatever starts with a minus sign counts as a sum."""
    if isinstance(tree, str):
        stem, _, index = tree.rpartition("_")
        if index.isdigit():
            return rf"\mathrm{{{stem}}}_{{{index}}}", ATOM
        return r"\mathrm{" + tree.replace("_", r"\_") + "}", ATOM
    if not isinstance(tree, Call):
        digits, _, exponent = repr(tree).removesuffix(".0").partition("e")
        text = rf"{digits} \times 10^{{{int(exponent)}}}" if exponent else digits
        return text, SUM if text.startswith("-") else PRODUCT if exponent else ATOM
    a, b = tree.args[0], tree.args[-1]
    match tree.operator:
        case "add" | "sub":
            return f"{_part(a)[0]} {OPERATORS[tree.operator].symbol} {_bracket(b, PRODUCT)}", SUM
        case "neg":
            return f"-{_bracket(a, PRODUCT)}", SUM
        case "mul":
            return rf"{_bracket(a, PRODUCT)} \cdot {_bracket(b, PRODUCT)}", PRODUCT
        case "div":
            return rf"\frac{{{_part(a)[0]}}}{{{_part(b)[0]}}}", SIGN
        case "pow":
            return f"{_bracket(a, ATOM)}^{{{_part(b)[0]}}}", POWER
        case "sqrt":
            return rf"\sqrt{{{_part(a)[0]}}}", POWER
        case "abs":
            return rf"\left|{_part(a)[0]}\right|", ATOM
    arguments = ", ".join(_part(arg)[0] for arg in tree.args)
    command = OPERATORS[tree.operator].latex or "\\" + tree.operator
    return rf"{command}\left({arguments}\right)", POWER
