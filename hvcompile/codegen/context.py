"""Everything that the templates are told about a build."""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

from hvcompile.codegen import banner
from hvcompile.codegen.lower import Program, lower_features, lower_formula
from hvcompile.codegen.names import check_name
from hvcompile.codegen.printers import CPrinter, NumPyPrinter, Printed, VectorPrinter
from hvcompile.face.engine import (
    AXIS_GAP,
    AXIS_POINTS_FROM,
    MARGIN,
    MAX_OBJECTIVES,
    MOST_DIVISIONS,
    REFERENCE_SLACK,
)
from hvcompile.model import OPERATORS, Model


@dataclass
class FormulaContext:
    """One formula, lowered and printed. The templates find it in `formulas`, under its name."""

    name: str
    stem: str  # begins the names of its functions, and is empty for the main formula
    training: bool  # whether every feature is computed, for export
    feature_names: tuple[str, ...]
    position: dict[str, int]  # of each feature in a row
    accumulators: dict[str, str]
    uses: tuple[str, ...]  # the accumulators that the extractor must fill
    formula: Program  # from features to the value
    features: Program  # from accumulators to features
    c_formula: Printed
    c_features: Printed
    vector_formula: Printed
    vector_features: Printed
    numpy_formula: Printed
    numpy_features: Printed
    own_stats: bool = False  # whether the kind's templates declare the struct of accumulators


def build_context(
    model: Model, name: str | None = None, objectives: int | None = None, training: bool | str = False
) -> dict[str, Any]:
    """`training` names the formula whose features are exported; True means the main one."""
    name = check_name(model.name if name is None else name)
    objectives = _check_objectives(model, objectives)
    kind = model.kind
    trained = training and kind.role(None if training is True else training).name
    formulas = {role.name: _formula(model, role.name, name, role.name == trained) for role in kind.roles}
    main = formulas[kind.role().name]
    operators = {each for f in formulas.values() for each in f.formula.operators | f.features.operators}
    context = {key: value for key, value in vars(kind.constants).items() if key.isupper()} | {
        "MARGIN": MARGIN,
        "MOST_DIVISIONS": MOST_DIVISIONS,
        "REFERENCE_SLACK": REFERENCE_SLACK,
        "AXIS_GAP": AXIS_GAP,
        "AXIS_POINTS_FROM": AXIS_POINTS_FROM,
        "name": name,
        "NAME": name.upper(),
        "kind": kind.name,
        "takes_reference": kind.takes_reference,
        "can_be_exact": kind.can_be_exact,
        "objectives": objectives,
        "training": trained,
        "formulas": formulas,
        "main": main,
        "feature_names": main.feature_names,
        "uses": main.uses,
        "operators": operators,
        "libm": [each for each in OPERATORS.values() if each.name in operators and not each.exact],
        "only": None,
        "only_sweeps": False,
        **banner.describe(model, objectives),
        "example": banner.example(objectives),
    }
    return context | resolve_name(kind.context)(context) if kind.context else context


def _formula(model: Model, name: str, prefix: str, training: bool) -> FormulaContext:
    source = model.formula(name)
    formula = lower_formula(source)
    features = lower_features(source.feature_set, source.feature_names if training else formula.inputs)
    accumulators = dict(source.feature_set.accumulators)
    in_c = {key: f"s->{key}" for key in accumulators}
    return FormulaContext(
        name=name,
        stem="" if name == model.kind.role().name else f"{name}_",
        training=training,
        feature_names=source.feature_names,
        position={feature: index for index, feature in enumerate(source.feature_names)},
        accumulators=accumulators,
        uses=tuple(accumulators) if training else features.inputs,
        formula=formula,
        features=features,
        c_formula=CPrinter(prefix).program(formula),
        c_features=CPrinter(prefix, in_c).program(features),
        vector_formula=VectorPrinter(prefix).program(formula),
        vector_features=VectorPrinter(prefix, in_c).program(features),
        numpy_formula=NumPyPrinter().program(formula),
        numpy_features=NumPyPrinter({key: f"s.{key}" for key in accumulators}).program(features),
    )


def _check_objectives(model: Model, objectives: int | None) -> int | None:
    if objectives is None:
        return model.objectives
    if objectives not in range(1, MAX_OBJECTIVES + 1):
        raise ValueError(f"objectives must be from 1 to {MAX_OBJECTIVES}, not {objectives}")
    if model.objectives not in (None, objectives):
        raise ValueError(f"the model {model.name} is for {model.objectives} objectives, not {objectives}")
    return int(objectives)
