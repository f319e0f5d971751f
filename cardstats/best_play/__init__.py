"""Best play: one search over information sets, and the questions that stand on it."""
