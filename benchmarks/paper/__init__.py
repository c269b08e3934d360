"""The optimisation experiments of Sandoval et al. (2022)."""
