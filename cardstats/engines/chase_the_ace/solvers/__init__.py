"""Exact solvers. `own_cards` stands on `seat_walk`, and `watchers` on `tree_walk`."""
