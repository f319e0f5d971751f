"""The rules of Old Maid."""

from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import ClassVar

from cardstats import checks
from cardstats.cards import Deck
from cardstats.games.old_maid.pack import Card, pack_of
from cardstats.games.old_maid.play import Playthrough, play_game
from cardstats.games.playable import Counted, written
from cardstats.mistakes import BadValue
from cardstats.results.chances import Chances


@dataclass(frozen=True, repr=False)
class OldMaid:
    """A game of Old Maid.

    All the cards are dealt, from seat 0, and everyone discards pairs. The dealer offers their hand
    face down to the next seat with cards, who draws one, discards a pair if that makes one, and
    offers in turn. A seat with no cards is safe. The last holder loses.

    Parameters
    ----------
    players : int, default 4
        From 2 to 51, and no more than the cards.
    odd_card : {"queen", "ace", "joker"}, default "queen"
        Remove the queen (rank ``ranks - 1``) or the ace of clubs, or add a joker.
    pairs : {"rank", "colour"}, default "rank"
        Two cards of a rank make a pair, or only two of the same rank and colour.
    deck : Deck, default Deck()
    first_draw : int, default 0
        The seat that draws first.
    draw_from : {"right", "left"}, default "right"
        With ``"left"``, the French and German order, a seat draws from the next seat with cards,
        which then draws.
    event : {"loses", "first_out"}, default "loses"
        With ``"first_out"``, count all the seats emptied by the deal, or else the first to empty,
        the giver before the drawer. The game then ends there.

    Examples
    --------
    >>> import cardstats as cs
    >>> cs.solve(OldMaid(3)).probabilities.round(4)
    array([0.3936, 0.4022, 0.2042])
    """

    players: int = 4
    _: KW_ONLY
    odd_card: str = "queen"
    pairs: str = "rank"
    deck: Deck = Deck()
    first_draw: int = 0
    draw_from: str = "right"
    event: str = "loses"

    trial_name: ClassVar[str] = "game"
    length_name: ClassVar[str] = "draws"
    batch: ClassVar[int] = 2048

    def __post_init__(self) -> None:
        players = checks.whole("players", self.players, 2, checks.MOST_PLAYERS)
        checks.instance("deck", self.deck, Deck)
        pairs = "colour" if self.pairs == "color" else self.pairs
        vars(self).update(
            players=players,
            odd_card=checks.one_of("odd_card", self.odd_card, ("queen", "ace", "joker")),
            pairs=checks.one_of("pairs", pairs, ("rank", "colour")),
            first_draw=checks.whole("first_draw", self.first_draw, -players, players - 1) % players,
            draw_from=checks.one_of("draw_from", self.draw_from, ("right", "left")),
            event=checks.one_of("event", self.event, ("loses", "first_out")),
        )
        if len(self.pack) < players:
            raise BadValue(
                f"{players} players need at least {players} cards, but {self.deck} with "
                f"odd_card={self.odd_card!r} has {len(self.pack)}"
            )

    @cached_property
    def pack(self) -> tuple[Card, ...]:
        """The cards in play."""
        return pack_of(self.deck, self.odd_card, self.pairs)

    @property
    def dealt(self) -> tuple[int, ...]:
        """The number of cards dealt to each seat."""
        return tuple(len(self.pack[seat :: self.players]) for seat in range(self.players))

    @property
    def opener(self) -> int:
        """The seat whose turn comes first. A turn is to offer, or with ``"left"`` to draw."""
        return (self.first_draw - (self.draw_from == "right")) % self.players

    @property
    def seats_per_trial(self) -> tuple[int, int]:
        """The fewest and most seats that can have the event in one game."""
        return 1, 1 if self.event == "loses" else self.players - 1

    def play(self, seed: int, trial: int) -> Playthrough:
        """Play one game in plain Python."""
        return play_game(self, seed, trial)

    def count(self, seed: int, start: int, stop: int) -> Counted:
        """Play a block of games with the kernel."""
        from cardstats.games.old_maid.kernel import count

        return count(self, seed, start, stop)

    def exact(self, joint: bool, fractions: bool) -> Chances:
        """Solve the game."""
        from cardstats.games.old_maid.solver import chances

        return chances(self, joint, fractions)

    def __repr__(self) -> str:
        return written(self)


SAVED = (OldMaid, Deck)  # What a saved run may name.
