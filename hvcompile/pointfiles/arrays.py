"""A .npy file as a table."""

import io
import math
import tokenize
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from hvcompile.pointfiles.source import MAX_COLUMNS, MAX_LINES, PointFileError
from hvcompile.pointfiles.table import Floats, Rows, Table, Texts

MAGIC = b"\x93NUMPY"


def _load(data: bytes) -> np.ndarray:
    """Not np.load, which allocates whatever size a header claims, and ignores what follows the array."""
    stream = io.BytesIO(data)
    formats = np.lib.format
    try:
        old = formats.read_magic(stream) == (1, 0)
        shape, fortran, dtype = (formats.read_array_header_1_0 if old else formats.read_array_header_2_0)(
            stream
        )
    except (ValueError, TypeError, SyntaxError, RecursionError, tokenize.TokenError):
        raise PointFileError("is a damaged .npy file: its header cannot be read") from None
    if dtype.kind not in "fiub":
        raise PointFileError(
            f"holds values of type {dtype}, not real numbers. Save it as an array of floats."
        )
    if len(shape) not in (2, 3):
        raise PointFileError(f"has shape {shape}, not (points, objectives) or (sets, points, objectives)")
    if min(shape) <= 0:
        raise PointFileError("holds no points")
    if math.prod(shape[:-1]) > MAX_LINES or shape[-1] > MAX_COLUMNS:
        raise PointFileError(
            f"has shape {shape}; the limits are {MAX_LINES:,} rows and {MAX_COLUMNS:,} columns"
        )
    surplus = len(data) - stream.tell() - math.prod(shape) * dtype.itemsize
    if surplus < 0:
        raise PointFileError(f"is a damaged .npy file: it is too short for its shape, {shape}")
    if surplus > 0:
        raise PointFileError("holds more after its first array. Save one array a file; np.stack makes sets.")
    return np.frombuffer(data, dtype, offset=stream.tell()).reshape(shape, order="F" if fortran else "C")


class ArrayTable(Table):
    unit = "row"

    def __init__(self, data: bytes) -> None:
        array = _load(data)
        self.array = array.reshape(-1, array.shape[-1])
        self.width, rows = array.shape[-1], len(self.array)
        self.names, self.notes = [""] * self.width, []
        self.numeric = frozenset(range(self.width))
        self.lines = np.arange(1, rows + 1)
        self.breaks = self.gaps = np.arange(array.shape[-2], rows, array.shape[-2])

    def numbers(self, columns: Sequence[int], rows: Rows | None = None, missing: bool = False) -> Floats:
        return np.ascontiguousarray(
            self.array[:, list(columns)][... if rows is None else rows], dtype=np.float64
        )

    def cells(self, rows: Iterable[int]) -> Iterator[list[str]]:
        for row in rows:
            yield [repr(value if type(value) is int else float(value)) for value in self.array[row].tolist()]

    def texts(self, columns: Sequence[int]) -> list[Texts]:
        values = self.numbers(columns).T.tolist()
        return [np.array([repr(value).removesuffix(".0") for value in own], object) for own in values]
