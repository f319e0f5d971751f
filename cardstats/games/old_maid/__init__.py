"""Old Maid. Start with `rules`."""
