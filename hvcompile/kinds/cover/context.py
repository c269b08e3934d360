"""What the templates of the `cover` kernel are told, beyond what every build is."""

from typing import Any

from hvcompile.codegen.printers import CPrinter
from hvcompile.kinds.cover import AXIS_ORDER, PIVOT
from hvcompile.model import OPERATORS, Call


def cover_context(context: dict[str, Any]) -> dict[str, Any]:
    """A build that trains where to split interprets its candidates, and so needs every operator."""
    if context["training"] not in (PIVOT.name, AXIS_ORDER.name):
        return {"interpreted": []}
    printer, operands = CPrinter(context["name"]), ("top[0][j]", "top[1][j]")
    return {
        "interpreted": [
            (operator.arity, printer.expression(Call(name, operands[: operator.arity])))
            for name, operator in OPERATORS.items()
        ],
        "operators": context["operators"] | {"min", "max"},
    }
