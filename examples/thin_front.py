"""Thin a front to its ten best-spread points, with nothing but NumPy and the generated Python file.

hvcompile build default -o vendor
PYTHONPATH=vendor python examples/thin_front.py examples/front.txt
"""

import sys

import hvkernel
import numpy as np

KEEP = 10

points = np.loadtxt(sys.argv[1], ndmin=2)
ref = hvkernel.reference_point(points)

whole = hvkernel.hypervolume(points, ref)
kind = "exact" if whole.exact else f"between {whole.lower:.4f} and {whole.upper:.4f}"
print(f"{len(points)} points: hypervolume {whole.value:.4f} ({kind})")

# All at once: drop the least contributor until KEEP are left.
rows = hvkernel.select(points, KEEP, ref)
share = hvkernel.hypervolume(points[rows], ref).value / whole.value
print(f"select keeps {share:.1%} of it with rows {rows.tolist()}")

# One at a time, as an optimiser's archive sees them.
archive = hvkernel.Selector(KEEP, points.shape[1], ref)
for point in points:
    archive.push(point)
share = hvkernel.hypervolume(archive.points, ref).value / whole.value
print(f"Selector keeps {share:.1%} of it with rows {archive.ids.tolist()}")
