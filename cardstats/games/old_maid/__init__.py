"""Old Maid. Start with `rules` and `play`; `kernel` is the same game made fast."""
