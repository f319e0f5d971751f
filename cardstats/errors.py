"""The errors for bad input, which tell a user's mistake from a bug in cardstats.

They are also a `ValueError` or a `TypeError`, which is how a user's program catches them.
"""


class InputError(Exception):
    """Input that is refused. The message names the cause."""


class BadValue(InputError, ValueError):
    """A value, file or request that cannot be right."""


class BadType(InputError, TypeError):
    """An argument of the wrong kind."""
