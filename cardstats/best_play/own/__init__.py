"""Best play for a game of the user's own."""
