"""Questions about the games, put together from simulating, solving and testing."""
