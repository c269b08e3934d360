"""What the user can say about a file."""

from dataclasses import dataclass

from hvcompile.pointfiles.lines import SPACE
from hvcompile.pointfiles.source import PointFileError
from hvcompile.ranges import parse_ranges


@dataclass(frozen=True)
class Reading:
    """The commands' options of the same names, as typed."""

    columns: str | None = None
    maximize: str | None = None
    group_by: str | None = None
    violation: str | None = None
    header: bool | None = None
    delimiter: str | None = None
    decimal: str | None = None
    ignore_lines: str | None = None
    skip_missing: bool = False
    encoding: str = "utf-8"
    selecting: bool = False  # keep failed and infeasible points, which selection ranks last

    def parse_delimiter(self) -> str | None:
        given = self.delimiter or ""
        delimiter = {"tab": "\t", "\\t": "\t", "space": SPACE}.get(given.lower(), given)
        if given and (len(delimiter) > 1 or delimiter.isalnum() or delimiter in '"#.+-\r\n\0'):
            raise PointFileError(
                f"--delimiter {given!r} cannot part numbers. Give one character, tab or space."
            )
        return delimiter or None

    def ignored_lines(self, total: int) -> set[int]:
        """From 0, in a file of so many lines."""
        try:
            spans = parse_ranges(self.ignore_lines, 1, 999_999_999) if self.ignore_lines else []
        except ValueError:
            raise PointFileError(
                f"--ignore-lines {self.ignore_lines!r} is not a list of lines from 1, such as 1-3,40"
            ) from None
        return {line for span in spans for line in range(total)[span.start - 1 : span.stop - 1]}
