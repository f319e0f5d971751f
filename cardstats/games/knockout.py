"""`Knockout`: a whole game, in which hands repeat until one player is left.

`pass_the_deal` and `seats_counted` are its rules. They keep to what numba can compile, so that a
compiled `OwnGame` is played by the very same code. A *place* counts from the dealer's left, and a
*seat* is where a player began.
"""

from collections.abc import Collection, Iterable, Iterator, MutableSequence, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cache, cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

from cardstats import checks, fields
from cardstats.errors import BadValue
from cardstats.games.chance import Chance
from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.games.playable import BaseGame, Column, Replay, each_trial
from cardstats.results.display import shown_as_printed
from cardstats.results.hand_replay import HandReplay
from cardstats.results.wording import ending, listed

if TYPE_CHECKING:
    from cardstats.games.own.game import OwnGame, OwnReplay

MOST_LIVES = 100
GOES_ON = -1


def pass_the_deal(
    seats: MutableSequence[int],
    lives: MutableSequence[int],
    size: int,
    losers: int,
    rotate: bool,
    redeal: bool,
) -> int:
    """Take a life at each place in the mask `losers`, and return how many players are left.

    The first `size` of `seats` and `lives` are by place. They are changed, ready for the next hand.
    """
    dealer_is_out = lives[size - 1] == losers >> (size - 1)
    left = 0
    for place in range(size):
        remaining = lives[place] - (losers >> place & 1)
        if remaining:
            seats[left], lives[left] = seats[place], remaining
            left += 1
    if redeal and not left:
        return size
    if rotate or dealer_is_out:  # The player on the dealer's left deals next, and so plays last.
        for place in range(1, left):
            seats[place - 1], seats[place] = seats[place], seats[place - 1]
            lives[place - 1], lives[place] = lives[place], lives[place - 1]
    return left


def seats_counted(seats: Sequence[int], size: int, players: int, first_out: bool) -> int:
    """Return the mask of the seats that had the event, if `size` are left, or else `GOES_ON`."""
    if size >= (players if first_out else 2):
        return GOES_ON
    still_in = 0
    for place in range(size):
        still_in |= 1 << seats[place]
    return still_in ^ ((1 << players) - 1) if first_out else still_in


class Player(NamedTuple):
    """Someone still in the game."""

    seat: int
    lives: int


Survivors = tuple[Player, ...]  # In playing order, so the dealer is last.
_player = cache(Player)  # A solver asks for the same few millions of times.


@dataclass(frozen=True)
class KnockoutReplay:
    """A game. `tables` holds who was playing before each hand, and after the last."""

    event: str
    tables: tuple[Survivors, ...]
    hands: tuple["HandReplay | OwnReplay", ...]
    seats: tuple[int, ...]

    @property
    def length(self) -> int:
        """The number of hands."""
        return len(self.hands)

    def columns(self) -> dict[str, list[int]]:
        """Return what `records` keeps, with 0 for a place that was not decided."""
        places, hands = [0] * len(self.tables[0]), [0] * len(self.tables[0])
        for table, after in pairwise(self.tables):
            still_in = {player.seat for player in after}
            for player in table:
                hands[player.seat] += 1
                if player.seat not in still_in:
                    places[player.seat] = len(after) + 1
        if len(self.tables[-1]) == 1:
            places[self.tables[-1][0].seat] = 1
        return {"place": places, "hands": hands}

    _repr_pretty_ = shown_as_printed

    def __str__(self) -> str:
        lines = []
        for number, hand in enumerate(self.hands):
            table, after = self.tables[number : number + 2]
            seats, lives = zip(*table, strict=True)
            lines.append(f"Hand {number + 1}: seats {_spaced(seats)}, with lives {_spaced(lives)}")
            lines += [f"  {line}" for line in hand.story(seats)]
            if out := sorted(set(seats) - {player.seat for player in after}):
                lines.append(f"  Out: {listed([f'seat {seat}' for seat in out])}")
            elif hand.seats and after == table:
                lines.append("  That would put everyone out, so the hand is dealt again")
        return "\n".join([*lines, ending(self.event, self.seats)])


def _spaced(numbers: tuple[int, ...]) -> str:
    return " ".join(map(str, numbers))


def _checked_lives(name: str, lives: Any) -> int | tuple[int, ...]:
    if isinstance(lives, str) or not isinstance(lives, Iterable):
        return checks.whole(name, lives, 1, MOST_LIVES)
    return tuple(checks.whole(name, each, 1, MOST_LIVES) for each in checks.in_order(name, lives))


def _parsed_lives(text: str) -> Any:
    """Read ``2`` or ``2,2,3``, leaving anything else for the check to refuse."""
    lives = tuple(int(word) if word.isdecimal() else word for word in fields.words(str(text)))
    return lives[0] if len(lives) == 1 else lives or text


@dataclass(frozen=True, repr=False)
class Knockout(BaseGame):
    """A whole game of Chase the Ace, or of a hand of your own, with results by starting seat.

    Hands repeat among the seats that have lives left, and each loser of a hand loses a life.

    Parameters
    ----------
    hand : ChaseTheAce or OwnGame, optional
        The rules and the starting table. It is played by those who are left, with seats counted
        from the current dealer, so its strategy must cover every size. An `OwnGame` must count who
        loses. The default is `ChaseTheAce`, for as many as `lives` or `strategies` lists, or ten.
    lives : int or list of int, default 1
        From 1 to 100: for everyone, or for each player by starting seat.
    strategies : list of strategies, optional
        One for each player by starting seat, in place of the hand's. It stays with the player as
        the deal moves.
    rotate : bool, default True
        Pass the deal to the left after every hand. Otherwise it passes only when the dealer is out.
    all_out : {"nobody", "redeal"}, default "nobody"
        If all who are left go out together, nobody wins; or no life is lost and the same dealer
        deals again. A hand that is dealt again still adds to the game's length.
    event : {"wins", "first_out"}, default "wins"
        With ``"first_out"`` the game ends at the first elimination.

    Examples
    --------
    >>> import cardstats as cs
    >>> cs.solve(cs.Knockout(cs.ChaseTheAce(2)), fractions=True).fractions
    (Fraction(656, 1275), Fraction(6946, 16575))
    >>> first_timid = cs.Knockout(strategies=[cs.Threshold(n) for n in (4, 7, 7)], lives=[3, 2, 2])
    >>> cs.solve(first_timid).probabilities.round(3)
    array([0.443, 0.275, 0.247])
    """

    hand: "ChaseTheAce | OwnGame" = fields.optional_part(ChaseTheAce)
    _: KW_ONLY
    lives: int | Sequence[int] = fields.checked(
        "Everyone's lives, or each player's by starting seat.",
        _checked_lives,
        example="N[,...]",
        parse=_parsed_lives,
        default=1,
    )
    strategies: Sequence[Any] | None = None
    rotate: bool = fields.flag(
        "Pass the deal after every hand.", True, phrase="the deal stays until the dealer is out"
    )
    all_out: str = fields.choice(
        "If the last all go out.",
        "nobody",
        "redeal",
        phrase="a hand that puts everyone out is dealt again",
    )
    event: str = fields.choice(
        "What to count.", "wins", "first_out", phrase="ending when the first player is out"
    )

    trial_name = "game"
    length_name = "hands"
    columns: ClassVar = {"place": Column("int8", missing_if_0=True), "hands": Column("int32")}

    def __post_init__(self) -> None:
        # It brings in numpy, which `cardstats --help` should not wait for.
        from cardstats.games.own.game import OwnGame

        super().__post_init__()
        if self.strategies is not None:
            vars(self).update(strategies=tuple(checks.in_order("strategies", self.strategies)))
        given = {"lives": self.lives, "strategies": self.strategies}
        listing = {name: len(each) for name, each in given.items() if isinstance(each, tuple)}
        if self.hand is None:
            vars(self).update(hand=ChaseTheAce(max(listing.values(), default=ChaseTheAce.players)))
        checks.instance("hand", self.hand, ChaseTheAce, OwnGame)
        if self.hand.event != "loses":
            raise BadValue(f"a hand must count who loses a life, but {self.hand} does not")
        for name, players in listing.items():
            if players != self.players:
                raise BadValue(
                    f"{name} must have one for each of {self.players} players, not {players}"
                )
        if len(set(self.starting_lives)) == 1:
            vars(self).update(lives=self.starting_lives[0])
        if self.strategies:
            vars(self).update(strategies=tuple(map(self.hand.as_strategy, self.strategies)))
        vars(self).update(dealer=self.hand.dealer)
        try:
            self.hands, self.hands_by_strategy  # noqa: B018 (making them checks the strategies)
        except BadValue as error:
            raise BadValue(
                f"a Knockout's table shrinks, so its strategy must cover 2 to {self.players} "
                f"players: {error}. Each player can have their own, with strategies= (--strategies)"
            ) from None

    @property
    def players(self) -> int:
        """The number of seats at the start."""
        return self.hand.players

    @property
    def starting_lives(self) -> Sequence[int]:
        """Each player's lives, by seat."""
        return (self.lives,) * self.players if isinstance(self.lives, int) else self.lives

    @cached_property
    def hands(self) -> dict[int, Any]:
        """The hand at every size of table that the game can pass through."""
        smaller = range(2 if self.event == "wins" else self.players, self.players)
        hands = {size: replace(self.hand, players=size) for size in smaller}
        return hands | {self.players: self.hand}

    @cached_property
    def hands_by_strategy(self) -> list[dict[int, Any]]:
        """For each different strategy, the `hands` in which all follow it."""
        return [
            {size: replace(hand, strategy=strategy) for size, hand in self.hands.items()}
            for strategy in dict.fromkeys(self.strategies or ())
        ] or [self.hands]

    @cached_property
    def strategy_numbers(self) -> tuple[int, ...]:
        """By seat: the place of its player's strategy in `hands_by_strategy`."""
        strategies = self.strategies or [None] * self.players
        return tuple(map(list(dict.fromkeys(strategies)).index, strategies))

    @property
    def description(self) -> tuple[str, ...]:
        """The game in plain words."""
        strategies_differ = len(self.hands_by_strategy) > 1
        hand = self.hands_by_strategy[0][self.players]
        if strategies_differ:
            hand = replace(hand, strategy=None)
        if isinstance(self.lives, int):
            lives = "1 life each" if self.lives == 1 else f"{self.lives} lives each"
        else:
            lives = f"lives of {_spaced(tuple(self.lives))} by seat"
        mix = ["a mix of strategies"] if strategies_differ else []
        return *hand.description, "whole games", lives, *mix, *fields.phrases(self)

    @property
    def seats_per_trial(self) -> tuple[int, int]:
        """The fewest and most seats that can have the event in one game."""
        most = self.hand.seats_per_trial[1]
        if self.event == "first_out":
            return 1, most
        return (0 if most > 1 and self.all_out == "nobody" else 1), 1

    @property
    def pack(self) -> list[int]:
        """The rank of every card."""
        return self.hand.pack

    def play(self, chance: Chance) -> KnockoutReplay:
        """Play hands until the game is over."""
        tables = [self.first_table()]
        hands = []
        while (seats := self.outcome(tables[-1])) is None:
            hands.append(self._play_hand(chance, tables[-1]))
            tables.append(self.after_hand(tables[-1], hands[-1].seats))
            chance.shuffle()
        return KnockoutReplay(self.event, tuple(tables), tuple(hands), seats)

    def _play_hand(self, chance: Chance, table: Survivors) -> "HandReplay | OwnReplay":
        chance.players = size = len(table)
        if not self.strategies:
            return self.hands[size].trial(chance)
        placed = [self.hands_by_strategy[self.strategy_numbers[seat]][size] for seat, _ in table]
        if not isinstance(self.hand, ChaseTheAce):
            return self.hands[size].trial(chance, lambda at, *asked: placed[at].policy(at, *asked))
        return self.hands[size].play(chance, lambda turn: placed[turn.seat].strategy_table(turn))

    def first_table(self) -> Survivors:
        """Seat the players."""
        return tuple(map(Player, range(self.players), self.starting_lives))

    def after_hand(self, table: Survivors, losers: Collection[int]) -> Survivors:
        """Take a life from the players at these places, and pass the deal."""
        seats, lives = map(list, zip(*table, strict=True))
        mask = sum([1 << place for place in losers])
        left = pass_the_deal(seats, lives, len(table), mask, self.rotate, self.all_out == "redeal")
        return tuple(map(_player, seats[:left], lives))

    def outcome(self, table: Survivors) -> tuple[int, ...] | None:
        """Return the seats that had the event, or None if the game goes on."""
        seats = [player.seat for player in table]
        mask = seats_counted(seats, len(table), self.players, self.event == "first_out")
        return None if mask == GOES_ON else tuple(s for s in range(self.players) if mask >> s & 1)

    def replays(self, seed: int, start: int, stop: int) -> Iterator[Replay]:
        """Play trials of a seed, keeping each step of a user's hand."""
        if isinstance(self.hand, ChaseTheAce):
            return super().replays(seed, start, stop)
        return each_trial(self, seed, range(start, stop), self.trial, self.hand.recorded_chance)

    def as_played(self) -> Self:
        """Return the game with its hand as that is played."""
        hand = self.hand.as_played()
        return self if hand is self.hand else replace(self, hand=hand)

    def hidden_difference(self, other: Self) -> str:
        """Say why this game is not equal to another that is printed in the same way."""
        if self.hand == other.hand:
            return super().hidden_difference(other)
        hand: BaseGame = self.hand
        return hand.hidden_difference(other.hand)
