"""What the reader needs of a file, whether it is text or an array."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from hvcompile.messages import quote

Floats = NDArray[np.float64]
Rows = NDArray[np.intp]
Texts = NDArray[np.object_]


class Table(ABC):
    """Rows of cells. Rows and columns count from 0 here, and from 1 in messages."""

    width: int
    names: list[str]  # one per column; "" where it has none
    aliases: Sequence[list[str]] = ()  # every row of the header: a column answers to its name in each
    has_header = False  # the names are surely a header's, not words from a comment
    numeric: frozenset[int]  # the columns that hold mostly numbers
    lines: Rows  # where each row is in the file, from 1
    gaps: Rows  # the rows, other than the first, that follow a blank line or a comment
    breaks: Rows  # those of them that start a new set
    notes: list[str]  # what was assumed, for standard error
    unit = "line"

    # How the file is written, so that its rows can be written likewise.
    header_records: Sequence[str] = ()
    delimiter, decimal, encoding, byte_order_mark = " ", ".", "utf-8", ""

    def __len__(self) -> int:
        return len(self.lines)

    def place(self, row: int, column: int) -> str:
        return f"{self.unit} {self.lines[row]}, {self.describe(column)}"

    def describe(self, column: int) -> str:
        name = self.names[column]
        return f"column {column + 1} ({quote(name)})" if name else f"column {column + 1}"

    @abstractmethod
    def numbers(self, columns: Sequence[int], rows: Rows | None = None, missing: bool = False) -> Floats:
        """These columns, in these rows or in all. An empty cell is an error, or NaN if `missing`."""

    @abstractmethod
    def cells(self, rows: Iterable[int]) -> Iterable[list[str]]:
        """These rows as text, `width` cells each."""

    @abstractmethod
    def texts(self, columns: Sequence[int]) -> list[Texts]:
        """Each of these columns as an array of text, with one entry for every row."""
