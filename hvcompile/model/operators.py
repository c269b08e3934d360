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
    exact: bool = True  # whether every machine rounds it alike; a function of libm does not
    reciprocal_of: str | None = None  # it is compiled as one over this operator
    latex: str | None = None  # a function's command, if not a backslash and its name
    sympy: str | None = None  # its name there, if not the same


def _power(x: Any, y: Any) -> Any:
    # pow and sqrt differ at -inf and -0, and NumPy's versions differ on which a constant 0.5 means.
    return np.sqrt(x) if np.ndim(y) == 0 and y == 0.5 else np.power(x, y)


def _libm(name: str, function: np.ufunc, cost: int, **more: Any) -> Operator:
    """A function that C's math.h has under this name."""
    return Operator(name, function.nin, function, name, f"np.{function.__name__}", cost, exact=False, **more)


def _reciprocal(name: str, other: str, function: np.ufunc, cost: int) -> Operator:
    spellings = f"1.0 / {other}", f"1.0 / np.{function.__name__}"
    return Operator(name, 1, lambda x: 1.0 / function(x), *spellings, cost, exact=False, reciprocal_of=other)


OPERATORS = {
    operator.name: operator
    for operator in (
        Operator("add", 2, np.add, "+", "+", 1, "+", SUM, commutes=True),
        Operator("sub", 2, np.subtract, "-", "-", 1, "-", SUM),
        Operator("mul", 2, np.multiply, "*", "*", 1, "*", PRODUCT, commutes=True),
        Operator("div", 2, np.divide, "/", "/", 4, "/", PRODUCT),
        Operator("neg", 1, np.negative, "-", "-", 1, "-", SIGN),
        Operator("pow", 2, _power, "pow", "np.power", 45, "**", POWER, exact=False, sympy="Pow"),
        Operator("sqrt", 1, np.sqrt, "sqrt", "np.sqrt", 6),
        Operator("abs", 1, np.abs, "fabs", "np.abs", 1),
        _libm("sin", np.sin, 25),
        _libm("cos", np.cos, 25),
        _libm("tan", np.tan, 30),
        _reciprocal("cot", "tan", np.tan, 34),
        _reciprocal("sec", "cos", np.cos, 29),
        _reciprocal("csc", "sin", np.sin, 29),
        _libm("asin", np.arcsin, 25, latex=r"\arcsin"),
        _libm("acos", np.arccos, 25, latex=r"\arccos"),
        _libm("exp", np.exp, 18),
        _libm("log", np.log, 18, latex=r"\ln"),
        Operator("min", 2, np.minimum, "hv_op_min", "np.minimum", 2, commutes=True),
        Operator("max", 2, np.maximum, "hv_op_max", "np.maximum", 2, commutes=True),
    )
}

# Those written as name(...).
FUNCTIONS = tuple(name for name, operator in OPERATORS.items() if operator.symbol is None)
