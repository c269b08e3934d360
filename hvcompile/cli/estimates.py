"""What `hv`, `contributions` and `select` say of a result that is not exact."""

from typing import Any

import numpy as np

from hvcompile.face.kernel import Kernel
from hvcompile.face.results import Estimate


def _percentage(share: float) -> str:
    rounded = float(f"{100 * share:.2g}")
    return f"{rounded:,g}%"


def describe_widths(estimate: Estimate[Any]) -> str:
    """How far apart the bounds are, relative to the values. Values that are known exactly do not count."""
    value, width = np.atleast_1d(estimate.value, estimate.upper - estimate.lower)
    with np.errstate(divide="ignore", over="ignore"):
        shares = width[width > 0] / np.abs(value[width > 0]) if width.any() else width
    most = _percentage(shares.max())
    if len(shares) == 1:
        return f"bounds are {most} of the value apart"
    return f"bounds are typically {_percentage(np.median(shares))} of the value apart, and at most {most}"


def how_to_be_exact(kernel: Kernel) -> str:
    if not kernel.can_be_exact:
        return f"A {kernel.kind} model only estimates."
    return "For the exact result, give --exact."
