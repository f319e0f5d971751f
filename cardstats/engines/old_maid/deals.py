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

where `orders` counts the ways to choose which groups went to which holders. A depth-first search
meets each position once, by taking the sets of holders in a fixed order.
"""

from collections.abc import Iterator
from itertools import combinations_with_replacement
from math import factorial, prod
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from cardstats.compiling import kernel
from cardstats.engines.old_maid.positions import Code, Positions

CHUNK = 2**20


class Splits(NamedTuple):
    """The splits of one group, listed by their holders.

    A split or a room is written twice: as an index into `closing`, and `packed`, with a bit field
    of `width` bits for each seat. Each field has a spare bit, set in `guards`, which a subtraction
    clears just when that seat has too little room. That needs every split to fit the dealt hands,
    or it would borrow from the next field.
    """

    first: ndarray  # Where the splits of each set of holders begin.
    indexes: ndarray
    packed: ndarray
    ways: ndarray
    guards: int
    width: int


class Search(NamedTuple):
    """The search's stack, kept between calls so that Ctrl-C is heard.

    A depth is the number of groups that have been given holders. Each field has an entry for each.
    """

    top: ndarray  # One number: the depth that has been reached, or -1 when the search is over.
    next_holders: ndarray  # Which set of holders to try next.
    closed: ndarray  # Whether the position in which all the other groups pair off has been given.
    repeats: ndarray  # How many groups have gone to the latest set.
    position: ndarray
    orders: ndarray
    # R, as a list of rooms and their ways.
    rooms: ndarray  # The length of the list.
    indexes: ndarray
    packed: ndarray
    ways: ndarray


def dealt_positions(positions: Positions) -> Iterator[tuple[ndarray, ndarray]]:
    """Yield positions after the deal and their chances, a chunk at a time."""
    game, code = positions.game, positions.code
    groups, even_size, odd_size = positions.groups
    dealt = np.array(game.dealt)
    shape, width = tuple(dealt + 1), int(dealt[0]).bit_length() + 1
    as_index = np.array([prod(shape[seat + 1 :]) for seat in range(game.players)])
    as_packed = 1 << width * np.arange(game.players)
    guards = int(as_packed.sum()) << width - 1

    cards, ways, holders = _splits(even_size, game.players)
    pair_off = holders == 0
    odd_splits = _splits(odd_size, game.players)
    closing = _ways_to_fill(shape, odd_splits, cards[pair_off], ways[pair_off], groups)
    closing /= float(factorial(len(game.pack)) // prod(map(factorial, game.dealt)))

    fitting = (cards <= dealt).all(axis=1)
    by_holders = [np.flatnonzero(fitting & (holders == seats)) for seats in code.even_sets]
    order = np.concatenate([np.zeros(0, int), *by_holders])
    first = np.cumsum([0, *map(len, by_holders)])
    cards, ways = cards[order], ways[order]
    splits = Splits(first, cards @ as_index, cards @ as_packed, ways, guards, width)

    search = _new_search(groups + 1, most_rooms(positions))
    search.position[0], search.orders[0], search.rooms[0] = game.opener, 1, 1
    search.indexes[0, 0], search.packed[0, 0] = dealt @ as_index, dealt @ as_packed + guards
    search.ways[0, 0] = 1
    slots = np.zeros(closing.size, np.int32)
    while search.top[0] >= 0:
        found, chances = np.empty(CHUNK, np.int64), np.empty(CHUNK)
        count = _search(code, splits, closing.ravel(), search, slots, found, chances)
        yield found[:count], chances[:count]


def most_rooms(positions: Positions) -> int:
    """Bound the rooms in one list. They share their total, and each seat's parity."""
    return prod(cards // 2 + 1 for cards in positions.game.dealt[1:])


def _new_search(depths: int, most: int) -> Search:
    next_holders, closed, repeats, position, rooms = np.zeros((5, depths), np.int64)
    indexes, packed = np.zeros((2, depths, most), np.int64)
    top, orders, ways = np.zeros(1, np.int64), np.zeros(depths), np.zeros((depths, most))
    return Search(
        top, next_holders, closed, repeats, position, orders, rooms, indexes, packed, ways
    )


def _splits(size: int, players: int) -> tuple[ndarray, ndarray, ndarray]:
    """List each seat's cards in every split of a group, its ways, and its holders as a mask."""
    seats = range(players)
    cards = [[to.count(s) for s in seats] for to in combinations_with_replacement(seats, size)]
    ways = [factorial(size) / prod(map(factorial, split)) for split in cards]
    return np.array(cards), np.array(ways), np.array(cards) % 2 @ (1 << np.arange(players))


def _ways_to_fill(
    shape: tuple[int, ...], odd: tuple[ndarray, ...], cards: ndarray, ways: ndarray, groups: int
) -> ndarray:
    """Count, by room, the ways to fill it with the odd group and groups that pair off at once."""

    def times(filled: ndarray, cards: ndarray, ways: ndarray) -> ndarray:
        product = np.zeros(shape)
        for split, weight in zip(cards, ways, strict=True):
            if (split < shape).all():
                fitting = tuple(map(slice, shape - split))
                product[tuple(slice(n, None) for n in split)] += weight * filled[fitting]
        return product

    empty = np.zeros(shape)
    empty.flat[0] = 1
    total = filled = times(empty, *odd[:2])
    for _ in range(groups):
        filled = times(filled, cards, ways)
        total = total + filled
    return total


@kernel
def _search(
    code: Code,
    splits: Splits,
    closing: ndarray,
    search: Search,
    slots: ndarray,
    found: ndarray,
    chances: ndarray,
) -> int:
    """Go on with the search until it ends or `found` is full, and return how many were found."""
    groups, depth, count = len(search.rooms) - 1, search.top[0], 0
    while depth >= 0 and count < len(found):
        holders = search.next_holders[depth]
        if not search.closed[depth]:  # Let all the other groups pair off.
            search.closed[depth] = 1
            chance, odd_holders = 0.0, 0
            for room in range(search.rooms[depth]):
                chance += search.ways[depth, room] * closing[search.indexes[depth, room]]
            for seat in range(code.players):  # Only the odd group can fill an odd room.
                odd_holders |= (search.packed[depth, 0] >> seat * splits.width & 1) << seat
            if chance:
                found[count] = search.position[depth] + code.value[odd_holders]
                chances[count] = chance * search.orders[depth]
                count += 1
        elif depth == groups or holders == len(code.even_sets):
            depth -= 1
        else:  # Give one more group to this set, and then only to it or to later sets.
            search.next_holders[depth] += 1
            repeats, search.repeats[depth] = search.repeats[depth] + 1, 0
            if _one_more_group(splits, holders, search, depth, slots):
                position = search.position[depth] + code.value[code.even_sets[holders]]
                orders = search.orders[depth] * (groups - depth) / repeats
                depth += 1
                search.position[depth], search.orders[depth] = position, orders
                search.next_holders[depth], search.repeats[depth] = holders, repeats
                search.closed[depth] = 0
    search.top[0] = depth
    return count


@kernel
def _one_more_group(
    splits: Splits, holders: int, search: Search, depth: int, slots: ndarray
) -> int:
    """Work out R' at the next depth, and return how many rooms it has."""
    indexes, packed, ways, rooms = search.indexes, search.packed, search.ways, 0
    for split in range(splits.first[holders], splits.first[holders + 1]):
        for room in range(search.rooms[depth]):
            left = packed[depth, room] - splits.packed[split]
            if left & splits.guards == splits.guards:
                index = indexes[depth, room] - splits.indexes[split]
                slot = slots[index]  # Where the room is in the list, unless this is stale.
                if slot >= rooms or indexes[depth + 1, slot] != index:
                    slot = slots[index] = rooms
                    indexes[depth + 1, slot], packed[depth + 1, slot] = index, left
                    ways[depth + 1, slot] = 0
                    rooms += 1
                ways[depth + 1, slot] += ways[depth, room] * splits.ways[split]
    search.rooms[depth + 1] = rooms
    return rooms
