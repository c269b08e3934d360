"""Real compilers, and kernels that outlive them. `make test-windows` runs these on Windows too."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import hvcompile as hv
from hvcompile.runtime import toolchain

MEASURE = """
    import numpy as np, hvcompile as hv
    points = np.random.default_rng(0).dirichlet(np.ones(5), 400)
    one, two = (hv.contributions(points, 1.1, threads=threads).value for threads in (1, 2))
    print(hv.load().backend_for(5), (one == two).all(), repr(float(two.sum())))
"""


def check_c_with_threads(run, **environment):
    out, err = run(MEASURE, **environment)
    backend, same, total = out.split()
    points = np.random.default_rng(0).dirichlet(np.ones(5), 400)
    assert (backend, same, err) == ("c", "True", ""), err
    assert float(total) == pytest.approx(hv.load(backend="numpy").contributions(points, 1.1).value.sum())


def test_the_kernel_compiles_and_runs_on_threads(run):
    check_c_with_threads(run)


def test_zig_serves_where_there_is_no_other_compiler(run, tmp_path):
    pytest.importorskip("ziglang")
    check_c_with_threads(run, CC="", PATH=tmp_path, HVCOMPILE_CACHE=tmp_path, HVCOMPILE_CFLAGS="-O1")


@pytest.mark.skipif(sys.platform == "win32", reason="uses sh")
def test_the_next_compiler_is_tried_when_one_is_a_stub(tmp_path):
    (tmp_path / "k.c").write_text("int k_answer(void) { return 42; }")
    stub = ["sh", "-c", "echo error: no developer tools; exit 1"]
    assert toolchain.compile_library(
        tmp_path / "k.c", tmp_path, "k", [stub, *toolchain.find_compilers()]
    ).is_file()


def test_a_quoted_compiler_with_arguments_is_found(tmp_path, monkeypatch):
    compiler = tmp_path / "O'Neill's tools" / Path(sys.executable).name
    compiler.parent.mkdir()
    shutil.copy(sys.executable, compiler)
    monkeypatch.setenv("CC", f'"{compiler}" cc -g')
    assert toolchain.find_compilers() == [[str(compiler), "cc", "-g"]]


def test_windows_words_and_flags(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    words = toolchain.split_words(r""""C:\Program Files\zig.exe" cc -I\\host\O'Neill""")
    assert words == [r"C:\Program Files\zig.exe", "cc", r"-I\\host\O'Neill"]
    assert "-fPIC" not in toolchain._linking()


@pytest.mark.skipif(not hasattr(os, "RTLD_GLOBAL"), reason="only POSIX has it")
def test_a_global_vendored_kernel_does_not_capture_our_calls(run, tmp_path):
    (tmp_path / "theirs.c").write_text("unsigned long hvkernel_workspace_size(void) { return 0; }")
    subprocess.run(["cc", "-shared", "-fPIC", "theirs.c", "-o", "theirs.so"], cwd=tmp_path, check=True)
    script = """
        import ctypes, hvcompile as hv
        ctypes.CDLL("./theirs.so", ctypes.RTLD_GLOBAL)
        print(hv.load(backend="c").hypervolume([[1, 4], [2, 2], [5, 1]], [6, 6]).value)
    """
    assert run(script) == ("19.0", "")
