"""The chance of every position that the deal can leave.

A *group* is cards that pair with one another. A *split* of a group gives c_i cards to seat i,
which can be done in size! / prod(c_i!) ways, and leaves one card with each seat whose c_i is odd.
Those seats are the group's *holders*. A position needs only each group's holders.

State: some groups have been given holders, and R(room) is the number of ways to have dealt them so
that seat i still has room for room_i cards. At first R is 1 at the sizes of the dealt hands.

Recurrence: giving one more group to the holders H makes

    R'(room - c) += R(room) * ways(c),    for each split c whose holders are H.

At any point, the groups that are left may all pair off at once, and the odd group fills what room
remains. `closing[room]` counts the ways for that, divided by the number of deals. So the position
has the chance

    orders * sum over rooms of R(room) * closing[room],

where `orders` counts the ways to choose which groups went to which holders. Each position is met
once, as a sorted list of its groups' holders. Neighbouring lists begin alike, and so share most
of the work.
"""

from collections.abc import Iterator
from itertools import combinations_with_replacement
from math import factorial, prod
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from cardstats.compiling import inlined, kernel
from cardstats.engines.old_maid.positions import Code, Positions

CHUNK = 2**20  # Positions tried between one look at Ctrl-C and the next.
INDEX_BITS = 24  # Enough to number the most rooms that the solver accepts.
INDEX = 2**INDEX_BITS - 1


class Splits(NamedTuple):
    """The splits of one group, listed by their holders.

    A split or a room is one integer. Its low bits are an index into `closing`, and above those is a
    bit field for each seat. Each field has a spare bit, set in `guards`, which a subtraction clears
    just when that seat has too little room. That needs every split to fit the dealt hands, or it
    would borrow from the next field.
    """

    first: ndarray  # Where the splits of each set of holders begin.
    cards: ndarray
    ways: ndarray
    guards: int


class Rooms(NamedTuple):
    """R after each number of groups, as a list of rooms and their ways."""

    lengths: ndarray
    rooms: ndarray
    ways: ndarray
    slots: ndarray  # By index: where a room was last put in a list.


def dealt_positions(positions: Positions) -> Iterator[tuple[ndarray, ndarray]]:
    """Yield positions after the deal and their chances, a chunk at a time."""
    game, code = positions.game, positions.code
    groups, even_size, odd_size = positions.groups
    dealt = np.array(game.dealt)
    shape, width = tuple(dealt + 1), int(dealt[0]).bit_length() + 1
    as_index = np.array([prod(shape[seat + 1 :]) for seat in range(game.players)])
    as_fields = 1 << INDEX_BITS + width * np.arange(game.players)
    as_integer, guards = as_fields + as_index, int(as_fields.sum()) << width - 1

    cards, ways, holders = _splits(even_size, game.players)
    odd_cards, odd_ways, _ = _splits(odd_size, game.players)
    pairing_off = cards[holders == 0], ways[holders == 0]
    closing = _ways_to_fill(shape, [(odd_cards, odd_ways)] + [pairing_off] * groups)
    closing /= float(factorial(len(game.pack)) // prod(map(factorial, game.dealt)))

    fitting = (cards <= dealt).all(axis=1)
    by_holders = [np.flatnonzero(fitting & (holders == seats)) for seats in code.even_sets]
    order = np.concatenate([np.zeros(0, int), *by_holders])
    first = np.cumsum([0, *map(len, by_holders)])
    splits = Splits(first, cards[order] @ as_integer, ways[order], guards)

    lists = groups + 1, most_rooms(positions)
    lengths, slots = np.ones(groups + 1, np.int64), np.zeros(closing.size, np.int32)
    rooms = Rooms(lengths, np.zeros(lists, np.int64), np.zeros(lists), slots)
    rooms.rooms[0, 0], rooms.ways[0, 0] = dealt @ as_integer + guards, 1
    odd_hands = dealt % 2 @ (1 << np.arange(game.players))
    chosen, total = np.zeros(groups, np.int64), positions.count_holdings()
    for done in range(0, total, CHUNK):
        count = min(CHUNK, total - done)
        found, chances = np.full(count, game.opener), np.zeros(count)
        _search(code, splits, closing.ravel(), rooms, odd_hands, chosen, found, chances)
        yield found[chances > 0], chances[chances > 0]


def most_rooms(positions: Positions) -> int:
    """Bound the rooms in one list. They share their total, and each seat's parity."""
    return prod(cards // 2 + 1 for cards in positions.game.dealt[1:])


def _splits(size: int, players: int) -> tuple[ndarray, ndarray, ndarray]:
    """List each seat's cards in every split of a group, its ways, and its holders as a mask."""
    seats = range(players)
    cards = [[to.count(s) for s in seats] for to in combinations_with_replacement(seats, size)]
    ways = [factorial(size) / prod(map(factorial, split)) for split in cards]
    return np.array(cards), np.array(ways), np.array(cards) % 2 @ (1 << np.arange(players))


def _ways_to_fill(shape: tuple[int, ...], groups: list[tuple[ndarray, ndarray]]) -> ndarray:
    """Count, by room, the ways to fill it with the first one or more groups, given their splits."""
    total, filled = np.zeros(shape), np.zeros(shape)
    filled.flat[0] = 1
    for cards, ways in groups:
        before, filled = filled, np.zeros(shape)
        for split, weight in zip(cards, ways, strict=True):
            if (split < shape).all():
                fitting = tuple(map(slice, shape - split))
                filled[tuple(slice(n, None) for n in split)] += weight * before[fitting]
        total += filled
    return total


@kernel
def _search(
    code: Code,
    splits: Splits,
    closing: ndarray,
    lists: Rooms,
    odd_hands: int,
    chosen: ndarray,
    found: ndarray,
    chances: ndarray,
) -> None:
    """Work out the next positions and their chances, moving `chosen` on like an odometer.

    `chosen` has the number of each group's set of holders. The number after the last set is for a
    group that pairs off. `odd_hands` is a mask of the seats that are dealt an odd number of cards.
    """
    groups, depth = len(chosen), 0
    for row in range(len(found)):
        while depth < groups and chosen[depth] < len(code.even_sets):
            _one_more_group(splits, chosen[depth], lists, depth)
            depth += 1
        odd_holders, orders, repeats = odd_hands, 1.0, 0
        for group in range(depth):
            holders = code.even_sets[chosen[group]]
            found[row] += code.value[holders]
            odd_holders ^= holders  # Only the odd group can fill an odd room.
            repeats = repeats + 1 if group and chosen[group] == chosen[group - 1] else 1
            orders *= (groups - group) / repeats
        found[row] += code.value[odd_holders]
        for place in range(lists.lengths[depth]):
            ways_to_close = closing[lists.rooms[depth, place] & INDEX]
            chances[row] += orders * lists.ways[depth, place] * ways_to_close
        if depth:
            depth -= 1
            chosen[depth:] = chosen[depth] + 1


@inlined
def _one_more_group(splits: Splits, holders: int, lists: Rooms, depth: int) -> None:
    """Work out R' from the R that has `depth` groups."""
    (lengths, rooms, ways, slots), length = lists, 0
    for split in range(splits.first[holders], splits.first[holders + 1]):
        for place in range(lengths[depth]):
            left = rooms[depth, place] - splits.cards[split]
            if left & splits.guards == splits.guards:
                slot = slots[left & INDEX]
                if slot >= length or rooms[depth + 1, slot] != left:  # It is not in this list yet.
                    slot = slots[left & INDEX] = length
                    rooms[depth + 1, slot], ways[depth + 1, slot] = left, 0
                    length += 1
                ways[depth + 1, slot] += ways[depth, place] * splits.ways[split]
    lengths[depth + 1] = length
