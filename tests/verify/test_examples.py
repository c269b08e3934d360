"""The programs in examples/ work with nothing but generated files."""

import os
import re
import sys
from pathlib import Path

import numpy as np
import pytest

import hvcompile as hv
from hvcompile import oracle

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_the_optimiser_converges(build, run):
    folder = build("default", objectives=5, targets=["c"])
    flags = ["-std=c++11", "-O2", "-Wall", "-Wextra", "-pedantic", "-Werror", "-I."]
    run("c++", *flags, EXAMPLES / "optimiser.cpp", "-x", "c++", "hvkernel.c", "-o", "optimiser", cwd=folder)
    volumes = [
        float(text) for text in re.findall(r"hypervolume (\S+) \(exact\)", run("./optimiser", cwd=folder))
    ]
    whole_front = 1.1**5 - np.pi**2 / 60  # the box, less one orthant of the unit ball
    assert len(volumes) == 5
    assert volumes[0] < 0.5 * whole_front < 0.85 * whole_front < volumes[-1] < whole_front


def test_the_script_needs_only_numpy(build, run):
    folder = build("default", targets=["numpy"])
    # A Python that sees the standard library, NumPy and the generated file, and nothing else.
    for path in Path(np.__file__).parents[1].glob("numpy*"):
        (folder / path.name).symlink_to(path)
    script = [sys.executable, "-S", EXAMPLES / "thin_front.py", EXAMPLES / "front.txt"]
    whole, selected, steady = run(
        *script, cwd=folder, env=os.environ | {"PYTHONPATH": str(folder)}
    ).splitlines()

    points = np.loadtxt(EXAMPLES / "front.txt")
    ref = hv.reference_point(points)
    assert float(whole.split()[3]) == pytest.approx(oracle.hypervolume(points, ref), abs=1e-4)
    assert selected.endswith(str(hv.select(points, 10, ref).tolist()))
    selector = hv.Selector(10, 5, ref)
    selector.push_many(points)
    assert steady.endswith(str(selector.ids.tolist()))
