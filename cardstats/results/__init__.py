"""What simulating and solving give back, and the little that a result knows about its game."""
