"""The rules of one hand of Chase the Ace."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Self, cast

from cardstats import checks, fields
from cardstats.cards import Deck, said
from cardstats.errors import BadValue
from cardstats.games.chance import Chance
from cardstats.games.chase_the_ace import turn
from cardstats.games.chase_the_ace.turn import Turn
from cardstats.games.playable import BaseGame, Column
from cardstats.results.hand_replay import HandReplay, Move

if TYPE_CHECKING:
    from numpy import ndarray

    from cardstats.games.chase_the_ace.information_sets import InformationSets, WatchersSets
    from cardstats.games.chase_the_ace.strategy_table import StrategyTable


@dataclass(frozen=True, repr=False)
class ChaseTheAce(BaseGame):
    """One hand of Chase the Ace, also called Cuckoo and, for two players, Le Her.

    Each seat is dealt one card. From seat 0 on, each keeps its card or forces a swap with the next
    seat; the dealer, last, may swap with the top card of the pack. The lowest card loses.

    Parameters
    ----------
    players : int, default 10
        From 2 to 51, and fewer than the cards in the deck.
    strategy : Threshold, Strategy, Watching or function of a Turn, optional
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
    kings_shown : bool, default False
        Each top-rank card dealt is turned face up. Its holder and the seat before it have no
        choice, and are seen to keep. It needs `king_blocks`.
    deck_king_loses : bool, default False
        A dealer who draws the top rank loses, alone. It cannot go with `deck_king_blocks`.
    pairs_cancel : bool, default False
        A rank that two or more seats end with is safe, and the lowest unmatched card loses. If
        every card is matched, the lowest loses as usual.

    Examples
    --------
    >>> import cardstats as cs
    >>> cs.ChaseTheAce(6, strategy=cs.Threshold(5), ties="first")
    ChaseTheAce(players=6, strategy=Threshold(5), ties='first')
    """

    players: int = fields.whole(
        "Seats at the table; the last is the dealer.", 10, 2, checks.MOST_PLAYERS
    )
    _: KW_ONLY
    strategy: Callable[[Turn], float] | None = None
    deck: Deck = fields.part(Deck)
    king_blocks: bool = fields.flag("A king in a hand blocks a swap.", phrase="kings block")
    deck_king_blocks: bool = fields.flag(
        "A king on top of the pack blocks the dealer.", phrase="kings in the pack block"
    )
    ties: str = fields.choice(
        "Who loses a tie.", *turn.TIES, phrase=lambda seat: f"the {seat} seat in a tie loses"
    )
    kings_shown: bool = fields.flag(
        "A king that is dealt is turned face up.", phrase="kings are shown"
    )
    deck_king_loses: bool = fields.flag(
        "A dealer who draws a king loses.", phrase="kings drawn by the dealer lose"
    )
    pairs_cancel: bool = fields.flag("Matched cards are safe.", phrase="pairs cancel")

    event = "loses"
    trial_name = "hand"
    length_name = None
    columns: ClassVar = {
        "dealt": Column("int8"),
        "held": Column("int8"),
        "lost": Column("int8", missing_if_0=True),
        "move": Column("int8", categories=turn.MOVES),
        "final": Column("int8"),
    }

    def __post_init__(self) -> None:
        # Strategies bring in numpy, which `cardstats --help` should not wait for.
        from cardstats.games.chase_the_ace.strategies import Watching, as_strategy

        super().__post_init__()
        if self.deck.size <= self.players:
            raise BadValue(
                f"{self.players} players need at least {self.players + 1} cards, "
                f"but {self.deck} has {self.deck.size}"
            )
        if self.kings_shown and not self.king_blocks:
            raise BadValue("kings_shown needs king_blocks, since kings are shown to refuse a swap")
        if self.deck_king_loses and self.deck_king_blocks:
            raise BadValue("choose deck_king_loses or deck_king_blocks, not both")
        sets = self.information_sets(watching=isinstance(self.strategy, Watching))
        vars(self).update(strategy=as_strategy(self.strategy, sets, self.deck))

    def play(self, chance: Chance, strategy: Callable[[Turn], float] | None = None) -> HandReplay:
        """Deal and play one hand. The seats follow the game's strategy, unless given another."""
        players, king, strategy = self.players, self.deck.ranks, strategy or self.strategy_table
        dealt = chance.deal(players + 1)
        cards = list(dealt)  # The top of the pack sits after the dealer, like one more seat.
        kings = tuple(seat for seat in range(players) if cards[seat] == self.shown_rank)
        moves: list[Move] = []
        lost = turn.NO_RANK
        for seat in range(players):
            held, found = cards[seat], cards[seat + 1]
            seen = Turn(players, seat, held, lost or None, tuple(m.name for m in moves), kings)
            has_choice = turn.has_choice(seat, kings)
            asks = chance.toss(strategy(seen) if has_choice else 0)
            swapped = turn.swaps(asks, found, self.blocking_rank(seat))
            blocked = asks and not swapped
            moves.append(Move(held, lost or None, found if asks else None, blocked, has_choice))
            cards[seat], cards[seat + 1], lost = turn.after_turn(held, found, swapped, turn.NO_RANK)
        final = cards[:-1]
        drew_king = self.deck_king_loses and swapped and found == king
        losers = self.losers(final, drew_king)
        return HandReplay(
            self.deck, tuple(dealt), tuple(moves), tuple(final), losers, kings, drew_king
        )

    def blocking_rank(self, seat: int) -> int:
        """Return the rank that refuses this seat's swap, if any does."""
        blocks = self.deck_king_blocks if seat == self.players - 1 else self.king_blocks
        return self.deck.ranks if blocks else turn.NO_RANK

    def losers(self, final: list[int], drew_king: bool) -> tuple[int, ...]:
        """Return the seats that lose with these final cards, if the dealer drew a losing king."""
        matched = [self.pairs_cancel and final.count(card) > 1 for card in final]
        drew = [False] * (self.players - 1) + [drew_king]
        standings = list(map(turn.standing, final, matched, drew))
        return self.after_ties([each == min(standings) for each in standings])

    def after_ties(self, lowest: list[bool]) -> tuple[int, ...]:
        """Return the seats that lose, given which of them stand lowest."""
        ties = turn.TIES.index(self.ties)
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
        >>> import cardstats as cs
        >>> cs.ChaseTheAce.cuckoo(5)
        ChaseTheAce(players=5, king_blocks=True, deck_king_blocks=True)
        """
        preset: dict[str, Any] = {"king_blocks": True, "deck_king_blocks": True}
        return cls(players, **preset | others)

    @classmethod
    def le_her(cls, **others: Any) -> Self:
        """Make Le Her: two players, kings that block, and ties that go to the dealer.

        Examples
        --------
        >>> import cardstats as cs
        >>> cs.ChaseTheAce.le_her() == cs.ChaseTheAce.cuckoo(2, ties="first")
        True
        """
        preset: dict[str, Any] = {"players": 2, "ties": "first"}
        return cls.cuckoo(**preset | others)

    def as_strategy(self, given: Any) -> Any:
        """Check one player's strategy, and return it as the game would keep it."""
        return replace(self, strategy=given).strategy

    def seated(self, strategies: Sequence[Any]) -> Self:
        """Return the hand in which each seat follows its own strategy."""
        from cardstats.games.chase_the_ace.strategies import strategy_over

        hands = [replace(self, strategy=strategy) for strategy in strategies]
        if len(set(hands)) == 1:
            return hands[0]
        watching = any(hand.watching for hand in hands)
        sets, table = self.information_sets(watching), hands[0].swap_chances(watching).copy()
        for seat, hand in enumerate(hands):
            table[sets.seat == seat] = hand.swap_chances(watching)[sets.seat == seat]
        return replace(self, strategy=strategy_over({sets: table}))

    @property
    def shown_rank(self) -> int:
        """The rank that is turned face up, if any is. It is shown because it blocks."""
        return self.blocking_rank(0) if self.kings_shown else turn.NO_RANK

    @cached_property
    def strategy_table(self) -> "StrategyTable":
        """The strategy in the one form that engines use, however it was written."""
        from cardstats.games.chase_the_ace.strategies import Strategy, StrategyTable, Threshold

        if isinstance(self.strategy, Threshold):
            return Strategy(self.strategy.table(self.players, self.deck.ranks))
        assert isinstance(self.strategy, StrategyTable)
        return self.strategy

    @property
    def watching(self) -> bool:
        """Whether the strategy watches the table."""
        return self.strategy_table.view != turn.NOT_WATCHING

    @property
    def watchers_sets(self) -> "WatchersSets":
        """The information sets of players who watch, which follow from the blocking rank."""
        return cast("WatchersSets", self.information_sets(watching=True))

    def information_sets(self, watching: bool) -> "InformationSets":
        """Return the sets of players who watch, or of those who go by their own cards."""
        from cardstats.games.chase_the_ace.information_sets import InformationSets, information_sets

        if not watching:
            return InformationSets(self.players, self.deck.ranks)
        blocker = self.blocking_rank(0)
        view = "kings" if self.shown_rank else "blocks" if blocker else "swaps"
        return information_sets(self.players, self.deck.ranks, view, blocker)

    def swap_chances(self, watching: bool) -> "ndarray":
        """Return the strategy over those sets, by [history, lost or 0, held - 1]."""
        if not watching:
            return self.swap_table
        if self.watching:
            return self.strategy_table.chances(self.players)
        return self.swap_table[self.watchers_sets.seat] * self.watchers_sets.choices

    @cached_property
    def swap_table(self) -> "ndarray":
        """The strategy as swap chances, indexed ``[seat, lost or 0, held - 1]``."""
        if self.watching:
            raise BadValue("a watching strategy has no swap table; call it with a Turn instead")
        table = self.strategy_table.chances(self.players)
        if self.shown_rank:
            # The seat before a king needs no such change, because asking would only be blocked.
            table[:, :, self.shown_rank - 1] = 0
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

    @property
    def description(self) -> tuple[str, ...]:
        """The game in plain words."""
        rules = fields.phrases(self)
        if self.deck.name(self.deck.ranks) != "K":
            rules = [phrase.replace("kings", "top-rank cards") for phrase in rules]
        if self.strategy != ChaseTheAce(2, deck=self.deck).strategy:
            rules.append(self._strategy_in_words())
        return "Chase the Ace", f"{self.players} players", *self.deck.description, *rules

    @property
    def house_rules(self) -> tuple[str, ...]:
        """A sentence for each house rule in force, and one for ties, as a player is told them."""
        king = said(self.deck.name(self.deck.ranks))
        sentences = [
            sentence.replace("A king", f"A{king[1:]}").replace("a king", king)
            for sentence in fields.sentences(self)
        ]
        losers = "all of them lose" if self.ties == "all" else f"the {self.ties} loses"
        return *sentences, f"If players tie for lowest, {losers}."

    def _strategy_in_words(self) -> str:
        from cardstats.games.chase_the_ace.strategies import Threshold

        if not isinstance(self.strategy, Threshold):
            return "a strategy that watches the table" if self.watching else "a custom strategy"
        ranks: Any = self.strategy.rank
        if isinstance(ranks, int):
            swaps = f"swapping {said(self.deck.name(ranks))} or lower" if ranks else "no swaps"
        else:
            limits = (self.deck.name(rank) if rank else "none" for rank in ranks)
            swaps = f"swapping up to {' '.join(limits)} by seat"
        return f"{swaps} unless it equals the card lost" if self.strategy.keep_equal else swaps

    def __getstate__(self) -> dict[str, Any]:
        derived = "swap_table", "strategy_table"
        return {name: value for name, value in vars(self).items() if name not in derived}

    def __repr__(self) -> str:
        return fields.written(self, strategy=ChaseTheAce(2, deck=self.deck).strategy)
