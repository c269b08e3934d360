"""The one table of operators, shared by the parser, the evaluator, the printers and the search.

None is protected: outside its domain an operator gives NaN or an infinity, as IEEE 754 has it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

# Precedence, as in Python.
SUM, PRODUCT, SIGN, POWER, ATOM = range(5)


@dataclass(frozen=True)
class Operator:
    name: str
    arity: int
    function: Callable[..., Any]  # on NumPy arrays or scalars; call it under np.errstate(all="ignore")
    c: str  # the C symbol or function; `hv_` stands for the model's prefix
    numpy: str  # the same in a generated module
    cost: int  # rough time in C, counted in additions
    symbol: str | None = None  # its spelling in an `expr`, unless that is name(...)
    precedence: int = ATOM
    commutes: bool = False


def _cot(x: Any) -> Any:
    return 1.0 / np.tan(x)


def _sec(x: Any) -> Any:
    return 1.0 / np.cos(x)


def _csc(x: Any) -> Any:
    return 1.0 / np.sin(x)


def _power(x: Any, y: Any) -> Any:
    # pow and sqrt differ at -inf and -0, and NumPy's versions differ on which a constant 0.5 means.
    return np.sqrt(x) if np.ndim(y) == 0 and y == 0.5 else np.power(x, y)


OPERATORS = {
    operator.name: operator
    for operator in (
        Operator("add", 2, np.add, "+", "+", 1, "+", SUM, commutes=True),
        Operator("sub", 2, np.subtract, "-", "-", 1, "-", SUM),
        Operator("mul", 2, np.multiply, "*", "*", 1, "*", PRODUCT, commutes=True),
        Operator("div", 2, np.divide, "/", "/", 4, "/", PRODUCT),
        Operator("neg", 1, np.negative, "-", "-", 1, "-", SIGN),
        Operator("pow", 2, _power, "pow", "np.power", 45, "**", POWER),
        Operator("sqrt", 1, np.sqrt, "sqrt", "np.sqrt", 6),
        Operator("abs", 1, np.abs, "fabs", "np.abs", 1),
        Operator("sin", 1, np.sin, "sin", "np.sin", 25),
        Operator("cos", 1, np.cos, "cos", "np.cos", 25),
        Operator("tan", 1, np.tan, "tan", "np.tan", 30),
        Operator("cot", 1, _cot, "1.0 / tan", "1.0 / np.tan", 34),
        Operator("sec", 1, _sec, "1.0 / cos", "1.0 / np.cos", 29),
        Operator("csc", 1, _csc, "1.0 / sin", "1.0 / np.sin", 29),
        Operator("asin", 1, np.arcsin, "asin", "np.arcsin", 25),
        Operator("acos", 1, np.arccos, "acos", "np.arccos", 25),
        Operator("exp", 1, np.exp, "exp", "np.exp", 18),
        Operator("log", 1, np.log, "log", "np.log", 18),
        Operator("min", 2, np.minimum, "hv_op_min", "np.minimum", 2, commutes=True),
        Operator("max", 2, np.maximum, "hv_op_max", "np.maximum", 2, commutes=True),
    )
}

# Those written as name(...).
FUNCTIONS = tuple(name for name, operator in OPERATORS.items() if operator.symbol is None)
