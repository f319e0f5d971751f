"""Chase the Ace by listing every deal, in fractions. It shares no code with the package."""

from collections import Counter
from fractions import Fraction
from itertools import product


def deals(deck, cards):
    """Yield every sequence of ranks, with its chance."""
    for ranks in product(range(1, deck.ranks + 1), repeat=cards):
        chance = Fraction(1)
        for place, rank in enumerate(ranks):
            chance *= Fraction(deck.suits - ranks[:place].count(rank), deck.size - place)
            if not chance:
                break
        if chance:
            yield ranks, chance


def endings(game, ranks, table=None):
    """Yield each way a deal can go: where the final cards were dealt, the choices, its chance."""
    table = game.swap_table if table is None else table

    def turn(seat, order, lost, choices, chance):
        if seat == game.players:
            yield order, choices, chance
            return
        held, next_rank = ranks[order[seat]], ranks[order[seat + 1]]
        asks = Fraction(table[seat, lost, held - 1])
        kings_block = game.deck_king_blocks if seat == game.players - 1 else game.king_blocks
        if asks < 1:
            kept = (*choices, (lost, held, False))
            yield from turn(seat + 1, order, 0, kept, chance * (1 - asks))
        if asks > 0:
            asked = (*choices, (lost, held, True))
            if kings_block and next_rank == game.deck.ranks:
                yield from turn(seat + 1, order, 0, asked, chance * asks)
            else:
                swapped = (*order[:seat], order[seat + 1], order[seat], *order[seat + 2 :])
                yield from turn(seat + 1, swapped, next_rank, asked, chance * asks)

    return turn(0, tuple(range(game.players + 1)), 0, (), Fraction(1))


def losers(game, ranks, order):
    final = [ranks[place] for place in order[:-1]]
    tied = tuple(seat for seat, rank in enumerate(final) if rank == min(final))
    return tied if game.ties == "all" else (min(tied) if game.ties == "first" else max(tied),)


def loser_sets(game):
    """Return the chance of each set of losers."""
    chances = Counter()
    for ranks, dealt in deals(game.deck, game.players + 1):
        for order, _, chance in endings(game, ranks):
            chances[losers(game, ranks, order)] += dealt * chance
    return chances


def pair_chances(game):
    sets, seats = loser_sets(game), range(game.players)
    return [[sum(p for s, p in sets.items() if a in s and b in s) for b in seats] for a in seats]


def could_gain(game):
    """Return what each seat could gain alone, in floats, by trying both choices at every turn."""
    dealt, gains = list(deals(game.deck, game.players + 1)), []
    for seat in range(game.players):
        table, losses = game.swap_table.copy(), Counter()
        table[seat] = 0.5
        for ranks, deal_chance in dealt:
            for order, choices, chance in endings(game, ranks, table):
                if seat in losers(game, ranks, order):
                    losses[choices[seat]] += 2 * float(deal_chance) * float(chance)
        gain = 0
        for lost, held in {choice[:2] for choice in losses}:
            asks, keeps = losses[lost, held, True], losses[lost, held, False]
            chance = game.swap_table[seat, lost, held - 1]
            gain += chance * asks + (1 - chance) * keeps - min(asks, keeps)
        gains.append(gain)
    return gains
