"""A turn and a showdown, each stated once.

The plain play calls these, the kernels compile them into their loops, and the solvers tabulate
them. So they use only numbers, and no branch that a vector instruction cannot take.
"""

TIES = ("all", "first", "last")
ALL, FIRST, LAST = range(3)
MOVES = ("keep", "swap", "blocked")
KEEP, SWAP, BLOCKED = range(3)
NO_RANK = 0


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


def loses(holds_lowest: int, earlier_holds: int, later_holds: int, ties: int) -> int:
    """Say whether a seat loses, given whether it, an earlier or a later seat has the lowest card.

    Each of the three may be 0 or 1, or a word with a bit for each of many hands or seats.
    """
    if ties == FIRST:
        return holds_lowest & ~earlier_holds
    if ties == LAST:
        return holds_lowest & ~later_holds
    return holds_lowest
