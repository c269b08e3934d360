"""The wheel, built from the source archive and installed with its declared dependencies, works."""

import importlib.metadata
import os
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    directory = tmp_path_factory.mktemp("dist")
    subprocess.run([sys.executable, "-m", "build", "--no-isolation", "-o", directory, ROOT], check=True)
    (wheel,) = directory.glob("*.whl")
    return wheel


def link_dependencies(distribution, packages, seen):
    """Lends an environment what a distribution requires, and nothing else of ours, without a download."""
    for requirement in map(Requirement, distribution.requires or []):
        name = canonicalize_name(requirement.name)
        if name in seen or (requirement.marker and not requirement.marker.evaluate({"extra": ""})):
            continue
        seen.add(name)
        needed = importlib.metadata.distribution(name)
        for top in {file.parts[0] for file in needed.files} - {"..", "__pycache__"}:
            if not (packages / top).exists():
                (packages / top).symlink_to(needed.locate_file(top))
        link_dependencies(needed, packages, seen)


@pytest.fixture(scope="module")
def installed(wheel, tmp_path_factory):
    """Runs a program of a new environment, in a directory far from the checkout."""
    home = tmp_path_factory.mktemp("user")
    places = sysconfig.get_paths(
        "venv" if sys.version_info >= (3, 11) else "posix_prefix", {"base": home / "env"}
    )
    scripts, packages = Path(places["scripts"]), Path(places["purelib"])
    venv.create(home / "env", symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", scripts / "python"]
    subprocess.run([*pip, "install", "--quiet", "--no-index", "--no-deps", wheel], check=True)
    (ours,) = importlib.metadata.distributions(name="hvcompile", path=[str(packages)])
    link_dependencies(ours, packages, seen=set())
    environment = {**os.environ, "HVCOMPILE_CACHE": str(home / "cache"), "PYTHONPATH": ""}

    def run(program, *arguments, input=None, status=0):
        command = [scripts / program, *arguments]
        result = subprocess.run(
            command, cwd=home, env=environment, input=input, capture_output=True, text=True
        )
        assert result.returncode == status, result.stderr
        return result

    run.home = home
    return run


def check_contents(wheel):
    names = set(zipfile.ZipFile(wheel).namelist())
    templates = {path for path in (ROOT / "templates").rglob("*") if path.is_file()}
    assert {f"hvcompile/{path.relative_to(ROOT).as_posix()}" for path in templates} <= names
    assert {"hvcompile/py.typed", "hvcompile/model/default.json", "hvcompile/model/paper_k5.json"} <= names
    assert {name.split("/")[0] for name in names if ".dist-info/" not in name} == {"hvcompile"}


# One test, so that parallel workers do not each build and install.
def test_the_wheel_works_outside_the_checkout(wheel, installed):
    check_contents(wheel)
    where = installed("python", "-c", "import hvcompile; print(hvcompile.__file__)").stdout
    assert where.startswith(str(installed.home))
    installed("python", "-c", "import pygmo", status=1)

    installed("hvcompile", "build", "default", "-o", "vendor")
    for name in ("hvkernel.h", "hvkernel.c", "hvkernel.py"):
        assert (installed.home / "vendor" / name).stat().st_size > 1000
    result = installed("hvcompile", "hv", "--ref", "4 4", input="1 3\n3 1\n")
    assert (result.stdout, result.stderr) == ("5.0\n", "")
    assert installed("hvcompile", "select", "--keep", "1", input="2 2\n1 1\n").stdout == "1 1\n"
    assert "q1_1" in installed("hvcompile", "show", "paper_k3").stdout

    # Every command starts without the extras, and what needs one says which.
    every = "from hvcompile.cli import COMMANDS, main; [main.get_command(None, name) for name in COMMANDS]"
    installed("python", "-c", every)
    assert "`plot` extra" in installed("hvcompile", "hv", "--plot", "a.png", input="1 2\n", status=2).stderr
