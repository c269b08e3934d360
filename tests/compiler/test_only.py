"""`--only`, and the code that a fixed number of objectives leaves out.

What a selection of calls keeps is the union of what each of them keeps. So if each call alone lacks no
definition and has no unused one, the same is true of every selection.
"""

import re
import subprocess
import sys

import numpy as np
import pytest

import hvcompile as hv
from hvcompile.codegen import build_context, generate, render
from hvcompile.codegen.calls import functions_by_call
from hvcompile.codegen.prune import prune_c
from hvcompile.runtime.vendored import load_numpy
from hvcompile.vendoring.self_test import generate_self_test

STRICT = ["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror"]
POINTS = np.random.default_rng(0).dirichlet(np.ones(8), 14)

# How to put each call to work, on a module or a kernel.
USES = {
    "predict": lambda m, p, ref: m.predict(np.full((2, len(m.feature_names)), 0.5)),
    "select": lambda m, p, ref: m.select(p, 5, ref),
    "improvement": lambda m, p, ref: m.improvement(p[2:], p[:2], ref).value,
    "expected_improvement": lambda m, p, ref: m.expected_improvement(p[2:], p[:2], p[:2] / 4, ref).value,
    "front": lambda m, p, ref: [(f := m.Front(p, ref)).least_contributor(), f.hypervolume().value],
    "selector": lambda m, p, ref: m.Selector(5, p.shape[1], ref).push_many(p),
    "least_contributor": lambda m, p, ref: m.least_contributor(p, ref),
}


def calls_of(model):
    context = build_context(hv.load_model(model))
    return [call for call in functions_by_call(render("c/api.h", context), context["name"]) if call]


@pytest.mark.parametrize(("model", "objectives"), [("default", None), ("default", 3), ("paper_k3", 3)])
def test_each_call_alone_is_whole_and_clean(tmp_path, model, objectives):
    points, ref = POINTS[:, : objectives or 6], 1.1 if model == "default" else None
    for call in calls_of(model):
        folder = tmp_path / call
        folder.mkdir()
        for name, text in generate(model, "hv", objectives, only=[call]).items():
            (folder / name).write_text(text)
        for flag in ("-DHV_SCALAR", "-DHV_THREADS"):
            subprocess.run(["clang", *STRICT, flag, "-fsyntax-only", "hv.c"], cwd=folder, check=True)
        use = USES.get(call, lambda m, p, ref, call=call: getattr(m, call)(p, ref).value)
        found = use(load_numpy(folder / "hv.py"), points, ref)
        assert found == pytest.approx(use(hv.load(model, "numpy"), points, ref), rel=1e-12)
    pytest.importorskip("ruff")
    lint = ["ruff", "check", "--isolated", "--no-cache", "--select", "F"]  # undefined names, unused imports
    subprocess.run([sys.executable, "-m", *lint, tmp_path], check=True)


def test_hypervolume_at_three_objectives_is_short_and_right(tmp_path):
    files = generate("default", "hv", 3, only=["hypervolume"])
    assert re.findall(r"^HV_API .*?(\w+)\(", files["hv.h"], re.MULTILINE) == [
        "hv_strerror",
        "hv_workspace_size",
        "hv_hypervolume_workspace_size",
        "hv_hypervolume",
    ]
    assert files["hv.c"].count("\n") < 900
    assert "class Selector" not in files["hv.py"]
    for name, text in (files | {"hv_test.c": generate_self_test(files["hv.h"])}).items():
        (tmp_path / name).write_text(text)
    subprocess.run(["cc", *STRICT, "hv_test.c", "hv.c", "-lm", "-o", "test"], cwd=tmp_path, check=True)
    subprocess.run([tmp_path / "test"], check=True)


@pytest.mark.parametrize("objectives", [1, 2, 3, 4, 6, 7])
def test_a_fixed_count_has_only_what_it_can_reach(tmp_path, objectives):
    files = generate("default", "hv", objectives)
    assert ("hv_stop(" in files["hv.c"], "def _stop(" in files["hv.py"]) == (objectives > 3, objectives > 3)
    assert ("hv_sweep_hypervolume(" in files["hv.c"]) == (objectives <= 3)
    assert ("hv_walk_ranks(" in files["hv.c"]) == (objectives >= 7)
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    subprocess.run(["clang", *STRICT, "-DHV_SCALAR", "-fsyntax-only", "hv.c"], cwd=tmp_path, check=True)


def test_comments_and_conditionals_go_with_what_they_describe():
    kept = """\
#include <math.h>

/* ---- Used ---- */

#ifdef FAST
enum { X_A = 1, X_B };
#else
#define X_B 2
#endif

/* A brace { and x_dead() in a comment. */
static const char *x_text(void) { return "} x_dead()" + X_B; }
"""
    dropped = """
/* Only x_dead needs this. */
static const double x_table[] = {1,
                                 2};

/* ---- Unused ---- */

#ifdef THREADS
#include <pthread.h>
typedef struct x_team { int x_text; } x_team;
#endif

int x_dead(x_team *team)
{
    return x_table[0];
}
"""
    assert prune_c([kept + dropped], "x", ["x_text"]) == [kept]
    assert prune_c([kept + dropped], "x", ["x_dead"]) == [kept + dropped]
