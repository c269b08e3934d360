"""The record of a kind of model, and its parts."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from hvcompile.search.task import Task


class Feature(NamedTuple):
    """A formula over the extractor's accumulators, in the language of a model's `expr`.

    It is kept as text so that a model can be read without sympy, which only the compiler needs.
    """

    expr: str
    meaning: str


@dataclass(frozen=True)
class FeatureSet:
    """The accumulators that an extractor fills (name to meaning), and the features made from them."""

    accumulators: Mapping[str, str]
    features: Mapping[str, Feature]
    # In additions, for the accumulators that a kernel fills only for a formula that needs them.
    costs: Mapping[str, int] = field(default_factory=dict)

    @property
    def names(self) -> tuple[str, ...]:
        """The features in the order of a row of data."""
        return tuple(self.features)


@dataclass(frozen=True)
class Role:
    """One of a kind's formulas: what it decides, and from which features."""

    name: str
    symbol: str  # the left side of its equation
    meaning: str  # the line that leads up to that equation
    features: Callable[[int | None], FeatureSet]  # for a model's number of objectives
    default: str | None = None  # the `expr` for a model that leaves it out; the main formula has none
    latex: str | None = None  # the symbol in LaTeX, if it is not simply the same
    training: str | None = None  # its `Task`, as "module:attribute"

    @property
    def task(self) -> "Task":
        from pkgutil import resolve_name

        if self.training is None:
            raise ValueError(f"the formula {self.name} cannot be trained")
        return resolve_name(self.training)


@dataclass(frozen=True)
class Kind:
    """A way to extract features from points, and to turn formulas over them into results.

    Its templates are in templates/c/NAME/ and templates/numpy/NAME/. Code that loading a model does not need
    is named as "module:attribute", and imported on first use.
    """

    name: str
    roles: tuple[Role, ...]  # the main formula first
    constants: ModuleType  # its upper-case names reach the templates of both targets
    takes_reference: bool  # whether it measures against the caller's reference, or only against its own
    can_be_exact: bool  # whether enough budget gives the exact result
    fixed_objectives: bool  # whether a model serves only one number of objectives
    bundled: str | None = None  # the model that gives the other formulas while one is trained
    # For a kind that is never exact: a `Truth` that holds it to its own rule, with `promise` and `evictable`.
    oracle: str | None = None
    context: str | None = None  # a function from the templates' context to more entries for it

    def role(self, name: str | None = None) -> Role:
        """The formula so called, or the main one."""
        for role in self.roles:
            if name in (None, role.name):
                return role
        names = ", ".join(role.name for role in self.roles)
        raise ValueError(f"a {self.name} model has no formula {name!r}; it has {names}")
