"""Everything that the templates are told about a build."""

from typing import Any

from hvcompile.codegen import banner
from hvcompile.codegen.lower import lower_features, lower_formula
from hvcompile.codegen.moments import moments_context
from hvcompile.codegen.names import check_name
from hvcompile.codegen.printers import CPrinter, NumPyPrinter
from hvcompile.face.engine import MAX_OBJECTIVES
from hvcompile.model import Model


def build_context(
    model: Model, name: str | None = None, objectives: int | None = None, training: bool = False
) -> dict[str, Any]:
    name = check_name(model.name if name is None else name)
    objectives = _check_objectives(model, objectives)
    formula = lower_formula(model)
    features = lower_features(model.feature_set, model.feature_names if training else formula.inputs)
    accumulators = model.feature_set.accumulators
    context = {
        "name": name,
        "NAME": name.upper(),
        "kind": model.features,
        "objectives": objectives,
        "training": training,
        "feature_names": model.feature_names,
        "position": {feature: index for index, feature in enumerate(model.feature_names)},
        "accumulators": accumulators,
        "uses": tuple(accumulators) if training else features.inputs,
        "operators": formula.operators | features.operators,
        "commands": {target: banner.command(model, name, objectives, target) for target in ("c", "numpy")},
        "description": banner.describe(model, objectives),
        "example": banner.example(objectives),
        "c_formula": CPrinter(name).program(formula),
        "c_features": CPrinter(name, {key: f"s->{key}" for key in accumulators}).program(features),
        "numpy_formula": NumPyPrinter().program(formula),
        "numpy_features": NumPyPrinter({key: f"s.{key}" for key in accumulators}).program(features),
    }
    if model.objectives is not None:
        context |= moments_context(name, model.objectives, formula, features)
    return context


def _check_objectives(model: Model, objectives: int | None) -> int | None:
    if objectives is None:
        return model.objectives
    if objectives not in range(1, MAX_OBJECTIVES + 1):
        raise ValueError(f"objectives must be from 1 to {MAX_OBJECTIVES}, not {objectives}")
    if model.objectives not in (None, objectives):
        raise ValueError(f"the model {model.name} is for {model.objectives} objectives, not {objectives}")
    return int(objectives)
