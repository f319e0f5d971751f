"""The pack."""

from dataclasses import dataclass

from cardstats import fields
from cardstats.mistakes import BadValue

MOST_CARDS = 208
_FACES = {1: "A", 11: "J", 12: "Q", 13: "K"}


@dataclass(frozen=True)
class Deck:
    """A pack with one card of every rank in every suit.

    Parameters
    ----------
    ranks : int, default 13
        From 2 to 26. Ranks count from 1 (the ace, low) to `ranks` (the king).
    suits : int, default 4
        From 1 to 16, for at most 208 cards. Two packs together have 8 suits.

    Examples
    --------
    >>> Deck(10, 4).size
    40
    """

    ranks: int = fields.whole("Ranks in the pack.", 13, 2, 26)
    suits: int = fields.whole("Suits in the pack; 8 is two packs.", 4, 1, 16)

    def __post_init__(self) -> None:
        fields.check_fields(self)
        if self.size > MOST_CARDS:
            raise BadValue(
                f"a deck may have at most {MOST_CARDS} cards, "
                f"not {self.size} (ranks={self.ranks}, suits={self.suits})"
            )

    @property
    def size(self) -> int:
        """The number of cards."""
        return self.ranks * self.suits

    def in_order(self) -> list[int]:
        """List the rank of every card, aces first."""
        return [rank for rank in range(1, self.ranks + 1) for _ in range(self.suits)]

    def name(self, rank: int) -> str:
        """Write a rank as on the card: A, J, Q and K in a 13-rank pack, else its number."""
        return _FACES.get(rank, str(rank)) if self.ranks == 13 else str(rank)
