"""The games' definitions: fields, and a plain play of one trial. Nothing here is compiled."""
