"""Hypervolume, contributions and SMS-EMOA selection, on kernels compiled from a model."""

import importlib
from typing import TYPE_CHECKING, Any

from hvcompile.face.calls import contributions, hypervolume, least_contributor, reference_point, select
from hvcompile.face.expected import expected_improvement
from hvcompile.face.front import Front
from hvcompile.face.improvement import hypervolume_history, improvement
from hvcompile.face.results import Choice, Estimate, Members, Selection
from hvcompile.face.selector import Selector
from hvcompile.model import Model, load_model
from hvcompile.runtime import CompileError, FallbackWarning, Kernel, load

if TYPE_CHECKING:
    from hvcompile.optimize import Optimizer, sms_emoa
    from hvcompile.search import train

__version__ = "0.2.0"

__all__ = [
    "Choice",
    "CompileError",
    "Estimate",
    "FallbackWarning",
    "Front",
    "Kernel",
    "Members",
    "Model",
    "Optimizer",
    "Selection",
    "Selector",
    "contributions",
    "expected_improvement",
    "hypervolume",
    "hypervolume_history",
    "improvement",
    "least_contributor",
    "load",
    "load_model",
    "reference_point",
    "select",
    "sms_emoa",
    "train",
]

_LAZY = {"Optimizer": "hvcompile.optimize", "sms_emoa": "hvcompile.optimize", "train": "hvcompile.search"}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'hvcompile' has no attribute {name!r}")
    return getattr(importlib.import_module(_LAZY[name]), name)


def __dir__() -> list[str]:
    return [*globals(), *_LAZY]
