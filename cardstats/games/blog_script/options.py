"""Ten-player Chase the Ace as the 2015 script played it."""

from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from cardstats.games.blog_script.rules import BlogScript

OPTIONS: list[click.Option] = []


def build() -> "BlogScript":
    """Make the game."""
    from cardstats.games.blog_script.rules import BlogScript

    return BlogScript()
