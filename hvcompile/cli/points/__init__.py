"""The one reader of point files. It says what it assumed, and refuses what is not clear."""

from hvcompile.cli.points.reader import PointFile, read_files
from hvcompile.cli.points.sets import PointSet
from hvcompile.cli.points.source import PointFileError

__all__ = ["PointFile", "PointFileError", "PointSet", "read_files"]
