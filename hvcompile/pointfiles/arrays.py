"""A .npy file as a table."""

import io
import math
import tokenize
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from hvcompile.pointfiles.source import MAX_COLUMNS, MAX_LINES, PointFileError
from hvcompile.pointfiles.table import Floats, Rows, Table

MAGIC = b"\x93NUMPY"


def _load(data: bytes) -> np.ndarray:
    """Checks the header first, since np.load would allocate whatever size it claims."""
    stream = io.BytesIO(data)
    formats = np.lib.format
    try:
        old = formats.read_magic(stream) == (1, 0)
        shape, _, dtype = (formats.read_array_header_1_0 if old else formats.read_array_header_2_0)(stream)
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
    if math.prod(shape) * dtype.itemsize > len(data) - stream.tell():
        raise PointFileError(f"is a damaged .npy file: it is too short for its shape, {shape}")
    try:
        return np.load(io.BytesIO(data), allow_pickle=False)
    except (ValueError, TypeError) as error:
        raise PointFileError(f"is a damaged .npy file: {error}") from None


class ArrayTable(Table):
    unit = "row"

    def __init__(self, data: bytes) -> None:
        array = _load(data)
        self.array = array.reshape(-1, array.shape[-1])
        self.width = array.shape[-1]
        self.names = [""] * self.width
        self.aliases = []
        self.has_header = False
        self.numeric = frozenset(range(self.width))
        self.lines = np.arange(1, len(self.array) + 1)
        self.breaks = np.arange(array.shape[-2], len(self.array), array.shape[-2])
        self.notes = []

    def numbers(self, columns: Sequence[int], rows: Rows | None = None, missing: bool = False) -> Floats:
        array = self.array if rows is None else self.array[rows]
        return np.ascontiguousarray(array[:, list(columns)], dtype=np.float64)

    def cells(self, rows: Iterable[int]) -> Iterator[list[str]]:
        for row in rows:
            yield [
                str(value) if type(value) is int else repr(float(value)) for value in self.array[row].tolist()
            ]

    def texts(self, columns: Sequence[int]) -> list[tuple[str, ...]]:
        return [
            tuple(repr(value).removesuffix(".0") for value in row) for row in self.numbers(columns).tolist()
        ]
