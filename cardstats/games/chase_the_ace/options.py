"""One hand of Chase the Ace."""

from typing import TYPE_CHECKING

from cardstats.cards import Deck
from cardstats.games.options import DECK, option
from cardstats.mistakes import BadValue

if TYPE_CHECKING:
    from cardstats.games.chase_the_ace.rules import ChaseTheAce

OPTIONS = [
    option("--players", default=10, help="Seats at the table; the last is the dealer."),
    option(
        "--threshold",
        metavar="RANK[,...]",
        help="Swap this rank or lower; or one for each seat.  [default: the middle rank, 7]",
    ),
    option("--keep-equal", is_flag=True, help="Keep a card equal to the one just lost."),
    option("--king-blocks", is_flag=True, help="A seat holding a king refuses a swap."),
    option(
        "--deck-king-blocks", is_flag=True, help="A dealer who draws a king keeps the old card."
    ),
    option("--ties", default="all", metavar="all|first|last", help="Who loses a tie."),
    *DECK,
]


def build(
    *,
    players: int,
    threshold: str | None,
    keep_equal: bool,
    king_blocks: bool,
    deck_king_blocks: bool,
    ties: str,
    ranks: int,
    suits: int,
) -> "ChaseTheAce":
    """Make the game."""
    from cardstats.games.chase_the_ace.rules import ChaseTheAce, middle_threshold
    from cardstats.games.chase_the_ace.strategies import Threshold

    deck = Deck(ranks, suits)
    rank = middle_threshold(deck).rank
    if threshold is not None:
        try:
            by_seat = [int(each) for each in threshold.split(",")]
        except ValueError:
            raise BadValue(
                f"threshold must be a rank such as 7, or a list such as 6,7,7, not {threshold!r}"
            ) from None
        rank = by_seat if len(by_seat) > 1 else by_seat[0]
    return ChaseTheAce(
        players,
        strategy=Threshold(rank, keep_equal),
        deck=deck,
        king_blocks=king_blocks,
        deck_king_blocks=deck_king_blocks,
        ties=ties,
    )
