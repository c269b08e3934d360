"""Kernels for use from Python: compiled on first use, cached, and called through cffi."""

from hvcompile.runtime.errors import CompileError, FallbackWarning
from hvcompile.runtime.kernels import Kernel, load

__all__ = ["CompileError", "FallbackWarning", "Kernel", "load"]
