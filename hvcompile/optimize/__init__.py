"""Steady-state SMS-EMOA, and problems to try it on."""

from hvcompile.optimize.driver import sms_emoa
from hvcompile.optimize.optimizer import Optimizer
from hvcompile.optimize.problems import Problem, get_problem
from hvcompile.optimize.results import Result, Snapshot, Solutions
from hvcompile.optimize.run import Run
from hvcompile.optimize.variation import Variation

__all__ = [
    "Optimizer",
    "Problem",
    "Result",
    "Run",
    "Snapshot",
    "Solutions",
    "Variation",
    "get_problem",
    "sms_emoa",
]
