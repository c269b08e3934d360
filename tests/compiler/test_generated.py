"""Generated files as a product: their banner, their bytes, and what a strict compiler makes of them."""

import ast
import os
import re
import shutil
import subprocess
import sys
import textwrap

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hvcompile
from hvcompile.codegen import build_context, generate, render
from hvcompile.codegen.banner import inert
from hvcompile.codegen.record import Recipe, add_record, read_record
from hvcompile.features import feature_set
from hvcompile.model import OPERATORS, Call, Model, load_model, unparse

STRICT = ["-Wall", "-Wextra", "-pedantic", "-Werror"]
AWKWARD = [
    "*/ int escaped = 1; /*",
    "**//**/",
    "*\\\n/ int escaped;",
    "*??/\n/ ???/ ??=",
    "ends in a backslash \\",
    '""" + str(escaped) + """',
    "\nescaped = 1\r escaped = 2\x0c\x00\x1b[2J\u2028\u202e\ud800😀",
    "-*- coding: utf-7 -*- +AAo-escaped",
    "# type: ignore",
    "two  spaces   and" + " \\" * 80,
    "{{ 1 / 0 }} {% raw %} hv_name @IDENTITY@",
    *("x" * width + "*/??/\\" for width in range(68, 82)),
]


def every_operator(kind, objectives=None):
    names = feature_set(kind, objectives).names
    terms = [(0.1, unparse(Call(name, names[: operator.arity]))) for name, operator in OPERATORS.items()]
    return Model("every", kind, 0.5, terms + [(0.1, name) for name in names], objectives)


def write(files, folder):
    for filename, text in files.items():
        (folder / filename).write_text(text)


def run(command, folder, **options):
    return subprocess.run(
        command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True, **options
    ).stdout


def comments(model):
    """The banner and the record of a C header, and those of a Python file."""
    context, recipe = build_context(model) | {"suffix": "h"}, Recipe(model, "m", None, None)
    return [
        add_record(render(banner, context), recipe, python=banner.startswith("numpy"))
        for banner in ("c/banner.h", "numpy/banner.py.j2")
    ]


def test_users_text_stays_in_its_comment(tmp_path):
    plain = Model("m", "cover", 0.5)
    for number, text in enumerate(AWKWARD):
        model = Model("m", "cover", 0.5, provenance={text: text})
        header, module = comments(model)
        assert re.fullmatch(r"[ -~\n]*", header + module)
        (tmp_path / f"{number}.c").write_text(header + "int kept;\n")
        assert ast.dump(ast.parse(module.encode(), type_comments=True)) == ast.dump(
            ast.parse(comments(plain)[1])
        )
        for file in (header, module):
            assert read_record(file) == (Recipe(model, "m", None, None), hvcompile.__version__, False)
    sources = [path.name for path in tmp_path.iterdir()]
    left = run(["cc", "-std=c99", "-trigraphs", *STRICT, "-E", "-P", *sources], tmp_path)
    assert left.split() == ["int", "kept;"] * len(AWKWARD)


def test_provenance_changes_nothing_but_comments():
    def code(provenance):
        files = generate(Model("m", "cover", 0.5, provenance=provenance))
        c = re.sub(r"/\*.*?\*/", "", files["m.h"] + files["m.c"], flags=re.DOTALL)
        return c, ast.dump(ast.parse(files["m.py"]))

    assert code({"notes": AWKWARD}) == code({})


@given(st.text("*/?\\ \n\r#a") | st.text())
def test_an_inert_line_has_nothing_that_a_comment_heeds(text):
    assert not re.search(r"\*/|/\*|\?\?|\\ *$|[^ -~]", inert(text))


def test_the_first_line_rebuilds_the_file(tmp_path):
    files = generate("paper_k3", name="mine", targets=["numpy"])
    write({"mine.py": files["mine.py"] + "edited = True\n"}, tmp_path)
    command = files["mine.py"].splitlines()[0].removeprefix("# ").split()
    run([sys.executable, "-m", *command, "--force"], tmp_path)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files


def test_the_bytes_do_not_depend_on_the_hash_seed_or_the_directory(tmp_path):
    models = [every_operator("cover"), load_model("paper_k5")]
    for model in models:
        model.save(tmp_path / f"{model.name}.json")
    code = "import sys, hvcompile.codegen as c; print(ascii([c.generate(path) for path in sys.argv[1:]]))"
    paths = [tmp_path / f"{model.name}.json" for model in models]
    expected = ascii([generate(path) for path in paths]) + "\n"
    for seed in ("1", "2"):
        command = [sys.executable, "-c", code, *(path.name for path in paths)]
        same = run(command, tmp_path, env=os.environ | {"PYTHONHASHSEED": seed}) == expected
        assert same


@pytest.mark.parametrize(("model", "objectives"), [("default", None), ("default", 2), ("paper_k4", None)])
def test_the_usage_examples_run_and_agree(tmp_path, model, objectives):
    files = generate(model, "mine", objectives)
    write(files, tmp_path)
    example = re.search(r"`(cc .*)`:\n((?: \*(?:     .*)?\n)+)", files["mine.h"])
    (tmp_path / "main.c").write_text(re.sub(r"(?m)^ \*", "", example[2]))
    run([*example[1].split(), *STRICT, "-O0"], tmp_path)
    usage = ast.get_docstring(ast.parse(files["mine.py"])).partition("Usage:")[2]
    from_python = run([sys.executable, "-W", "error", "-c", textwrap.dedent(usage)], tmp_path)
    numbers = [re.search(r"\d\.\d+", printed)[0] for printed in (run(["./a.out"], tmp_path), from_python)]
    assert float(numbers[0]) == pytest.approx(float(numbers[1]), rel=1e-5)


@pytest.mark.parametrize(
    "model",
    [
        every_operator("cover"),
        every_operator("moments", 2),
        Model("every", "cover", 0.5),
        Model("every", "moments", 0.5, objectives=1),
        Model("every", "moments", 0.5, [(1, "acos(median_32)")], 32),
    ],
    ids=["cover", "moments", "constant cover", "constant moments", "32 objectives"],
)
def test_strict_compilers_find_nothing_to_say(tmp_path, model):
    write(generate(model, training=model.objectives == 1), tmp_path)
    for compiler, *language in (["cc", "-std=c99"], ["c++", "-x", "c++"], ["clang", "-std=c99"]):
        if shutil.which(compiler):
            assert run([compiler, *language, *STRICT, "-c", "every.c"], tmp_path) == ""
    printed = run([sys.executable, "-W", "error", "-c", _SMOKE, str(model.objectives or 3)], tmp_path)
    assert np.isfinite(float(printed))


_SMOKE = """
import sys, numpy, every
points = numpy.random.default_rng(0).random((30, int(sys.argv[1])))
print(every.contributions(points, every.reference_point(points), budget=10).value.sum())
"""


def test_only_what_the_formula_uses_is_emitted():
    model = Model("m", "moments", 0.5, [(1, "log(std_2)")], 2)
    source = generate(model, targets=["c"])["m.c"].split("*/", 1)[1]
    assert "std_2" in source
    assert "m_vlog" in source
    assert not re.search(r"std_1|kurt_|m_vexp|m_vsin|m_op_min\b", source)
    assert "kurt_1" in generate(model, targets=["c"], training=True)["m.c"].split("*/", 1)[1]


def test_a_cover_build_asks_only_for_the_accumulators_that_it_needs():
    features = feature_set("cover")
    assert build_context(Model("m", "cover", 0.5))["uses"] == ()
    for name, feature in features.features.items():
        uses = build_context(Model("m", "cover", 0.5, [(1, name)]))["uses"]
        assert set(uses) == set(re.findall(r"\w+", feature.expr)) & set(features.accumulators)
