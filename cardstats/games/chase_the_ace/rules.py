"""The rules of one hand of Chase the Ace."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from cardstats import checks, fields
from cardstats.cards import Deck
from cardstats.games.chance import Chance
from cardstats.games.chase_the_ace import turn
from cardstats.games.chase_the_ace.story import Hand, Move
from cardstats.games.playable import Playable
from cardstats.mistakes import BadValue

if TYPE_CHECKING:
    from numpy import ndarray

# Given a seat, its card and the card that it lost, this returns its chance of asking to swap.
Chooser = Callable[[int, int, int], float]


@dataclass(frozen=True, repr=False)
class ChaseTheAce(Playable):
    """One hand of Chase the Ace, also called Cuckoo and, for two players, Le Her.

    Each seat is dealt one card. From seat 0 on, each keeps its card or forces a swap with the next
    seat; the dealer, last, may swap with the top card of the pack. The lowest card loses.

    Parameters
    ----------
    players : int, default 10
        From 2 to 51, and fewer than the cards in the deck.
    strategy : Threshold, Strategy or function of a Turn, optional
        When to swap. A function returns a bool or a chance, and is turned into a `Strategy` at
        once. The default is a `Threshold` at the middle rank, which is 7.
    deck : Deck, default Deck()
        The pack, shuffled for every hand.
    king_blocks : bool, default False
        A seat that holds the top rank refuses a swap.
    deck_king_blocks : bool, default False
        A dealer who draws the top rank keeps the old card.
    ties : {"all", "first", "last"}, default "all"
        Who loses among equal lowest cards: all of them, the lowest seat or the highest seat.

    Examples
    --------
    >>> import cardstats as cs
    >>> ChaseTheAce(6, strategy=cs.Threshold(5), ties="first")
    ChaseTheAce(players=6, strategy=Threshold(5), ties='first')
    """

    players: int = fields.whole(
        "Seats at the table; the last is the dealer.", 10, 2, checks.MOST_PLAYERS
    )
    _: KW_ONLY
    strategy: Any = None
    deck: Deck = fields.part(Deck)
    king_blocks: bool = fields.flag("A seat holding a king refuses a swap.")
    deck_king_blocks: bool = fields.flag("A dealer who draws a king keeps the old card.")
    ties: str = fields.choice("Who loses a tie.", *turn.TIES)

    event = "loses"
    trial_name = "hand"
    length_name = None

    def __post_init__(self) -> None:
        # Strategies bring in numpy, which `cardstats --help` should not wait for.
        from cardstats.games.chase_the_ace.strategies import as_strategy

        super().__post_init__()
        if self.deck.size <= self.players:
            raise BadValue(
                f"{self.players} players need at least {self.players + 1} cards, "
                f"but {self.deck} has {self.deck.size}"
            )
        vars(self).update(strategy=as_strategy(self.strategy, self.players, self.deck))

    def play(self, chance: Chance, chooser: Chooser | None = None) -> Hand:
        """Deal and play one hand. The seats follow the game's strategy, or else the `chooser`."""
        dealt = chance.deal(self.players + 1)
        cards = list(dealt)  # The top of the pack sits after the dealer, like one more seat.
        moves, lost = [], turn.NO_RANK
        for seat in range(self.players):
            held, found = cards[seat], cards[seat + 1]
            asks = chance.toss((chooser or self.chance_of_asking)(seat, held, lost))
            swapped = turn.swaps(asks, found, self.blocking_rank(seat))
            moves.append(Move(held, lost or None, found if asks else None, asks and not swapped))
            cards[seat], cards[seat + 1], lost = turn.after_turn(held, found, swapped, turn.NO_RANK)
        final = cards[:-1]
        return Hand(self.deck, tuple(dealt), tuple(moves), tuple(final), self.losers(final))

    def chance_of_asking(self, seat: int, held: int, lost: int) -> float:
        """Look a turn up in the game's strategy."""
        return float(self.swap_table[seat, lost, held - 1])

    def blocking_rank(self, seat: int) -> int:
        """Return the rank that refuses this seat's swap, if any does."""
        blocks = self.deck_king_blocks if seat == self.players - 1 else self.king_blocks
        return self.deck.ranks if blocks else turn.NO_RANK

    def losers(self, final: list[int]) -> tuple[int, ...]:
        """Return the seats that lose with these final cards."""
        lowest, ties = [card == min(final) for card in final], turn.TIES.index(self.ties)
        return tuple(
            seat
            for seat in range(self.players)
            if turn.loses(lowest[seat], int(any(lowest[:seat])), int(any(lowest[seat + 1 :])), ties)
        )

    @classmethod
    def cuckoo(cls, players: int = 10, **others: Any) -> Self:
        """Make the game in which kings block, both in a hand and on top of the pack.

        Examples
        --------
        >>> ChaseTheAce.cuckoo(5)
        ChaseTheAce(players=5, king_blocks=True, deck_king_blocks=True)
        """
        preset: dict[str, Any] = {"king_blocks": True, "deck_king_blocks": True}
        return cls(players, **preset | others)

    @classmethod
    def le_her(cls, **others: Any) -> Self:
        """Make Le Her: two players, kings that block, and ties that go to the dealer.

        Examples
        --------
        >>> ChaseTheAce.le_her() == ChaseTheAce.cuckoo(2, ties="first")
        True
        """
        preset: dict[str, Any] = {"players": 2, "ties": "first"}
        return cls.cuckoo(**preset | others)

    @cached_property
    def swap_table(self) -> "ndarray":
        """The strategy as swap chances, indexed ``[seat, lost or 0, held - 1]``."""
        table = self.strategy.table(self.players, self.deck.ranks)
        table.flags.writeable = False
        return table

    @property
    def seats_per_trial(self) -> tuple[int, int]:
        """The fewest and most seats that can lose one hand."""
        return 1, min(self.players, self.deck.suits) if self.ties == "all" else 1

    @cached_property
    def pack(self) -> list[int]:
        """The rank of every card."""
        return self.deck.in_order()

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "swap_table"}

    def __repr__(self) -> str:
        return fields.written(self, strategy=ChaseTheAce(2, deck=self.deck).strategy)
