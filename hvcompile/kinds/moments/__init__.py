"""The models of Sandoval et al. (2022): the hypervolume as a formula over each objective's statistics."""

from hvcompile.face.engine import MARGIN
from hvcompile.kinds.base import Kind, Role
from hvcompile.kinds.moments import constants, features

_CORNER = 1 + MARGIN

HYPERVOLUME = Role(
    "hypervolume",
    symbol="hypervolume",
    meaning=f"On points scaled to [0, 1], against the reference ({_CORNER}, ..., {_CORNER}):",
    features=features.describe,
    latex=r"\mathrm{HV}",
    training="hvcompile.kinds.moments.training:HYPERVOLUME",
)

KIND = Kind(
    "moments",
    roles=(HYPERVOLUME,),
    constants=constants,
    takes_reference=False,
    can_be_exact=False,
    fixed_objectives=True,
    oracle="hvcompile.kinds.moments.verification:Recomputed",
    context="hvcompile.kinds.moments.context:moments_context",
)
