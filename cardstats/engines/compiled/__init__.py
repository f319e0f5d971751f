"""A user's own function, run through numba."""
