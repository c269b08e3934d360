"""Random formulas over every operator, in each printer, against the unsimplified tree."""

import ctypes
import platform
import subprocess

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from hvcompile.codegen import build_context, render
from hvcompile.codegen.lower import lower_formula
from hvcompile.codegen.printers import CPrinter, VectorPrinter
from hvcompile.model import FUNCTIONS, OPERATORS, Call, Model, limits, unparse
from hvcompile.model.reduce import reduce
from hvcompile.model.tree import evaluate, walk

NAMES = Model("m", "moments", 0, objectives=1).feature_names
ROUNDED_BY_LIBM = {"pow", "sin", "cos", "tan", "cot", "sec", "csc", "asin", "acos", "exp", "log"}
EDGES = [
    0.0,
    -0.0,
    1.0,
    -1.0,
    0.5,
    -0.5,
    2.0,
    np.pi,
    np.pi / 2,
    1e-310,
    1e-20,
    1e6,
    1e22,
    705.0,
    -740.0,
    1e305,
]
EDGES += [np.inf, -np.inf, np.nan]

# Each of these is defined in other places than sympy's automatic form of it, or is printed wrongly by sympy.
TRAPS = [
    [(1, "mean_1 / mean_1")],
    [(1, "exp(log(mean_1))")],
    [(1, "sqrt(mean_1)**2")],
    [(1, "log(mean_1) - log(mean_1)")],
    [(1, "log(mean_1)"), (-1, "log(mean_1)")],
    [(2, "exp(mean_1)"), (-1, "exp(mean_1)")],
    [(2, "mean_1 * std_1"), (3, "std_1 * mean_1"), (-1, "-(mean_1 * std_1)")],
    [(0, "sqrt(mean_1)")],
    [(1, "0 * asin(mean_1)")],
    [(1, "1 / (mean_1 + std_1 - mean_1 - std_1)")],
    [(1, "1 / (0 - mean_1)")],
    [(1, "1 / (mean_1 * -0.0)")],
    [(1, "mean_1**0.5"), (1, "(std_1**2)**(1/2)")],
    [(1, "mean_1**0")],
    [(1, "mean_1**-1 + std_1**1 + q1_1**7")],
    [(1, "((mean_1**16)**16)**0.01")],
    [(1, "mean_1 / 4 / 3 * 1 / -1")],
    [(1, "abs(-abs(--mean_1))")],
    [(1, "mean_1 - -2 - (std_1 - q1_1)")],
    [(1, "sqrt(2) * 1/2 + 1e300 * mean_1")],
    [(1, "min(mean_1, 1/0) + max(-1/0, std_1)")],
    [(1, "min(mean_1, log(-1))")],
    [(1, "(-2)**3 + sin(1e22) + acos(-1) + 2**0.5")],
    [(1, "1/0")],
    [(1e308, "mean_1 / 1e10"), (1e308, "mean_1 / 1e10")],
    [],
]


def model_of(terms, bias=0.0):
    return Model("m", "moments", bias, terms, 1)


def single(name):
    return model_of([(1, unparse(Call(name, NAMES[: OPERATORS[name].arity])))])


def _calls(children):
    return st.sampled_from(list(OPERATORS.values())).flatmap(
        lambda operator: st.tuples(*[children] * operator.arity).map(lambda args: Call(operator.name, args))
    )


numbers = st.sampled_from([0.0, 1.0, -1.0, 0.5, 2.0, 3.0, 0.25]) | st.floats(-10, 10)
leaves = st.sampled_from(NAMES[:2]) | st.sampled_from(NAMES) | numbers
trees = _calls(st.recursive(leaves, _calls, max_leaves=6))
models = st.builds(
    model_of, st.lists(st.tuples(numbers, trees.map(unparse)), min_size=1, max_size=3), numbers
)


@pytest.fixture(scope="module")
def rows():
    """Ordinary values, wide ones, and every pair of edge cases in the first two features."""
    random = np.random.default_rng(0)
    wide = random.choice([-1, 1], (207, 7)) * 10 ** random.uniform(-8, 6, (207, 7))
    edges = random.choice(EDGES, (len(EDGES) ** 2, 7))
    edges[:, :2] = [(a, b) for a in EDGES for b in EDGES]
    return np.concatenate([random.uniform(0, 1, (400, 7)), random.uniform(-8, 8, (400, 7)), wide, edges])


@pytest.fixture(scope="module")
def batch():
    """One compile serves them all, so the formulas are drawn first."""
    drawn = []

    @settings(max_examples=120, phases=[Phase.generate])
    @given(models)
    def draw(model):
        drawn.append(model)

    draw()
    used = {node.operator for m in drawn for tree in m.trees for node in walk(tree) if isinstance(node, Call)}
    assert used == set(OPERATORS)
    return [*map(single, OPERATORS), *map(model_of, TRAPS), *drawn]


def shaken(model, rows, random):
    """The terms, with each result of libm moved by a few units in the last place."""
    columns = dict(zip(NAMES, rows.T, strict=True))

    def visit(node):
        if not isinstance(node, Call):
            return columns[node] if isinstance(node, str) else np.float64(node)
        value = OPERATORS[node.operator].function(*map(visit, node.args))
        if node.operator in ROUNDED_BY_LIBM:
            value = value * (1 + 1e-15 * random.uniform(-1, 1, np.shape(value)))
        return value

    terms = [term.weight * visit(tree) for term, tree in zip(model.terms, model.trees, strict=True)]
    return np.array([np.broadcast_to(term, len(rows)) for term in (model.bias, *terms)])


def assert_agrees(model, rows, found):
    """Allows only what libm's last digits can explain. Returns the share of rows that were held tightly."""
    expected = model.predict(rows)
    random = np.random.default_rng(0)
    with np.errstate(all="ignore"):
        terms = np.array([shaken(model, rows, random) for _ in range(12)])
        totals, size = terms.sum(axis=1), np.abs(terms[0]).sum(axis=0)
        same = (totals == expected) | (np.isnan(totals) & np.isnan(expected))
        spread = np.where(same, 0, np.abs(totals - expected)).max(axis=0)
        size = np.where(np.isfinite(expected), size, 0)
        steady = spread <= 1e-6 * size
        close = np.abs(found - expected) <= 30 * spread + 2e-15 * size + 1e-305
    wrong = steady & ~(close | (found == expected) | (np.isnan(found) & np.isnan(expected)))
    assert found.shape == expected.shape
    assert not wrong.any(), (model.terms, rows[wrong][0], found[wrong][0], expected[wrong][0])
    return steady.mean()


def numpy_predict(model, rows):
    namespace = {"np": np, "Any": object}
    exec(render("numpy/formula.py.j2", build_context(model)), namespace)
    with np.errstate(all="ignore"):
        return namespace["_predict"](rows)


def test_numpy(batch, rows):
    assert np.mean([assert_agrees(model, rows, numpy_predict(model, rows)) for model in batch]) > 0.9


def compile_batch(models, vectors, flags, folder):
    """A function for each formula, after the helpers of a model that uses every operator."""
    everything = model_of([term for name in OPERATORS for term in single(name).terms])
    context = build_context(everything)
    parts = ["base.c", "formula.c"] + ["simd.c", "formula/lanes.c", "formula/functions.c"] * vectors
    lines = [render(f"c/{part}", context) for part in parts]
    printer = VectorPrinter("m") if vectors else CPrinter("m")
    step, load, store = (
        ("M_LANES", "m_vload", "m_vstore(out + i, y)") if vectors else ("1", "*", "out[i] = y")
    )
    for number, model in enumerate(models):
        printed = printer.program(lower_formula(model.formula()))
        lines += [
            f"void run{number}(const double *f, size_t n, double *out) {{",
            f"(void)f; for (size_t i = 0; i < n; i += {step}) {{",
            *(
                f"const {printer.type} {name} = {load}(f + {NAMES.index(name)} * n + i);"
                for name in printed.inputs
            ),
            *printed.statements,
            f"{store}; }} }}",
        ]
    (folder / "m.h").write_text(render("c/header.h", context))
    (folder / "m.c").write_text("\n".join(lines) + "\n")
    command = [
        "cc",
        "-std=c99",
        "-O1",
        "-Wall",
        "-Wextra",
        "-pedantic",
        "-Werror",
        *flags,
        "-shared",
        "-fPIC",
    ]
    subprocess.run([*command, "m.c", "-o", "m.so", "-lm"], cwd=folder, check=True)
    library = ctypes.CDLL(str(folder / "m.so"))

    def run(number, rows):
        assert len(rows) % 8 == 0
        columns, out = np.ascontiguousarray(rows.T), np.empty(len(rows))
        library[f"run{number}"](columns.ctypes, ctypes.c_size_t(len(rows)), out.ctypes)
        return out

    return run


X86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="these flags are for x86")


@pytest.mark.parametrize(
    ("vectors", "flags"),
    [
        pytest.param(False, [], id="doubles"),
        pytest.param(True, ["-DM_SCALAR"], id="one lane"),
        pytest.param(True, [], id="baseline vectors"),
        pytest.param(True, ["-march=native", "-mno-avx512f"], id="up to AVX2", marks=X86),
        pytest.param(True, ["-march=native"], id="widest vectors", marks=X86),
    ],
)
def test_c(batch, rows, tmp_path, vectors, flags):
    run = compile_batch(batch, vectors, flags, tmp_path)
    assert (
        np.mean([assert_agrees(model, rows, run(number, rows)) for number, model in enumerate(batch)]) > 0.9
    )

    # Each function alone, densely, and at the points where a last digit decides what is defined.
    random = np.random.default_rng(1)
    spans = [random.uniform(-span, span, 20_000) for span in (1, 4, 750, 2e5)]
    x = np.concatenate([*spans, np.arange(8000) * (np.pi / 2), 1 + spans[0] / 1e9, np.exp(spans[2] / 1.06)])
    dense = np.column_stack([x, random.uniform(-3, 3, len(x)), *[x] * 5])
    exact = np.tile(np.array([0.0, -0.0, 1, -1, 0, 0, 0, 0])[:, None], 7)
    for number, name in enumerate(OPERATORS):
        expected, found = single(name).predict(dense), run(number, dense)
        np.testing.assert_allclose(
            found, expected, rtol=2.5e-15 if name == "pow" else 9e-16, atol=1e-307, err_msg=name
        )
        assert np.array_equal(found[::-1], run(number, dense[::-1]), equal_nan=True)
        assert np.array_equal(found[1:-7], run(number, dense[1:-7]), equal_nan=True)
        expected = single(name).predict(exact)
        whole = expected == np.round(expected)
        assert np.array_equal(run(number, exact)[whole], expected[whole]), name


@pytest.mark.parametrize(
    ("written", "reduced"),
    [
        ("max(mean_1, mean_1)", "mean_1"),
        ("min(-0.5181, 0.906) + min(std_1, std_1)", "-0.5181 + std_1"),
        ("max(max(0.2, mean_1 * std_1), max(std_1 * mean_1, 0.7))", "max(mean_1 * std_1, 0.7)"),
        ("abs(-abs(mean_1 / -1)) * (3 - 2)", "abs(mean_1)"),
        ("max(mean_1, min(mean_1, std_1))", None),
        ("min(1, max(2, mean_1))", None),
        ("max(mean_1 - std_1, std_1 - mean_1)", None),
        ("mean_1 - mean_1 + 0 * std_1", None),
        ("min(mean_1, 1 / 0) * sin(2)", None),
    ],
)
def test_what_does_nothing_is_removed_and_what_could_hide_a_nan_is_not(written, reduced):
    assert model_of([(1, written)]).formula().reduced().terms == ((1, reduced or written),)


def test_reducing_keeps_every_value(batch, rows):
    random = np.random.default_rng(0)

    def grow(depth):
        if not depth:
            return (*NAMES[:2], 1.0, -1.0, 0.5)[random.integers(5)]
        name = ("min", "max", "min", "max", "mul", "neg", "abs", "sub")[random.integers(8)]
        return Call(name, tuple(grow(random.integers(depth)) for _ in range(OPERATORS[name].arity)))

    drawn = [grow(5) for _ in range(500)] + [tree for model in batch for tree in model.trees]
    columns = dict(zip(NAMES, rows.T, strict=True))
    assert sum(reduce(tree) != tree for tree in drawn) > 200
    for tree in drawn:
        assert np.array_equal(evaluate(reduce(tree), columns), evaluate(tree, columns), equal_nan=True), tree
    for model in batch:
        assert_agrees(model, rows, model.formula().reduced().predict(rows))


def test_the_comparison_notices_a_rewrite(rows):
    for written, rewritten in [("exp(log(mean_1))", "mean_1"), ("sin(mean_1)", "sin(mean_1) * (1 + 1e-12)")]:
        with pytest.raises(AssertionError):
            assert_agrees(model_of([(1, written)]), rows, model_of([(1, rewritten)]).predict(rows))


def statements(*terms):
    return CPrinter("m").program(lower_formula(model_of(terms, 1.0).formula())).statements


def test_constants_fold_like_terms_join_and_shared_parts_are_named():
    assert statements((2, "sqrt(4)"), (1, "q1_1 * std_1"), (-2, "-(std_1 * q1_1)")) == [
        "double y = 5.0;",
        "y += 3.0 * (q1_1 * std_1);",
    ]
    assert statements((1, "cot(std_1)"), (-1, "tan(std_1)**2")) == [
        "const double t0 = tan(std_1);",
        "double y = 1.0;",
        "y += 1.0 / t0;",
        "y -= t0 * t0;",
    ]


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_doubles_round_trip(value):
    assert repr(float(CPrinter("m").expression(value))) == repr(value)


@pytest.mark.parametrize("pattern", ["({})**15", "cot({})", "{} * std_1", "-({})", "min(q1_1, {})"])
def test_the_deepest_formula_compiles(rows, pattern):
    text = "mean_1"
    for _ in range(limits.MAX_DEPTH - 1):
        text = pattern.format(text)
    model = model_of([(1, f"{text} + {text.replace('mean_1', 'q3_1')}")])
    assert assert_agrees(model, rows, numpy_predict(model, rows)) > 0


def test_the_language_has_the_functions_of_the_format():
    assert " ".join(FUNCTIONS) == "sqrt abs sin cos tan cot sec csc asin acos exp log min max"
