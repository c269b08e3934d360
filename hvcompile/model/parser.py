"""Reads an `expr`. Python's parser makes the syntax tree, and nothing is ever executed."""

import ast
import math
import re
from collections.abc import Collection

from hvcompile.model.errors import ModelError, quote, suggest
from hvcompile.model.limits import MAX_DEPTH, MAX_EXPRESSION_LENGTH
from hvcompile.model.operators import FUNCTIONS, OPERATORS
from hvcompile.model.tree import Call, Tree

_BINARY = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "div", ast.Pow: "pow"}
_FOREIGN = re.compile(r"[^A-Za-z0-9_+\-*/(),. ]")
# A number, and any letters that touch it. Python only warns about some of those, as in `1if x else 2`.
_NUMBER = re.compile(r"(?<!\w)(?:\d[\d_]*\.?[\d_]*|\.\d[\d_]*)(?:[eE][-+]?\d+)?(\w*)")
_TOO_DEEP = f"is nested more than {MAX_DEPTH} deep"


def parse(text: str, names: Collection[str]) -> Tree:
    """The tree of `text`, which is arithmetic over `names` and the operator table's functions."""
    if len(text) > MAX_EXPRESSION_LENGTH:
        raise ModelError(f"has {len(text):,} characters, and the limit is {MAX_EXPRESSION_LENGTH:,}")
    text = " ".join(text.split())
    if not text:
        raise ModelError("is empty")
    if foreign := _FOREIGN.search(text):
        hint = "; write a power as **" if foreign[0] == "^" else ""
        raise ModelError(f"the character {quote(foreign[0])} is not allowed{hint}")
    for number in _NUMBER.finditer(text):
        if number[1]:
            raise ModelError(f"{quote(number[0])} is not a decimal number")
    try:
        body = ast.parse(text, mode="eval").body
    except SyntaxError as error:
        if "too many nested" in error.msg:
            raise ModelError(_TOO_DEEP) from None
        raise ModelError(f"cannot read {quote(text)}: {error.msg}") from None
    except (RecursionError, MemoryError):
        raise ModelError(_TOO_DEEP) from None
    return _convert(body, text, names, 0)


def _convert(node: ast.expr, text: str, names: Collection[str], depth: int) -> Tree:
    if depth > MAX_DEPTH:
        raise ModelError(_TOO_DEEP)

    def inner(*nodes: ast.expr) -> tuple[Tree, ...]:
        return tuple(_convert(child, text, names, depth + 1) for child in nodes)

    source = text[node.col_offset : node.end_col_offset]
    match node:
        case ast.Constant(value=int() | float() as value) if not isinstance(value, bool):
            if math.isinf(float(source)):
                raise ModelError(f"the number {quote(source)} is too large for a double")
            return float(source)
        case ast.Name(id=name) if name in names:
            return name
        case ast.Name(id=name) if name in FUNCTIONS:
            raise ModelError(f"{name} is a function, and needs its arguments in brackets")
        case ast.Name(id=name):
            raise ModelError(f"unknown feature {quote(name)}{suggest(name, names)}")
        case ast.UnaryOp(op=ast.UAdd(), operand=operand):
            return inner(operand)[0]
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            args = inner(operand)
            return -args[0] if isinstance(args[0], float) else Call("neg", args)
        case ast.BinOp(left=left, op=op, right=right) if type(op) in _BINARY:
            return Call(_BINARY[type(op)], inner(left, right))
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
            _check_call(name, len(arguments))
            return Call(name, inner(*arguments))
    raise ModelError(f"{quote(source)} is not arithmetic over features")


def _check_call(name: str, count: int) -> None:
    if name not in FUNCTIONS:
        hints = {"ln": "; the natural logarithm is 'log'", "pow": "; write a power as **"}
        raise ModelError(f"unknown function {quote(name)}{hints.get(name) or suggest(name, FUNCTIONS)}")
    arity = OPERATORS[name].arity
    if count != arity:
        raise ModelError(f"{name} takes {arity} argument{'s' * (arity > 1)}, not {count}")
