"""Best responses and equilibria for one hand of Chase the Ace. Start with `values`."""
