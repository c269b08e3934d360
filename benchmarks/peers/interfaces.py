"""The same questions through each way of calling: vendored C, the NumPy target, the command line, threads."""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import numpy as np

import hvcompile as hv
from benchmarks.peers.exact import SHARED
from benchmarks.peers.report import Report, duration, times
from benchmarks.peers.rivals import QUESTIONS, TITLES, contest, fronts, time_kernel
from benchmarks.timing import best_of, ratio, timed
from hvcompile.codegen import generate
from hvcompile.optimize.shapes import draw_front
from hvcompile.runtime.vendored import load_c

SIZES = ((2, 1000), (3, 1000), (4, 300), (5, 100), (5, 300), (6, 100), (8, 100))
SHAPES = ("concave", "inverted")


def vendored(objectives: int | None) -> Any:
    """The default model's files, compiled with a plain -O2."""
    model = hv.load_model("default")
    with tempfile.TemporaryDirectory() as folder:
        for name, text in generate(model, objectives=objectives, targets=("c",)).items():
            Path(folder, name).write_text(text, encoding="utf-8")
        source = Path(folder, f"{model.name}.c")
        return load_c(
            source, kind="cover", feature_names=model.feature_names, objectives=objectives, flags=["-O2"]
        )


def targets(report: Report) -> None:
    general, in_numpy, rows = vendored(None), hv.load(backend="numpy"), []
    for k, n in SIZES:
        kernels, ref = (hv, vendored(k), general, in_numpy), np.full(k, 1.1)
        for question, title in zip(QUESTIONS, TITLES, strict=True):
            speedups = []
            for shape in SHAPES:
                inputs = fronts(shape, n, k)
                result = contest(question, inputs, ref, 3 * report.limit)
                assert result is not None
                speedups.append(
                    [ratio(result.theirs, time_kernel(kernel, question, inputs, ref)) for kernel in kernels]
                )
            means = [geometric_mean(column) for column in zip(*speedups, strict=True)]
            rows.append([f"{n:,} × {k}", title, *map(times, means), f"{means[0] / means[-1]:,.0f}"])
    columns = (
        "cffi",
        "C at `-O2`, `--objectives`",
        "C at `-O2`, any k",
        "NumPy target",
        "NumPy time over cffi's",
    )
    report.table("targets", ("Points × objectives", "Question", *columns), rows)


def threads(report: Report) -> None:
    calls = (
        ("Exact hypervolume", hv.hypervolume, 8, 600, None),
        ("Estimated hypervolume", hv.hypervolume, 12, 1000, "auto"),
        ("Exact contributions", hv.contributions, 8, 300, None),
        ("Estimated contributions", hv.contributions, 12, 300, "auto"),
        ("Exact least contributor", hv.least_contributor, 6, 10_000, None),
        ("Exact least contributor", hv.least_contributor, 12, 200, None),
    )
    rows = []
    for title, call, k, n, budget in calls:
        points, ref = draw_front("concave", n, k, 1), np.full(k, 1.1)
        hv.hypervolume(points[:2], ref)
        one, two = (timed(partial(call, ref=ref, budget=budget, threads=count), [points]) for count in (1, 2))  # type: ignore[arg-type]
        assert np.array_equal(np.asarray(one.result), np.asarray(two.result))
        rows.append(
            [title, f"{n:,} × {k}", duration(one.mean()), duration(two.mean()), f"{ratio(one, two):.2f}x"]
        )
    report.table("threads", ("Call", "Points × objectives", "1 thread", "2 threads", "Ratio"), rows)


def commands(report: Report) -> None:
    """Whole processes, with byte code cached as an installed package has it."""
    with tempfile.TemporaryDirectory() as folder:
        env = {
            **os.environ,
            "HVCOMPILE_CACHE": f"{folder}/cache",
            "PYTHONPYCACHEPREFIX": f"{folder}/bytecode",
        }
        env.pop("PYTHONDONTWRITEBYTECODE", None)

        def seconds(*arguments: object, runs: int = 10) -> float:
            command = [sys.executable, *map(str, arguments)]
            return best_of(partial(subprocess.run, command, env=env, check=True, capture_output=True), runs)

        def saved(n: int, k: int) -> str:
            np.savetxt(path := f"{folder}/{n}x{k}.txt", draw_front("concave", n, k, 1))
            return path

        ours = partial(seconds, "-m", "hvcompile")
        script = (
            "import sys, moocore; print(moocore.hypervolume(moocore.read_datasets(sys.argv[1])[:, :-1], 1.1))"
        )
        rows = [['`python -c "import numpy"`', duration(seconds("-c", "import numpy")), ""]]
        for n, k in ((100, 3), (200_000, 3), (100, 8)):
            path = saved(n, k)
            mine, theirs = ours("hv", path, "--ref", "1.1 " * k, runs=5), seconds("-c", script, path, runs=3)
            rows.append([f"`hvcompile hv`, {n:,} × {k}", duration(mine), duration(theirs)])
        for k in (5, 15):
            rows.append(
                [
                    f"First call at {k} objectives, with its compile",
                    duration(ours("hv", saved(10, k), runs=1)),
                    "",
                ]
            )
        if (real := SHARED / "re" / "reference_points_RE91.dat").exists():
            ours("hv", saved(10, 9), runs=1)
            rows.append(["`hvcompile hv` on RE91, 4,500 × 9", duration(ours("hv", real, runs=2)), ""])
            rows.append(
                [
                    "`hvcompile select --keep 100` on RE91",
                    duration(ours("select", real, "--keep", 100, runs=1)),
                    "",
                ]
            )
    report.table("commands", ("Command", "Time", "A script on moocore"), rows)
