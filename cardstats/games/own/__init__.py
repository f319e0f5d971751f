"""A game that a user writes as a function. Start with `game`."""
