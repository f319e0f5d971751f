"""Exact solvers, each for the game that it knows."""
