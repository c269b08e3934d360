"""No output destroys an input, and no result is lost in silence."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import hvcompile
from hvcompile.npz import load_arrays

FRONT = "1 3\n3 1\n"
RUN = "run dtlz2 --objectives 2 --size 4 --evaluations 8"
OWN = "run kept_tank.py:f --lower '0 0' --upper 1 --size 4 --evaluations 8"

needs_dev_full = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")


@pytest.fixture
def inputs(write):
    write(FRONT, "a.txt")
    write("import kept_helper\ndef f(x):\n    return x\n", "kept_tank.py")
    write("# helps\n", "kept_helper.py")
    hvcompile.load_model("default").save("m.json")
    os.link("a.txt", "hard.txt")
    for link, target in (("soft.txt", "a.txt"), ("a.png", "a.txt"), ("hvkernel.py", "m.json")):
        os.symlink(target, link)
    before = {path: path.read_bytes() for path in Path().iterdir()}
    yield
    for name in ("kept_tank", "kept_helper"):
        sys.modules.pop(name, None)
    assert {path: path.read_bytes() for path in before} == before


def shell(line):
    command = f"{shlex.quote(sys.executable)} -m hvcompile {line}"
    return subprocess.run(command, shell=True, capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    "line",
    [
        f"{OWN} -o kept_tank.py",
        f"{OWN} --archive kept_helper.py",
        f"{RUN} --initial a.txt -o a.txt",
        f"{RUN} --model m.json --checkpoint m.json",
        "select a.txt --keep 1 --model m.json -o m.json",
        "select a.txt --keep 1 -o hard.txt",
        "contributions a.txt -o soft.txt",
        "hv a.txt --plot a.png",
        "evaluate default a.txt --plot a.png",
        "verify m.json --save-baseline m.json",
        "verify . --save-failures kept_tank.py",
        "build m.json --target numpy --force",
    ],
)
def test_an_input_is_never_an_output(run, inputs, line):
    if "--plot" in line:
        pytest.importorskip("matplotlib")
    assert "is the input" in run(*shlex.split(line), status=2).stderr


@pytest.mark.parametrize("line", ["select --keep 1 -o a.txt < a.txt", "hv a.txt >> a.txt"])
def test_nor_is_a_redirected_one(inputs, line):
    assert "is the input" in shell(line).stderr


@pytest.mark.parametrize("output", ["/dev/stdout >> log", "/dev/fd/3 3>> log"])
def test_a_descriptor_is_appended_to(write, output):
    write("earlier\n", "log")
    shell(f"select {write(FRONT)} --keep 2 -o {output}")
    assert Path("log").read_text() == "earlier\n" + FRONT


@needs_dev_full
def test_a_full_standard_output_is_named(write):
    result = shell(f"hv {write(FRONT)} --ref 4 > /dev/full")
    assert (result.returncode, result.stderr) == (2, "Error: standard output: No space left on device\n")


@needs_dev_full
def test_the_front_and_the_archive_outlive_each_other(run, write):
    result = run(*RUN.split(), "--seed", 1, "--archive", "/dev/full", "-o", "front.csv", status=2)
    assert "/dev/full: No space" in result.stderr
    result = run(*RUN.split(), "--seed", 1, "--archive", "all.csv", "-o", "/dev/full", status=2)
    assert result.stdout == Path("front.csv").read_text() != ""
    assert len(Path("all.csv").read_text().splitlines()) == 9


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_an_npz_file_with_any_byte_damaged_is_refused_or_reads_whole(tmp_path, save):
    path, refused = tmp_path / "a.npz", 0
    save(path, a=np.arange(3), b="text")
    content = path.read_bytes()
    for place in range(len(content)):
        for bits in (1, 0x40):
            path.write_bytes(content[:place] + bytes([content[place] ^ bits]) + content[place + 1 :])
            try:
                arrays = load_arrays(path)
            except ValueError:
                refused += 1
            else:
                assert {name: array.tolist() for name, array in arrays.items()} == {
                    "a": [0, 1, 2],
                    "b": "text",
                }
    assert refused > len(content)
