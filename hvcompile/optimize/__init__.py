"""Steady-state SMS-EMOA, and problems to try it on."""
