"""Reading a user's table in three steps: its `cells`, then its `columns`, then `counting`."""
