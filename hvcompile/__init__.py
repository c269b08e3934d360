"""Compile hypervolume models to standalone C and NumPy."""
