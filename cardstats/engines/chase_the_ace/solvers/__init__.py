"""Exact solvers. `non_watchers` stands on `seat_walk`, and `watchers` on `tree_walk`."""
