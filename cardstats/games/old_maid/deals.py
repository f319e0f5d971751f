"""The chance of every position that the deal can leave.

Groups are dealt one after another. What is known of a part-done deal is the *room* left in each
hand, and a list of rooms with the number of ways to reach each is in effect a polynomial. A
depth-first search multiplies it out once for every way to hold the groups that leave unpaired
cards. The groups that pair off at once, and the odd group, must then fill the room exactly, and the
ways for them to do that are tabled beforehand.
"""

from collections.abc import Iterator
from itertools import combinations_with_replacement
from math import factorial, prod
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from cardstats.compiling import kernel
from cardstats.games.old_maid.positions import Code, Positions

CHUNK = 2**20


class Splits(NamedTuple):
    """The ways to split one group among the seats, listed set by set of those left holding a card.

    A room is written twice: as a flat index, and with a bit field for each seat. Each field has a
    spare bit, set in `guards`, which a subtraction clears just when that seat has too little room.
    That needs every split to fit the dealt hands, or it would borrow from the next field.
    """

    first: ndarray  # Where each even set's splits begin.
    flat: ndarray
    fields: ndarray
    ways: ndarray
    guards: int
    width: int


class Search(NamedTuple):
    """The search's stack, by depth, kept between calls so that Ctrl-C is heard."""

    depth: ndarray
    next_set: ndarray
    repeats: ndarray  # How many groups have gone to the latest set.
    position: ndarray
    orders: ndarray  # The ways to choose which groups are which.
    terms: ndarray
    flat: ndarray
    fields: ndarray
    ways: ndarray


def dealt_positions(positions: Positions) -> Iterator[tuple[ndarray, ndarray]]:
    """Yield positions after the deal and their chances, a chunk at a time."""
    game, code = positions.game, positions.code
    groups, even_size, odd_size = positions.groups
    dealt = np.array(game.dealt)
    shape, width = tuple(dealt + 1), int(dealt[0]).bit_length() + 1
    as_flat = np.array([prod(shape[seat + 1 :]) for seat in range(game.players)])
    as_fields = 1 << width * np.arange(game.players)

    cards, ways, held_by = _splits(even_size, game.players)
    closing = _ways_to_fill(
        shape, _splits(odd_size, game.players), cards[held_by == 0], ways[held_by == 0], groups
    )
    closing /= factorial(len(game.pack)) // prod(map(factorial, game.dealt)) * 1.0
    fitting = (cards <= dealt).all(axis=1)
    by_set = [np.flatnonzero(fitting & (held_by == seats)) for seats in code.even_sets]
    order = np.concatenate([np.zeros(0, int), *by_set])
    first = np.cumsum([0, *map(len, by_set)])
    guards = int(as_fields.sum()) << width - 1
    splits = Splits(
        first, cards[order] @ as_flat, cards[order] @ as_fields, ways[order], guards, width
    )

    search = _new_search(groups + 1, most_terms(positions))
    search.position[0], search.orders[0], search.terms[0] = game.opener, 1, 1
    search.flat[0, 0], search.fields[0, 0] = dealt @ as_flat, dealt @ as_fields + guards
    search.ways[0, 0] = 1
    slots = np.zeros(closing.size, np.int32)
    while search.depth[0] >= 0:
        found, chances = np.empty(CHUNK, np.int64), np.empty(CHUNK)
        count = _search(code, splits, closing.ravel(), search, slots, found, chances)
        yield found[:count], chances[:count]


def most_terms(positions: Positions) -> int:
    """Bound the rooms in one list. They share their total, and each seat's parity."""
    return prod(cards // 2 + 1 for cards in positions.game.dealt[1:])


def _new_search(depths: int, terms: int) -> Search:
    next_set, repeats, position, lengths = np.zeros((4, depths), np.int64)
    flat, fields = np.zeros((2, depths, terms), np.int64)
    depth, orders, ways = np.zeros(1, np.int64), np.zeros(depths), np.zeros((depths, terms))
    next_set[0] = -1
    return Search(depth, next_set, repeats, position, orders, lengths, flat, fields, ways)


def _splits(size: int, players: int) -> tuple[ndarray, ndarray, ndarray]:
    """List each seat's cards in every split of a group, its ways, and the set left holding one."""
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
    groups, depth, count = len(search.terms) - 1, search.depth[0], 0
    while depth >= 0 and count < len(found):
        chosen = search.next_set[depth]
        if chosen < 0:  # A new node: let all the other groups pair off.
            search.next_set[depth] = -1 - chosen
            chance, odd_set = 0.0, 0
            for term in range(search.terms[depth]):
                chance += search.ways[depth, term] * closing[search.flat[depth, term]]
            for seat in range(code.players):
                odd_set |= (search.fields[depth, 0] >> seat * splits.width & 1) << seat
            if chance:
                found[count] = search.position[depth] + code.value[odd_set]
                chances[count] = chance * search.orders[depth]
                count += 1
        elif depth == groups or chosen == len(code.even_sets):
            depth -= 1
        else:  # Give one more group to a set. Sets never go back, so each holding is met once.
            search.next_set[depth] += 1
            repeats, search.repeats[depth] = search.repeats[depth] + 1, 0
            if _multiply(splits, chosen, search, depth, slots):
                search.position[depth + 1] = (
                    search.position[depth] + code.value[code.even_sets[chosen]]
                )
                search.orders[depth + 1] = search.orders[depth] * (groups - depth) / repeats
                depth += 1
                search.next_set[depth], search.repeats[depth] = -1 - chosen, repeats
    search.depth[0] = depth
    return count


@kernel
def _multiply(splits: Splits, chosen: int, search: Search, depth: int, slots: ndarray) -> int:
    """List the rooms left after one more group, held by the chosen set, and count them."""
    flat, fields, ways, terms = search.flat, search.fields, search.ways, 0
    for split in range(splits.first[chosen], splits.first[chosen + 1]):
        for term in range(search.terms[depth]):
            left = fields[depth, term] - splits.fields[split]
            if left & splits.guards == splits.guards:
                room = flat[depth, term] - splits.flat[split]
                slot = slots[room]  # Stale unless it points back at this room.
                if slot >= terms or flat[depth + 1, slot] != room:
                    slot = slots[room] = terms
                    flat[depth + 1, slot], fields[depth + 1, slot] = room, left
                    ways[depth + 1, slot] = 0
                    terms += 1
                ways[depth + 1, slot] += ways[depth, term] * splits.ways[split]
    search.terms[depth + 1] = terms
    return terms
