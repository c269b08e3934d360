"""Models that split a box into cells. Results are exact, or lie within rigorous bounds."""

from hvcompile.kinds.base import FeatureSet, Kind, Role
from hvcompile.kinds.cover import constants, features, split_features
from hvcompile.kinds.cover.uncovered_features import UNCOVERED_FEATURES

COVERED = Role(
    "covered",
    symbol="t",
    meaning="Where splitting stops, a cell's covered volume is taken as low + t * (high - low), with:",
    features=lambda objectives: FeatureSet(features.ACCUMULATORS, features.FEATURES, features.COSTS),
    training="hvcompile.kinds.cover.training:COVERED",
)

UNCOVERED = Role(
    "uncovered",
    symbol="u",
    meaning="Where a sampled pass stops, the cell's uncovered share is taken as exp(u), with:",
    features=lambda objectives: UNCOVERED_FEATURES,
    # A least-squares fit to the default model's dataset.
    default="log_missed * (0.875 + 0.047 * log_points)"
    " + typical * (82 * typical - 14.3 * log_rest - 4.75 * pairs)",
    training="hvcompile.kinds.cover.uncovered_training:UNCOVERED",
)

_SPLIT_FEATURES = FeatureSet(split_features.ACCUMULATORS, split_features.FEATURES, split_features.COSTS)

PIVOT = Role(
    "pivot",
    symbol="cost",
    meaning="An exact search splits a cell at the point whose costs on the axes have the least sum, with:",
    features=lambda objectives: _SPLIT_FEATURES,
    default="-volume",
    training="hvcompile.kinds.cover.split_training:PIVOT",
)

AXIS_ORDER = Role(
    "axis_order",
    symbol="key",
    meaning="It takes that point's axes in rising order of:",
    features=lambda objectives: _SPLIT_FEATURES,
    default="passing",
    training="hvcompile.kinds.cover.split_training:AXIS_ORDER",
)

KIND = Kind(
    "cover",
    roles=(COVERED, UNCOVERED, PIVOT, AXIS_ORDER),
    constants=constants,
    takes_reference=True,
    can_be_exact=True,
    fixed_objectives=False,
    context="hvcompile.kinds.cover.context:cover_context",
    bundled="default",
)
