"""The generated C under each compiler, language, optimisation level and vector width.

The builds are a covering set, since the full product would take an hour. Each is free of warnings, and
passes the programs in c/, which call the whole API.
"""

import functools
import graphlib
import platform
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import hvcompile as hv
from hvcompile.model import Model, load_model

PROGRAMS = Path(__file__).with_name("c")
STRICT = ["-Wall", "-Wextra", "-pedantic", "-Werror"]
LANGUAGE = {
    "gcc": ["-std=c99"],
    "clang": ["-std=c99"],
    "g++": ["-std=c++11", "-x", "c++"],
    "clang++": ["-std=c++17", "-x", "c++"],
}
SANITISE = "-g1 -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all"
THREADS = "-DHV_THREADS -pthread"
#: The most stack that docs/c-api.md allows a call.
STACK_BYTES = 96 * 1024

#: A formula over every cover feature, so that all of the extractor is emitted.
EVERY_FEATURE = Model("every", "cover", 0.1, [(0.01, name) for name in load_model("default").feature_names])

# model, --objectives, compiler, flags
BUILDS = [
    (EVERY_FEATURE, None, "gcc", f"-O1 -march=native {SANITISE} {THREADS}"),
    ("default", 5, "clang", f"-O1 {SANITISE}"),
    ("default", None, "gcc", "-O0 -march=native"),
    ("default", None, "clang++", f"-O3 -mavx2 {THREADS}"),
    ("default", None, "g++", "-O3 -DHV_SCALAR"),
    (EVERY_FEATURE, 5, "gcc", "-O3 -mavx2"),
    ("default", 8, "clang", "-O3 -march=native"),
    ("default", 3, "g++", "-O0"),
    ("default", 2, "clang++", "-O0 -DHV_SCALAR"),
    ("default", 4, "gcc", "-O3"),
    ("paper_k3", 3, "gcc", f"-O0 -march=native {SANITISE}"),
    ("paper_k4", 4, "clang++", "-O3 -mavx2"),
    ("paper_k5", 5, "g++", "-O3"),
    ("paper_k5", 5, "clang", "-O0 -DHV_SCALAR"),
]


def label(model, objectives, compiler, flags):
    flags = flags.replace(SANITISE, "sanitised").replace(THREADS, "threads")
    return "_".join([getattr(model, "name", model), f"k{objectives or 'any'}", compiler, *flags.split()])


@functools.cache
def runs_here(flag):
    if flag not in ("-mavx2", "-march=native"):
        return True
    x86 = platform.machine() in ("x86_64", "AMD64")
    return x86 and (flag != "-mavx2" or " avx2" in Path("/proc/cpuinfo").read_text())


@pytest.mark.parametrize(
    ("model", "objectives", "compiler", "flags"), BUILDS, ids=[label(*b) for b in BUILDS]
)
def test_build(build, run, model, objectives, compiler, flags):
    folder = build(model, name="hv", objectives=objectives, targets=["c"])
    sanitised, threads = SANITISE in flags, THREADS in flags
    flags = [*STRICT, *filter(runs_here, flags.split())]
    if (
        sanitised
        and subprocess.run(
            [compiler, *flags, "-x", "c", "-"], cwd=folder, input=b"int main(void){return 0;}\n"
        ).returncode
    ):
        pytest.skip(f"{compiler} has no sanitiser libraries")
    run(compiler, *LANGUAGE[compiler], *flags, "-c", "hv.c", cwd=folder)

    flags += [f"-DOBJECTIVES={objectives}"] * bool(objectives)
    flags += ["-DPOINTS=200"] * ("-O0" in flags)  # Unoptimised code is ten times slower.
    flags += ["-DMOMENTS"] * (load_model(model).features == "moments")
    outputs = {}
    programs = ["answers", "errors"] + ["threads"] * threads
    if not sanitised:
        programs += ["stack"] + ["resume"] * threads
    for program in programs:
        source = [*LANGUAGE[compiler], PROGRAMS / f"{program}.c", "-x", "none"]
        run(compiler, *flags, "-O0", "-I.", *source, "hv.o", "-lm", "-pthread", "-o", program, cwd=folder)
        outputs[program] = run(f"./{program}", cwd=folder)
    if not sanitised:
        assert 1000 < int(outputs["stack"]) < STACK_BYTES
        check_symbols(run("nm", "-C", "hv.o", cwd=folder), threads)


ZIG = [sys.executable, "-m", "ziglang", "cc", "-fno-sanitize=all", "-c"]


@pytest.mark.parametrize(
    ("compiler", "flags"),
    [
        (["clang", "-fsyntax-only"], "-std=c99 -DHV_SCALAR"),
        (["clang", "-fsyntax-only"], "-std=c11 -march=skylake-avx512"),
        (["clang", "-fsyntax-only"], "-x c++ -std=c++11"),
        (["g++", "-fsyntax-only"], "-x c++ -std=c++20"),
        (ZIG, "-std=c23"),
        (ZIG, "-x c++ -std=c++26 -march=x86_64_v3"),
    ],
    ids=["c99", "c11", "c++11", "c++20", "c23", "c++26"],
)
def test_every_standard_is_clean(build, run, compiler, flags):
    if compiler is ZIG:
        pytest.importorskip("ziglang")
    flags = [flag for flag in flags.split() if not flag.startswith("-march") or runs_here("-march=native")]
    for model in ("default", "paper_k5"):
        folder = build(model, name="hv", targets=["c"])
        run(*compiler, *STRICT, "-Wconversion", "-DHV_THREADS", *flags, "hv.c", cwd=folder)


def test_the_export_macro_marks_every_public_function(build, run):
    folder = build("paper_k3", name="hv", targets=["c"])
    export = '-DHV_API=__attribute__((visibility("default")))'
    run("cc", "-shared", "-fPIC", "-fvisibility=hidden", export, "hv.c", "-lm", "-o", "hv.so", cwd=folder)
    declared = re.findall(r"^[A-Za-z].*?(hv_\w+)\(", (folder / "hv.h").read_text(), re.MULTILINE)
    assert set(re.findall(r" T _?(hv_\w+)", run("nm", "-g", "hv.so", cwd=folder))) == set(declared)


LIBM = (
    "sqrt fabs sin cos sincos tan asin acos exp exp2 log log2 pow floor ceil ldexp frexp ilogb nextafter"
    " fmin fmax"
)
ALLOWED = {
    *LIBM.split(),
    "memcpy",
    "memmove",
    "memset",
    "memcmp",
    "__stack_chk_fail",
    "_GLOBAL_OFFSET_TABLE_",
}


def check_symbols(listing, threads):
    """Every name is prefixed, no data is writable, and nothing it calls can allocate, print or exit."""
    symbols = re.findall(r"^[0-9a-f ]{8,16} (\w) (.+)$", listing, re.MULTILINE)
    assert ("T", "hv_hypervolume") in symbols
    for kind, name in symbols:
        if re.search("__gxx_personality|_Unwind_Resume", name):  # a C++ compiler's own
            continue
        if kind == "U":
            assert name in ALLOWED or (threads and name.startswith(("pthread_", "clock_gettime"))), name
        else:
            assert kind in "TtRr", f"{name} is writable or weak"
            assert kind.islower() or name.startswith("hv_"), name


@pytest.mark.parametrize("model", ["default", "paper_k3"])
def test_every_macro_is_prefixed(build, model):
    for path in build(model, name="mine", targets=["c"]).iterdir():
        macros = re.findall(r"^\s*#\s*define\s+(\w+)", path.read_text(), re.MULTILINE)
        assert macros
        assert [name for name in macros if not name.startswith(("MINE_", "mine_", "_POSIX_C_SOURCE"))] == []


@pytest.mark.parametrize("model", [EVERY_FEATURE, "paper_k3"], ids=["cover", "moments"])
def test_no_input_can_deepen_the_stack(build, run, model):
    """Every frame has a fixed size, and only the sort recurses, to a depth that it caps."""
    folder = build(model, name="hv", targets=["c"])
    if "clang" in run("gcc", "--version", cwd=folder):
        pytest.skip("only gcc writes call graphs")
    run(
        "gcc", "-Werror=vla", "-Werror=alloca", "-fcallgraph-info", *THREADS.split(), "-c", "hv.c", cwd=folder
    )
    calls = re.findall(r'sourcename: "(.+?)" targetname: "(.+?)"', (folder / "hv.ci").read_text())
    assert len(calls) > 100
    order = graphlib.TopologicalSorter()
    for caller, callee in calls:
        if not caller == callee == "hv.c:hv_spread":
            order.add(caller, callee)
    order.prepare()  # raises on a cycle


@pytest.mark.parametrize(
    "sources", [["hvkernel.c", "paper_k3.c"], ["-DONE_UNIT"]], ids=["linked", "one unit"]
)
def test_two_models_share_a_program(build, run, sources):
    folder = build("default", targets=["c"])
    for path in build("paper_k3", targets=["c"]).iterdir():
        path.rename(folder / path.name)
    run("cc", "-std=c99", *STRICT, "-I.", PROGRAMS / "two_models.c", *sources, "-lm", "-o", "two", cwd=folder)
    modelled = hv.load("paper_k3", backend="numpy").hypervolume([[1, 2, 4], [2, 4, 1], [3, 1, 2]]).value
    assert [float(word) for word in run("./two", cwd=folder).split()] == [35, pytest.approx(modelled)]


UNSAFE = ["-Ofast", "-ffinite-math-only", "-ffast-math -fno-finite-math-only", "-funsafe-math-optimizations"]


@pytest.mark.parametrize(
    ("compiler", "flags"),
    [("gcc", flags) for flags in UNSAFE]
    + [("clang", flags) for flags in [*UNSAFE, "-O0 -funsafe-math-optimizations"]],
)
def test_unsafe_arithmetic_is_refused_or_harmless(build, run, compiler, flags):
    folder = build("paper_k5", name="hv", targets=["c"])
    points = np.random.default_rng(0).dirichlet(np.ones(5), 20)
    (folder / "main.c").write_text(f"""
        #include "hv.c"
        #include <stdio.h>
        int main(void) {{
            static char space[1 << 20];
            static const double points[] = {{{", ".join(map(repr, points.ravel().tolist()))}}};
            hv_estimate volume;
            const int status = hv_hypervolume(points, 20, 5, NULL, NULL, space, sizeof space, &volume);
            double features[HV_FEATURES] = {{0}}, predicted;
            if (hv_predict(features, 1, &predicted) != status) return puts("predict disagrees") < 0;
            return status ? puts(hv_strerror(status)) < 0 : printf("%.17g", volume.value) < 0;
        }}""")
    command = [compiler, "-O1", *flags.split(), "main.c", "-lm", "-o", "main"]
    compiled = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    said = compiled.stderr if compiled.returncode else run("./main", cwd=folder)
    if "add -fno-fast-math" not in said:
        assert float(said) == pytest.approx(hv.load("paper_k5", "numpy").hypervolume(points).value, rel=1e-9)
