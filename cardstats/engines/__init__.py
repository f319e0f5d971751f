"""What runs a game's definition. `selection` picks the fastest engine that implements it."""
