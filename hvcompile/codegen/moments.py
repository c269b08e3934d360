"""What the templates of the `moments` extractor are told, beyond what every build is."""

from typing import Any

from hvcompile.codegen.lower import Program
from hvcompile.codegen.printers import NumPyPrinter, VectorPrinter
from hvcompile.features.moments import NEGLIGIBLE, QUANTILES
from hvcompile.model import cost

# The files of templates/c/moments/functions/ that each operator needs, callees first.
_PARTS = {
    "sin": ["circle"],
    "cos": ["circle"],
    "tan": ["circle"],
    "asin": ["arc"],
    "acos": ["arc"],
    "exp": ["exp"],
    "log": ["log"],
    "pow": ["exp", "log", "pow"],
}


def moments_context(name: str, objectives: int, formula: Program, features: Program) -> dict[str, Any]:
    columns = range(1, objectives + 1)
    in_c = {"share": "s->share", "bessel": "s->bessel"}
    in_numpy = {"share": "s.share", "bessel": "s.bessel"}
    for j in columns:
        fields = {f"shift_{j}": "shift"}
        fields |= {f"sum{power + 1}_{j}": f"sum[{power}]" for power in range(4)}
        fields |= {f"{quantile}_at_{j}": f"quantile[{index}]" for index, quantile in enumerate(QUANTILES)}
        in_c |= {key: f"s->column[{j - 1}].{field}" for key, field in fields.items()}
        in_numpy |= {key: f"s.{field}[{j - 1}]" for key, field in fields.items()}
    uses = features.inputs
    transcendental = [operator for operator in _PARTS if operator in formula.operators]
    return {
        "needs_sums": [int(f"sum1_{j}" in uses) for j in columns],
        "needs_quantiles": [
            sum(1 << index for index, quantile in enumerate(QUANTILES) if f"{quantile}_at_{j}" in uses)
            for j in columns
        ],
        "used_quantiles": tuple(
            index
            for index, quantile in enumerate(QUANTILES)
            if any(f"{quantile}_at_{j}" in uses for j in columns)
        ),
        "transcendental": transcendental,
        "function_parts": list(
            dict.fromkeys(part for operator in transcendental for part in _PARTS[operator])
        ),
        "negligible": NEGLIGIBLE,
        "row_cost": 10 * objectives + sum(cost(tree) for _, tree in formula.steps),
        "vector_formula": VectorPrinter(name).program(formula),
        "vector_features": VectorPrinter(name, in_c).program(features),
        "numpy_features": NumPyPrinter(in_numpy).program(features),
    }
