"""Saved runs, users' own tables, and tables for publication."""
