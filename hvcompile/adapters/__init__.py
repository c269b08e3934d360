"""Hypervolume selection inside pymoo, DEAP, pygmo and Optuna: one module for each."""
