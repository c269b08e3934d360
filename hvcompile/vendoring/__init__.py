"""Generated files in a user's repository: which a build writes, and why one on disk differs from it."""

from hvcompile.vendoring.plan import is_generated_files, plan_files
from hvcompile.vendoring.staleness import Staleness, compare

__all__ = ["Staleness", "compare", "is_generated_files", "plan_files"]
