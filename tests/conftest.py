"""Settings that every test shares: seeded properties, one kernel cache, and the public data."""

import os
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# No deadline, because the first example of a property may compile a kernel.
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


def pytest_configure(config):
    """Keep the run's kernels out of the user's cache. Set HVCOMPILE_CACHE to reuse them between runs.

    xdist workers start later and inherit the variable, as do the programs that tests run.
    """
    if not os.environ.get("HVCOMPILE_CACHE"):
        cache = os.environ["HVCOMPILE_CACHE"] = tempfile.mkdtemp(prefix="hvcompile-tests-")
        config.add_cleanup(lambda: shutil.rmtree(cache, ignore_errors=True))


OPTIONAL_PROGRAMS = {"bash", "cc", "c++", "gcc", "g++", "clang", "clang++", "nm"}


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    """A test that reaches for pygmo or an optional program, and finds none, is skipped. CI installs them."""
    try:
        return (yield)
    except ImportError as error:
        if error.name == "pygmo":
            pytest.skip("pygmo is not installed")
        raise
    except FileNotFoundError as error:
        if error.filename in OPTIONAL_PROGRAMS:
            pytest.skip(f"{error.filename} is not installed")
        raise


@pytest.fixture(scope="session")
def shared():
    """The directory of public data beside the checkout."""
    path = Path(__file__).resolve().parents[2] / "shared"
    if not path.is_dir():
        pytest.skip("the public data in ../shared is absent")
    return path
