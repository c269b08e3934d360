"""Sets up .venv and runs the tests in it. It needs only Python, and passes its arguments to pytest."""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"


def main():
    python = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not python.exists():
        venv.create(ENVIRONMENT, symlinks=os.name != "nt", with_pip=True)
    install = [python, "-m", "pip", "install", "--quiet", "--editable"]
    if status := subprocess.call([*install, ".[dev]"], cwd=ROOT):
        return status
    if subprocess.run([*install, ".[pygmo]"], cwd=ROOT, capture_output=True).returncode:
        print("pygmo cannot be installed here, so the tests that need it will be skipped.", flush=True)
    return subprocess.call(
        [python, "-m", "pytest", "-n", "auto", "--dist", "worksteal", *sys.argv[1:]], cwd=ROOT
    )


if __name__ == "__main__":
    sys.exit(main())
