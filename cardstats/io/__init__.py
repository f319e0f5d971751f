"""Saved runs, users' own tables coming in, and tables going out."""
