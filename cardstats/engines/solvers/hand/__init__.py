"""Exact answers for one hand of Chase the Ace. Start with `walk`."""
