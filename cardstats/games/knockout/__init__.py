"""A whole game of Chase the Ace: hands repeat until one player is left."""
