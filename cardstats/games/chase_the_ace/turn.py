"""A turn: what a player knows, what happens, and who loses at the showdown.

Each rule is stated once. The plain play calls those functions, the kernels compile them into their
loops, and the solvers tabulate them. So they use only numbers, and no branch that a vector
instruction cannot take.
"""

from dataclasses import dataclass
from typing import Any, NoReturn

from cardstats import checks
from cardstats.errors import BadValue

TIES = ("all", "first", "last")
ALL, FIRST, LAST = range(3)
MOVES = ("keep", "swap", "blocked")
KEEP, SWAP, BLOCKED = range(3)
NOT_WATCHING = "cards"  # The view of a player who does not watch.
# The views of those who do, and the games that have them. `information_sets` explains each.
VIEWS = {
    "swaps": "no card in a hand blocks",
    "blocks": "a card blocks but is not shown",
    "kings": "the cards that block are shown",
}
NO_RANK = 0
DREW_KING = 0  # The standing of a king that a dealer loses for drawing: below every rank.
MATCHED = 32  # What a matched card adds to its standing, to put it above every unmatched one.


def has_choice(seat: int, kings: tuple[int, ...]) -> bool:
    """Say whether a seat may ask to swap, when these seats have a king face up."""
    return seat not in kings and seat + 1 not in kings


def swaps(asks: bool, found: int, blocking_rank: int) -> bool:
    """Say whether cards change hands, when the next seat (or the pack) holds `found`."""
    return asks & (found != blocking_rank)


def move(asks: bool, swapped: bool) -> int:
    """Return what the table sees a seat do, as a place in `MOVES`."""
    return 2 * asks - swapped


def after_turn(held: int, found: int, swapped: bool, lost: int) -> tuple[int, int, int]:
    """Return the seat's final card, the next seat's card, and the card that the next seat lost.

    `lost` is what the last of those is if there is no swap.
    """
    return found if swapped else held, held if swapped else found, found if swapped else lost


def standing(card: int, matched: bool, drew_king: bool) -> int:
    """Return where a final card stands at the showdown. The lowest standing loses."""
    return DREW_KING if drew_king else card + MATCHED * matched


def loses(holds_lowest: int, earlier_holds: int, later_holds: int, ties: int) -> int:
    """Say whether a seat loses, given whether it, an earlier or a later seat stands lowest."""
    if ties == FIRST:
        return holds_lowest & ~earlier_holds
    if ties == LAST:
        return holds_lowest & ~later_holds
    return holds_lowest


class _Unseen:
    """Stands for the moves and kings in a turn that does not show them. Any use is an error."""

    def _refuse(self, *_: Any) -> NoReturn:
        raise BadValue(
            "this Turn has no moves or kings; to be given them, wrap the strategy as "
            "Watching(function)"
        )

    __len__ = __iter__ = __getitem__ = __contains__ = __bool__ = __add__ = count = index = _refuse

    def __eq__(self, other: object) -> bool:
        return other is self or self._refuse()

    def __hash__(self) -> int:
        return 0

    def __reduce__(self) -> str:
        return "UNSEEN"


UNSEEN: Any = _Unseen()


@dataclass(frozen=True)
class Turn:
    """What a player knows when choosing whether to swap.

    Attributes
    ----------
    players : int
        The size of the table.
    seat : int
        From 0, on the dealer's left, to ``players - 1``, the dealer.
    held : int
        The rank in hand.
    lost : int or None
        The rank that the previous seat just took; None after no swap, or a blocked one.
    moves : tuple of str
        ``"keep"``, ``"swap"`` or ``"blocked"`` for each earlier seat.
    kings : tuple of int
        The seats with a king face up. Only a `Watching` strategy is given these last two.

    Examples
    --------
    >>> import cardstats as cs
    >>> def timid(turn):
    ...     return turn.held <= 3 and turn.lost is None
    >>> cs.ChaseTheAce(4, strategy=timid).strategy(cs.Turn(players=4, seat=0, held=3, lost=None))
    1.0
    """

    players: int
    seat: int
    held: int
    lost: int | None
    moves: tuple[str, ...] = UNSEEN
    kings: tuple[int, ...] = UNSEEN

    def __repr__(self) -> str:
        shown = (f"{name}={value!r}" for name, value in vars(self).items() if value is not UNSEEN)
        return f"Turn({', '.join(shown)})"


def checked_turn(turn: Turn, ranks: int) -> Turn:
    """Return a turn with its numbers in range, leaving out what was seen."""
    checks.instance("turn", turn, Turn)
    players = checks.whole("players", turn.players, 2, checks.MOST_PLAYERS)
    seat = checks.whole("seat", turn.seat, -players, players - 1) % players
    lost = None if turn.lost is None else checks.whole("lost", turn.lost, 1, ranks)
    return Turn(players, seat, checks.whole("held", turn.held, 1, ranks), lost)


def watched_turn(turn: Turn, ranks: int) -> Turn:
    """Return a turn with what was seen as tuples, or refuse one that contradicts itself."""
    own = checked_turn(turn, ranks)
    moves = [] if turn.moves is UNSEEN else checks.in_order("moves", turn.moves)
    moves = [checks.one_of("each move", move, MOVES) for move in moves]
    given = [] if turn.kings is UNSEEN else turn.kings
    seats = given if isinstance(given, set | frozenset) else checks.in_order("kings", given)
    last = own.players - 1
    kings = {checks.whole("each king's seat", s, -last - 1, last) % own.players for s in seats}
    if len(moves) != own.seat:
        raise BadValue(f"seat {own.seat} has seen {own.seat} moves, not {len(moves)}")
    if moves[-1:] == ["swap"] and own.lost is None:
        raise BadValue("the last move was a swap, so say which card was lost")
    if moves[-1:] != ["swap"] and own.lost is not None:
        raise BadValue("a card is lost only if the last move was a swap")
    return Turn(own.players, own.seat, own.held, own.lost, tuple(moves), tuple(sorted(kings)))
