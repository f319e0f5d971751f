"""The engines that run any game, by calling its `play`."""
