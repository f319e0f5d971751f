"""A whole game of Chase the Ace, until one player is left."""

from typing import TYPE_CHECKING, Any

from cardstats.games.chase_the_ace import options as hand
from cardstats.games.options import option

if TYPE_CHECKING:
    from cardstats.games.knockout.rules import Knockout

OPTIONS = [
    *hand.OPTIONS,
    option("--lives", default=1, help="Each player's lives."),
    option("--rotate/--no-rotate", default=True, help="Pass the deal after every hand."),
    option("--all-out", default="nobody", metavar="nobody|redeal", help="If the last all go out."),
    option("--event", default="wins", metavar="wins|first_out", help="What to count."),
]


def build(*, lives: int, rotate: bool, all_out: str, event: str, **fields: Any) -> "Knockout":
    """Make the game."""
    from cardstats.games.knockout.rules import Knockout

    event = event.replace("-", "_")
    return Knockout(hand.build(**fields), lives=lives, rotate=rotate, all_out=all_out, event=event)
