"""A game that a user writes as one function."""
