"""The rules of one hand of Chase the Ace."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

from numpy import ndarray

from cardstats import checks
from cardstats.cards import Deck
from cardstats.games.chase_the_ace.play import Hand, play_hand
from cardstats.games.chase_the_ace.strategies import Strategy, Threshold, Turn, tabulate
from cardstats.games.playable import Counted, written
from cardstats.mistakes import BadType, BadValue
from cardstats.results.chances import Chances
from cardstats.streams.philox import Stream

TIES = ("all", "first", "last")


@dataclass(frozen=True, init=False, repr=False)
class ChaseTheAce:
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
    >>> ChaseTheAce(6, strategy=Threshold(5), ties="first")
    ChaseTheAce(players=6, strategy=Threshold(5), ties='first')
    """

    players: int
    strategy: Threshold | Strategy
    deck: Deck = Deck()
    king_blocks: bool = False
    deck_king_blocks: bool = False
    ties: str = "all"

    event: ClassVar[str] = "loses"
    trial_name: ClassVar[str] = "hand"
    length_name: ClassVar[None] = None
    batch: ClassVar[int] = 2**15

    def __init__(
        self,
        players: int = 10,
        *,
        strategy: Threshold | Strategy | Callable[[Turn], float] | None = None,
        deck: Deck = Deck(),
        king_blocks: bool = False,
        deck_king_blocks: bool = False,
        ties: str = "all",
    ) -> None:
        players = checks.whole("players", players, 2, checks.MOST_PLAYERS)
        checks.instance("deck", deck, Deck)
        if deck.size <= players:
            raise BadValue(
                f"{players} players need at least {players + 1} cards, but {deck} has {deck.size}"
            )
        vars(self).update(
            players=players,
            deck=deck,
            king_blocks=checks.flag("king_blocks", king_blocks),
            deck_king_blocks=checks.flag("deck_king_blocks", deck_king_blocks),
            ties=checks.one_of("ties", ties, TIES),
        )
        if strategy is None:
            strategy = middle_threshold(deck)
        elif callable(strategy):
            strategy = tabulate(strategy, players, deck.ranks)
        elif not isinstance(strategy, Threshold | Strategy):
            raise BadType(
                "strategy must be a Threshold, a Strategy or a function of a Turn, "
                f"not {strategy!r:.60}"
            )
        strategy.table(players, deck.ranks)  # Refuses a strategy for another table or pack.
        vars(self).update(strategy=strategy)

    @classmethod
    def cuckoo(cls, players: int = 10, **fields: Any) -> Self:
        """Make the game in which kings block, both in a hand and on top of the pack.

        Examples
        --------
        >>> ChaseTheAce.cuckoo(5)
        ChaseTheAce(players=5, king_blocks=True, deck_king_blocks=True)
        """
        preset: dict[str, Any] = {"king_blocks": True, "deck_king_blocks": True}
        return cls(players, **preset | fields)

    @classmethod
    def le_her(cls, **fields: Any) -> Self:
        """Make Le Her: two players, kings that block, and ties that go to the dealer.

        Examples
        --------
        >>> ChaseTheAce.le_her() == ChaseTheAce.cuckoo(2, ties="first")
        True
        """
        preset: dict[str, Any] = {"players": 2, "ties": "first"}
        return cls.cuckoo(**preset | fields)

    @cached_property
    def swap_table(self) -> ndarray:
        """The strategy as swap chances, indexed ``[seat, lost or 0, held - 1]``."""
        table = self.strategy.table(self.players, self.deck.ranks)
        table.flags.writeable = False
        return table

    @property
    def seats_per_trial(self) -> tuple[int, int]:
        """The fewest and most seats that can lose one hand."""
        return 1, min(self.players, self.deck.suits) if self.ties == "all" else 1

    def blocking_rank(self, seat: int) -> int:
        """Return the rank that refuses this seat's swap, or 0 if none does."""
        blocks = self.deck_king_blocks if seat == self.players - 1 else self.king_blocks
        return self.deck.ranks if blocks else 0

    def play(self, seed: int, trial: int) -> Hand:
        """Play one hand in plain Python."""
        return play_hand(self, Stream(seed, trial))

    def count(self, seed: int, start: int, stop: int) -> Counted:
        """Play a block of hands with the kernel."""
        from cardstats.games.chase_the_ace.kernel import count

        return Counted(count(self, seed, start, stop))

    def exact(self, joint: bool, fractions: bool) -> Chances:
        """Solve the hand."""
        from cardstats.games.chase_the_ace.solver import chances

        return chances(self, joint, fractions)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "swap_table"}

    def __repr__(self) -> str:
        return written(self, strategy=middle_threshold(self.deck))


def middle_threshold(deck: Deck) -> Threshold:
    """Return the default strategy: swap the middle rank or lower."""
    return Threshold((deck.ranks + 1) // 2)


SAVED = (ChaseTheAce, Deck, Threshold, Strategy)  # What a saved run may name.
