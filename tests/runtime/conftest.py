import os
import subprocess
import sys
import textwrap

import pytest

import hvcompile as hv


@pytest.fixture(params=["c", "numpy"])
def kernel(request):
    return hv.load(backend=request.param)


@pytest.fixture
def start(tmp_path):
    """Starts Python on a script, with changes to the environment."""
    started = []

    def start(script, prefix=(), **environment):
        process = subprocess.Popen(
            [*prefix, sys.executable, "-c", textwrap.dedent(script)],
            env=os.environ | {name: str(value) for name, value in environment.items()},
            cwd=tmp_path,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        started.append(process)
        return process

    yield start
    for process in started:
        process.kill()
        process.wait()
        process.stdout.close()
        process.stderr.close()


@pytest.fixture
def run(start):
    """Runs a script that must succeed, and returns its standard output and error."""

    def run(script, prefix=(), **environment):
        process = start(script, prefix, **environment)
        out, err = process.communicate(timeout=300)
        assert process.returncode == 0, err
        return out.strip(), err

    return run
