"""What a search is told to do."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from numbers import Integral, Real
from typing import Any

from hvcompile.model import OPERATORS
from hvcompile.search.dataset import Dataset

# fmt: off
PAPER_FUNCTIONS = (
    "add", "sub", "mul", "div", "sqrt", "abs", "sin", "cos", "tan", "cot", "sec", "csc", "asin", "acos",
    "pow", "exp", "log",
)
# fmt: on
# The default of a screened search. These are finite on any front, and stray less on unfamiliar ones.
SCREENED_FUNCTIONS = ("add", "sub", "mul", "abs", "min", "max")

_WHOLE = {
    "population": (2, 100_000),
    "generations": (0, 1_000_000),
    "tournament": (1, 100_000),
    "genes": (1, 50),
    "depth": (1, 10),
    "searches": (1, 1_000),
}
_REAL = {"crossover": (0, 1), "elite": (0, 1), "constants": (0, 1e6)}


@dataclass(frozen=True)
class Settings:
    """The defaults are Table 5 of Sandoval et al. (2022)."""

    population: int = 250
    generations: int = 250
    crossover: float = 0.95  # the other children are mutants
    tournament: int = 20
    genes: int = 10
    elite: float = 0.05
    depth: int = 7  # a lone feature has depth 1
    constants: float = 10.0  # new ones are uniform between this and its negative
    functions: tuple[str, ...] = PAPER_FUNCTIONS
    features: tuple[str, ...] = ()  # all
    symmetric: bool = False
    anchored: bool = False
    screen: bool = False
    searches: int = 1

    @property
    def elites(self) -> int:
        return round(self.elite * self.population)


def make_settings(dataset: Dataset, options: dict[str, Any]) -> Settings:
    """The defaults for this data's formula, with the options that are not None."""
    known = [field.name for field in fields(Settings)]
    given = {key: value for key, value in options.items() if value is not None}
    for key, value in given.items():
        if key not in known:
            raise TypeError(f"unknown setting {key!r}; the settings are {', '.join(known)}")
        if key in _WHOLE or key in _REAL:
            (low, high), whole = (_WHOLE | _REAL)[key], key in _WHOLE
            if not isinstance(value, Integral if whole else Real) or not low <= float(value) <= high:
                noun = "a whole number" if whole else "a number"
                raise ValueError(f"{key} must be {noun} from {low} to {high:,.0f}, not {value!r}")
            given[key] = int(float(value)) if whole else float(value)
    settings = replace(dataset.task.settings, **given)
    if settings.screen and "functions" not in given:
        settings = replace(settings, functions=SCREENED_FUNCTIONS)
    usable = dataset.names or dataset.feature_set.names
    settings = replace(
        settings,
        functions=_choose("function", settings.functions, tuple(OPERATORS)),
        features=_choose("feature", given.get("features", settings.features or usable), usable),
        symmetric=bool(settings.symmetric),
        anchored=bool(settings.anchored),
        screen=bool(settings.screen),
    )
    if settings.elites >= settings.population:
        raise ValueError(f"an elite of {settings.elite} leaves no room for children")
    for switch in ("symmetric", "anchored", "screen"):
        if getattr(settings, switch) and switch not in dataset.task.switches:
            raise ValueError(
                f"{switch} does not apply to a {dataset.kind} model's {dataset.role.name} formula"
            )
    return settings


def _choose(noun: str, chosen: str | Sequence[str], known: tuple[str, ...]) -> tuple[str, ...]:
    names = chosen.replace(",", " ").split() if isinstance(chosen, str) else list(chosen)
    for name in names or [""]:
        if name not in known:
            raise ValueError(f"unknown {noun} {name!r}; choose from {', '.join(known)}")
    return tuple(name for name in known if name in names)
