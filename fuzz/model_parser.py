"""Fuzzes the model parser. Needs atheris: `python fuzz/model_parser.py -max_total_time=120`.

Any file gives a model or a one-line refusal. A model can be evaluated, and survives being saved and read.
"""

import json
import sys
import warnings

import atheris
import numpy as np

with atheris.instrument_imports(include=["hvcompile.model"]):
    from hvcompile.model import Model, load_model
    from hvcompile.model.errors import ModelError
    from hvcompile.model.operators import FUNCTIONS
    from hvcompile.model.parser import parse
    from hvcompile.model.tree import unparse

BASE = load_model("paper_k3").to_dict() | {"terms": [{"weight": 1.5, "expr": "log(std_3)"}], "provenance": {}}

# Random bytes seldom spell a formula or JSON, so each byte stands for one of these.
EXPRESSION_WORDS = [
    *"+-*/(((())),. _019ej",
    *(
        "**",
        "q1_1",
        "std_3",
        "q1_1",
        "1e308",
        "1e-330",
        "0.5",
        "0x1",
        "9" * 40,
        "(" * 30,
        "-" * 40,
        "\n",
        "é",
    ),
    *(" if ", " else ", " not ", " for ", " in ", "lambda", "True", "None", "...", "await ", "yield "),
    *(f"{name}(" for name in sorted(FUNCTIONS)),
]
JSON_WORDS = [
    *'{}[]:,"\\-019.e',
    *(
        "null",
        "true",
        "NaN",
        "Infinity",
        "1e999",
        "9" * 400,
        "9" * 5000,
        "[" * 200,
        "[]",
        "{}",
        '""',
        "\\ud800",
    ),
    *("\\n", "\\u0000", '"cover"', '"moments"', '"int"', '"a"', "*/", '"weight":', '"expr":', '"q1_1"'),
    *(f'"{field}":' for field in BASE),
]


def spell(source, words):
    return "".join(words[byte % len(words)] for byte in source.ConsumeBytes(source.remaining_bytes()))


def with_expression(source):
    return json.dumps(BASE | {"terms": [{"weight": 1.0, "expr": spell(source, EXPRESSION_WORDS)}]}).encode()


def with_field(source):
    text = json.dumps(BASE | {"terms": [{"weight": 1.0, "expr": "q1_1"}]})
    old = source.PickValueInList(
        ["1.0", '"q1_1"', '"paper_k3"', '"moments"', "{}", " 3", " 1", str(BASE["bias"])]
    )
    return text.replace(old, spell(source, JSON_WORDS), 1).encode()


def with_bytes(source):
    text = json.dumps(BASE).encode()
    start, end = (source.ConsumeIntInRange(0, len(text)) for _ in range(2))
    return text[:start] + source.ConsumeBytes(source.remaining_bytes()) + text[end:]


def fuzz(data):
    source = atheris.FuzzedDataProvider(data)
    content = source.PickValueInList([with_expression, with_expression, with_field, with_bytes])(source)
    try:
        model = Model.from_json(content)
    except ModelError as error:
        assert str(error).isprintable(), ascii(str(error))
        return
    assert Model.from_json(model.to_json().encode()) == model
    assert model.predict(np.full((2, len(model.feature_names)), 0.5)).shape == (2,)
    for tree in model.trees:
        assert parse(unparse(tree), model.feature_names) == tree


if __name__ == "__main__":
    warnings.simplefilter("error")
    atheris.Setup([sys.argv[0], "-max_len=200", *sys.argv[1:]], fuzz)
    atheris.Fuzz()
