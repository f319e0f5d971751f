"""Exact answers for Old Maid. Start with `positions`."""
