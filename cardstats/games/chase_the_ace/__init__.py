"""One hand of Chase the Ace. Start with `rules` and `play`; `kernel` is the same hand made fast."""
