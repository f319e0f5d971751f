"""A game of Old Maid."""

from typing import TYPE_CHECKING, Any

from cardstats.cards import Deck
from cardstats.games.options import DECK, option

if TYPE_CHECKING:
    from cardstats.games.old_maid.rules import OldMaid

OPTIONS = [
    option("--players", default=4, help="Seats at the table; the last is the dealer."),
    option("--odd-card", default="queen", metavar="queen|ace|joker", help="Removed, or added."),
    option("--pairs", default="rank", metavar="rank|colour", help="What makes a pair."),
    option("--first-draw", default=0, help="The seat that draws first."),
    option("--draw-from", default="right", metavar="right|left", help="Which neighbour offers."),
    option("--event", default="loses", metavar="loses|first_out", help="What to count."),
    *DECK,
]


def build(*, ranks: int, suits: int, event: str, **fields: Any) -> "OldMaid":
    """Make the game."""
    from cardstats.games.old_maid.rules import OldMaid

    return OldMaid(deck=Deck(ranks, suits), event=event.replace("-", "_"), **fields)
