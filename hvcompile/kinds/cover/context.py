"""What the templates of the `cover` kernel are told, beyond what every build is."""

from typing import Any

from hvcompile.codegen.printers import CPrinter, NumPyPrinter
from hvcompile.kinds.cover import AXIS_ORDER, PIVOT
from hvcompile.kinds.cover.constants import FEWEST_RANKED_AXES
from hvcompile.kinds.cover.rules import RULES, Rule
from hvcompile.kinds.cover.uncovered_features import CHANCES
from hvcompile.model import OPERATORS, Call, parse


def cover_context(context: dict[str, Any]) -> dict[str, Any]:
    """A build that trains where to split interprets its candidates, and so needs every operator."""
    printer, operands = CPrinter(context["name"]), ("top[0][j]", "top[1][j]")
    interprets = context["training"] in (PIVOT.name, AXIS_ORDER.name)
    k = None if context["training"] else context["objectives"]
    return {
        # What a fixed number of objectives can reach. Templates leave out the call, and pruning the rest.
        "sweeps": k is None or k <= 3,
        "estimates": k is None or k > 3,
        "ranked": k is None or k >= FEWEST_RANKED_AXES,
        "uses_chances": not CHANCES.keys().isdisjoint(context["formulas"]["uncovered"].uses),
        "rules": [_printed(name, rule, printer) for name, rule in RULES.items()],
        "interpreted": [
            (operator.arity, printer.expression(Call(name, operands[: operator.arity])))
            for name, operator in OPERATORS.items()
            if interprets
        ],
        "operators": context["operators"] | {"min", "max"},
    }


def _printed(name: str, rule: Rule, c: CPrinter) -> dict[str, Any]:
    arguments = rule.arguments.split(", ")
    tree = parse(rule.expr, arguments)
    expressions = {"c": c.expression(tree), "numpy": NumPyPrinter().expression(tree)}
    return {"name": name, "arguments": arguments, "meaning": rule.meaning, **expressions}
