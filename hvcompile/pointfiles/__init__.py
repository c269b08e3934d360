"""The one reader of point files. It says what it assumed, and refuses what is not clear."""

from hvcompile.pointfiles.reader import PointFile, read_files, read_variables
from hvcompile.pointfiles.sets import PointSet
from hvcompile.pointfiles.source import PointFileError

__all__ = ["PointFile", "PointFileError", "PointSet", "read_files", "read_variables"]
