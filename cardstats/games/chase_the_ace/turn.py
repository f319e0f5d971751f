"""A turn and a showdown, each stated once.

The plain play calls these, the kernels compile them into their loops, and the solvers tabulate
them. So they use only numbers, and no branch that a vector instruction cannot take.
"""

TIES = ("all", "first", "last")
ALL, FIRST, LAST = range(3)
MOVES = ("keep", "swap", "blocked")
KEEP, SWAP, BLOCKED = range(3)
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
    """Say whether a seat loses, given whether it, an earlier or a later seat stands lowest.

    Each of the three may be 0 or 1, or a word with a bit for each of many hands or seats.
    """
    if ties == FIRST:
        return holds_lowest & ~earlier_holds
    if ties == LAST:
        return holds_lowest & ~later_holds
    return holds_lowest
