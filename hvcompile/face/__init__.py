"""The Python face of a kernel: checks, results, ids and saved state, over the interface in `engine`.

The cffi wrapper imports it and every generated NumPy file inlines it, so all modules here but `inline`
import only NumPy, the standard library and each other, and share one namespace.
"""
