"""The fast engines of Chase the Ace: one hand, the 2015 script and whole games."""
