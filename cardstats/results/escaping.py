"""Making a user's text safe to show. Each format then escapes its own special characters."""

import re

# Control characters, overrides of the writing direction, and what XML or UTF-8 cannot hold.
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(label: object) -> str:
    """Write a label on one line, with any character that could command a terminal spelled out."""
    text = " ".join(str(label).replace("\t", " ").splitlines())
    return UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)
