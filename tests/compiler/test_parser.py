"""The expression language: what it reads, what it refuses, and that it runs nothing."""

import math
import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hvcompile.model import FUNCTIONS, OPERATORS, Call, ModelError, cost, evaluate, limits, parse, unparse

NAMES = ("a", "b", "mean_1", "q1_2")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1/2", 0.5),
        ("-a**2", -4),
        ("(-a)**2", 4),
        ("a**-1", 0.5),
        ("a**b**2", 512),
        ("a - b - 1", -2),
        ("12 / a / b", 2),
        ("+a", 2),
        ("--a", 2),
        ("1_0.5e-1 + .5 + 1.", 2.55),
        (" a\n*\tb ", 6),
        ("min(a, b) + max(a, b)", 5),
        ("cot(a) + sec(a) + csc(a)", 1 / math.tan(2) + 1 / math.cos(2) + 1 / math.sin(2)),
        ("log(exp(a))", 2),
        ("9**9**9**9", math.inf),
        ("1/0", math.inf),
        ("(-8)**(1/3)", math.nan),
        ("min(a, log(-1))", math.nan),
        ("max(log(-1), a)", math.nan),
    ],
)
def test_means_what_python_means_in_doubles(text, value):
    assert evaluate(parse(text, NAMES), {"a": 2.0, "b": 3.0}) == pytest.approx(value, nan_ok=True)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("maen_1", "unknown feature 'maen_1'; the nearest is 'mean_1'"),
        ("Q1_2", "the nearest is 'q1_2'"),
        ("sine(a)", "unknown function 'sine'; the nearest is 'sin'"),
        ("ln(a)", "the natural logarithm is 'log'"),
        ("a(b)", "unknown function 'a'"),
        ("sin", "sin is a function"),
        ("sin(a, b)", "sin takes 1 argument, not 2"),
        ("min(a)", "min takes 2 arguments, not 1"),
        ("sin(*a)", "not arithmetic"),
        ("sin(**a)", "not arithmetic"),
        ("a^2", "write a power as **"),
        ("a // b", "not arithmetic"),
        ("a.real", "not arithmetic"),
        ("a if b else 1", "not arithmetic"),
        ("1if a else b", "not a decimal number"),
        ("True", "not arithmetic"),
        ("None", "not arithmetic"),
        ("...", "not arithmetic"),
        ("a, b", "not arithmetic"),
        ("2j", "not a decimal number"),
        ("0x10", "not a decimal number"),
        ("2a", "not a decimal number"),
        ("1e999", "too large for a double"),
        ("9" * 400, "too large for a double"),
        ("a +", "cannot read"),
        ("(a", "cannot read"),
        ("a # b", "'#' is not allowed"),
        ("ａ", "is not allowed"),
        ("a\0", "is not allowed"),
        ("a" + " " * limits.MAX_EXPRESSION_LENGTH, "the limit is 5,000"),
        ("-" * 4000 + "a", "nested more than"),
        ("(" * 2000 + "a" + ")" * 2000, "nested more than"),
        ("a" + "+a" * 2400, "nested more than"),
        ("a" + "**a" * 1600, "nested more than"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_refusals_name_the_cause(text, message):
    with warnings.catch_warnings(record=True) as caught, pytest.raises(ModelError) as error:
        warnings.simplefilter("always")
        parse(text, NAMES)
    assert message in str(error.value)
    assert not caught


def test_the_depth_limit_is_where_it_is_said_to_be():
    def nested(depth):
        return "sin(" * depth + "a" + ")" * depth

    assert cost(parse(nested(limits.MAX_DEPTH), NAMES)) == limits.MAX_DEPTH * OPERATORS["sin"].cost
    with pytest.raises(ModelError, match="nested"):
        parse(nested(limits.MAX_DEPTH + 1), NAMES)


def test_input_is_never_executed(tmp_path, capsys):
    for text in (f"open({str(tmp_path / 'made')!r}, 'w')", "print(1)", "sin(print(1))", "exit()"):
        with pytest.raises(ModelError):
            parse(text, NAMES)
    assert not list(tmp_path.iterdir())
    assert capsys.readouterr().out == ""


@given(st.lists(st.sampled_from([*NAMES, *FUNCTIONS, *"+-*/(),. 019e_", "**", "if", "not "])).map("".join))
def test_any_text_is_read_or_refused_in_one_line(text):
    try:
        tree = parse(text, NAMES)
    except ModelError as error:
        assert str(error).isprintable()
    else:
        assert parse(unparse(tree), NAMES) == tree


def _calls(children):
    return st.sampled_from(list(OPERATORS.values())).flatmap(
        lambda operator: st.tuples(*[children] * operator.arity).map(lambda args: Call(operator.name, args))
    )


@given(st.recursive(st.sampled_from(NAMES) | st.floats(allow_nan=False, allow_infinity=False), _calls))
def test_unparse_keeps_every_bracket_and_digit_that_matters(tree):
    values = dict(zip(NAMES, (0.3, -1.7, 2.0, 1e-9), strict=True))
    assert repr(evaluate(parse(unparse(tree), NAMES), values)) == repr(evaluate(tree, values))
