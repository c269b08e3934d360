"""Models that split a box into cells. Results are exact, or lie within rigorous bounds."""

from hvcompile.kinds.base import FeatureSet, Kind, Role
from hvcompile.kinds.cover import constants, features

COVERED = Role(
    "covered",
    symbol="t",
    meaning="Where splitting stops, a cell's covered volume is taken as low + t * (high - low), with:",
    features=lambda objectives: FeatureSet(features.ACCUMULATORS, features.FEATURES, features.COSTS),
    training="hvcompile.kinds.cover.training:COVERED",
)

KIND = Kind(
    "cover",
    roles=(COVERED,),
    constants=constants,
    takes_reference=True,
    can_be_exact=True,
    fixed_objectives=False,
    bundled="default",
)
