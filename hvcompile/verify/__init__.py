"""Checks a model, or generated files as they lie on disk, against exact WFG.

In your own test suite::

    from hvcompile.verify import verify

    def test_vendored_kernel():
        verify("vendor/")
"""

from importlib.util import find_spec

if find_spec("hypothesis") is None:
    raise ImportError("verifying needs hypothesis, which the `verify` extra installs: pip install hypothesis")

from hvcompile.verify.properties import PROPERTIES
from hvcompile.verify.report import Failure, Report, VerificationError
from hvcompile.verify.suite import replay, run_suite, verify

__all__ = ["PROPERTIES", "Failure", "Report", "VerificationError", "replay", "run_suite", "verify"]
