"""One hand of Chase the Ace. Start with `rules`."""
