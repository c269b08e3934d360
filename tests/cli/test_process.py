"""How the command starts and ends, as a real process."""

import importlib
import os
import signal
import subprocess
import sys
import time

import numpy as np
import pytest

import hvcompile
from hvcompile.cli import COMMANDS

HVCOMPILE = [sys.executable, "-m", "hvcompile"]


def start(*arguments, **options):
    return subprocess.Popen(
        [*HVCOMPILE, *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options
    )


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_loads_and_is_listed(run, name):
    assert importlib.import_module(f"hvcompile.cli.{name}").command.name == name
    assert f"hvcompile {name} [OPTIONS]" in run(name, "--help").stdout
    assert f"  {name} " in run("--help").stdout


def test_an_error_is_one_line(write):
    process = start("hv", write("a,b\n1,2\n3,x\n4,5\n"))
    assert process.communicate() == (
        b"",
        b"Error: points.csv: line 3, column 2 ('b'): 'x' is not a number. "
        b"Mend it, or give --ignore-lines 3.\n",
    )
    assert process.returncode == 2


@pytest.mark.parametrize("command", [["hv"], ["contributions"], ["select", "--keep", "1"]])
def test_a_closed_pipe_ends_quietly(write, command):
    name = write("0.123456789 0.123456789\n\n" * 20_000, "a.txt")
    with start(*command, name, "--ref", "1") as process:
        assert process.stdout.read(1) == b"0"
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 141


def test_a_full_disk_is_an_error(write):
    if not os.path.exists("/dev/full"):
        pytest.skip("needs /dev/full")
    with open("/dev/full", "wb") as full:
        command = [*HVCOMPILE, "contributions", write("1 2\n"), "--ref", "3"]
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE)
    assert (result.returncode, result.stderr) == (2, b"Error: standard output: No space left on device\n")


def test_closed_standard_output_matters_only_to_results_that_go_there(write):
    def run(*arguments):
        command = [*HVCOMPILE, "run", "dtlz2", "--objectives", "2", "--evaluations", "100", *arguments]
        return subprocess.run(command, stderr=subprocess.PIPE, preexec_fn=lambda: os.close(1))

    refused = run()
    assert refused.returncode == 2 and b"Error: standard output: Bad file descriptor" in refused.stderr
    assert run("-o", write("")).returncode == 0 and os.path.getsize("points.csv")


def test_ctrl_c_stops_a_long_exact_call(write):
    points = np.random.default_rng(0).dirichlet(np.ones(8), 50_000)
    hvcompile.hypervolume(points[:5], np.ones(8))
    np.save(write("", "a.npy"), points)
    with start(
        "hv", "a.npy", "--exact", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as process:
        try:
            assert b"No --ref given" in process.stderr.readline()
            time.sleep(0.3)
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=20) == (b"", b"Interrupted.\n")
        finally:
            process.kill()
    assert process.returncode == 130


def test_measuring_loads_no_heavy_library(write):
    hvcompile.hypervolume([[1, 2]], [3, 3])
    command = [sys.executable, "-X", "importtime", *HVCOMPILE[1:], "hv", write("a,b\n1,2\n"), "--ref", "3"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert result.stdout == "2.0\n"
    assert "numpy" in loaded
    assert not loaded & {"pandas", "sympy", "jinja2", "matplotlib", "pygmo", "deap", "scipy", "pycparser"}


def test_labels_pass_through_an_ascii_locale(write):
    text = "name,a,b\nMüller,1,2\n"
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    process = start("select", write(text), "--columns", "a,b", "--keep", "1", env={**os.environ, **locale})
    assert process.communicate() == (text.encode(), b"")
