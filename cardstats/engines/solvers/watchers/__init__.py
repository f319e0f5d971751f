"""Exact answers for a hand in which the players watch the table. Start with `walk`."""
