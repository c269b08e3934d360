"""The base of every plot: one style, matplotlib loaded late, and files written atomically."""

import contextlib
import importlib.util
import io
from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")

# No dates in the files, so that the same plot is the same bytes.
_METADATA: dict[str, dict[str, Any]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}

_STYLE: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "axes.grid": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": "medium",
    "figure.constrained_layout.use": True,
    "grid.color": "#e4e4e4",
    "legend.frameon": False,
    "savefig.dpi": 150,
    "svg.hashsalt": "hvcompile",
}


def check_plot(path: str | PathLike[str]) -> str:
    """Returns the file's format, or says why it could not be drawn. Cheap enough to call before the work."""
    kind = Path(path).suffix.lower().removeprefix(".")
    if kind not in _METADATA:
        raise ValueError(f"{path}: a plot's name must end in .png, .svg or .pdf")
    if importlib.util.find_spec("matplotlib") is None:
        raise ImportError(
            "plots need matplotlib: install hvcompile's `plot` extra, or `pip install matplotlib`"
        )
    return kind


def literal(text: str) -> str:
    """A user's text as a label: matplotlib would read `$` as mathematics, and hide a leading `_`."""
    text = text.encode(errors="replace").decode().replace("$", r"\$")
    return " " + text if text.startswith("_") else text


@contextlib.contextmanager
def figure(path: str | PathLike[str], size: tuple[float, float] = (7.0, 4.2)) -> Iterator["Figure"]:
    """Yields a figure of `size` inches to draw on, and saves it when the block ends well."""
    kind = check_plot(path)

    import matplotlib
    from cycler import cycler
    from matplotlib.figure import Figure

    from hvcompile.files import write_atomic

    with matplotlib.rc_context({**_STYLE, "axes.prop_cycle": cycler(color=COLOURS)}):
        drawing = Figure(figsize=size)
        yield drawing
        image = io.BytesIO()
        drawing.savefig(image, format=kind, metadata=_METADATA[kind])
    write_atomic(path, image.getvalue())
