import os
import re
import subprocess
import sys

import numpy as np
import pytest

from hvcompile.face import progress

POINTS = 1 - np.random.default_rng(0).dirichlet(np.ones(5), 3000)


@pytest.fixture
def shares(monkeypatch, capsys):
    """Makes the bar show at once, and gives the percentages that it has shown."""
    monkeypatch.setattr(progress, "_BAR_DELAY", 0)
    monkeypatch.setattr(progress, "_BAR_PAUSE", 0)

    def shares():
        text = capsys.readouterr().err
        assert not text or text.split("\r")[-2].isspace(), "the bar must be erased"
        return [int(number) for number in re.findall(r"(\d+)%", text)]

    return shares


def test_a_long_call_shows_a_rising_bar_only_if_asked(kernel, shares):
    quiet = kernel.contributions(POINTS, 1.1)
    assert not shares()
    assert kernel.contributions(POINTS, 1.1, progress=True) == quiet
    shown = shares()
    assert shown == sorted(shown) and 0 < shown[-1] <= 100


def test_a_short_call_shows_nothing(kernel, capsys):
    kernel.engine(5)
    kernel.select(POINTS[:20], 5, method="greedy", progress=True)
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize("terminal", [True, False])
def test_a_command_has_a_bar_on_a_terminal(terminal, tmp_path):
    pty = pytest.importorskip("pty")
    np.save(tmp_path / "a.npy", POINTS)
    script = "from hvcompile import cli, face; face.progress._BAR_DELAY = 0; cli.main()"
    reader, writer = pty.openpty() if terminal else os.pipe()
    arguments = ["select", "a.npy", "--keep", "3", "--method", "greedy"]
    rows = subprocess.check_output([sys.executable, "-c", script, *arguments], stderr=writer, cwd=tmp_path)
    said = os.read(reader, 1 << 16).decode()
    os.close(reader)
    os.close(writer)
    assert len(rows.splitlines()) == 3 and "no --ref given" in said and ("select [" in said) == terminal
