"""What runs a game's definition. `choosing` picks the fastest engine that implements it."""
