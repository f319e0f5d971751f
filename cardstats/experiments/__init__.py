"""Simulating and solving a game, and the experiments that are made of those."""
