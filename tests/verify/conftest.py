"""Builds of the generated C that several tests share."""

import shutil
import subprocess
from pathlib import Path

import pytest

from hvcompile.codegen import generate


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    """Writes a model's generated files to a new directory."""

    def build(model="default", **options):
        folder = tmp_path_factory.mktemp("generated")
        for name, text in generate(model, **options).items():
            (folder / name).write_text(text)
        return folder

    return build


@pytest.fixture(scope="session")
def run():
    """Runs a command that must succeed, and returns its output. Skips the test if the program is absent."""

    def run(*command, cwd, **options):
        command = [str(word) for word in command]
        if not Path(cwd, command[0]).exists() and not shutil.which(command[0]):
            pytest.skip(f"{command[0]} is not installed")
        result = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=300, **options)
        assert result.returncode == 0, f"{' '.join(command)}\n{result.stdout[-2000:]}{result.stderr[:6000]}"
        return result.stdout

    return run
