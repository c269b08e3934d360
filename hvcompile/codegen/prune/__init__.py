"""Drops the definitions that the chosen calls cannot reach, so that templates need not say who uses what."""

from hvcompile.codegen.prune.c import prune_c
from hvcompile.codegen.prune.python import prune_python

__all__ = ["prune_c", "prune_python"]
