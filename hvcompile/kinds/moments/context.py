"""What the templates of the `moments` extractor are told, beyond what every build is."""

from dataclasses import replace
from typing import Any

from hvcompile.codegen.printers import NumPyPrinter, VectorPrinter
from hvcompile.kinds.moments.features import QUANTILES
from hvcompile.model import cost


def moments_context(context: dict[str, Any]) -> dict[str, Any]:
    objectives, main = context["objectives"], context["main"]
    columns = range(1, objectives + 1)
    in_c = {"share": "s->share", "bessel": "s->bessel"}
    in_numpy = {"share": "s.share", "bessel": "s.bessel"}
    for j in columns:
        fields = {f"shift_{j}": "shift"}
        fields |= {f"sum{power + 1}_{j}": f"sum[{power}]" for power in range(4)}
        fields |= {f"{quantile}_at_{j}": f"quantile[{index}]" for index, quantile in enumerate(QUANTILES)}
        in_c |= {key: f"s->column[{j - 1}].{field}" for key, field in fields.items()}
        in_numpy |= {key: f"s.{field}[{j - 1}]" for key, field in fields.items()}
    uses = main.features.inputs
    main = replace(
        main,
        own_stats=True,
        vector_features=VectorPrinter(context["name"], in_c).program(main.features),
        numpy_features=NumPyPrinter(in_numpy).program(main.features),
    )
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
        "row_cost": 10 * objectives + sum(cost(tree) for _, tree in main.formula.steps),
        "formulas": {main.name: main},
        "main": main,
    }
