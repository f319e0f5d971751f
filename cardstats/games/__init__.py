"""The games, one folder each. `playable` says what a folder provides."""
