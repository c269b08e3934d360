"""Steady-state SMS-EMOA, and problems to try it on."""

from hvcompile.optimize.driver import sms_emoa
from hvcompile.optimize.loop import Run
from hvcompile.optimize.problems import Problem, get_problem
from hvcompile.optimize.results import Result, Snapshot, Solutions
from hvcompile.optimize.variation import Variation

__all__ = ["Problem", "Result", "Run", "Snapshot", "Solutions", "Variation", "get_problem", "sms_emoa"]
