"""The public calls of a build, among which `--only` chooses. The C header is the list of them."""

import re
from collections.abc import Collection

_ALWAYS = ("strerror", "workspace_size")
ALWAYS_IN_PYTHON = ("feature_names", "reference_point")
_OBJECTS = ("front", "selector")  # each is one choice, with all its functions
_PARTS = {"hypervolume_workspace_size": "hypervolume", "uncovered_volumes": "expected_improvement"}


def functions_by_call(header: str, prefix: str) -> dict[str | None, list[str]]:
    """The C functions of each call. Those that every build has are under None."""
    calls: dict[str | None, list[str]] = {}
    for name in re.findall(rf"^\w[\w *]*[ *]{prefix}_(\w+)\(", header, re.MULTILINE):
        first = name.partition("_")[0]
        call = None if name in _ALWAYS else first if first in _OBJECTS else _PARTS.get(name, name)
        calls.setdefault(call, []).append(f"{prefix}_{name}")
    return calls


def choose_calls(only: Collection[str], offered: Collection[str | None]) -> tuple[str, ...]:
    """The chosen calls, in the header's order."""
    calls, chosen = [call for call in offered if call], {call.lower().replace("-", "_") for call in only}
    if not chosen or not chosen <= set(calls):
        unknown = min(chosen - set(calls), default="")
        raise ValueError(f"this model has no call {unknown!r}; choose from {', '.join(calls)}")
    return tuple(call for call in calls if call in chosen)


def python_name(call: str) -> str:
    return call.capitalize() if call in _OBJECTS else call
