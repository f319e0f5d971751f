"""Chase the Ace by listing every deal, in fractions. It shares no code with the package."""

from collections import Counter
from fractions import Fraction
from itertools import product

import cardstats as cs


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


def endings(game, ranks):
    """Yield each way a deal can go: where the final cards were dealt, and its chance."""
    king, dealer = game.deck.ranks, game.players - 1
    kings = tuple(s for s in range(game.players) if game.kings_shown and ranks[s] == king)

    def turn(seat, order, lost, moves, chance):
        if seat == game.players:
            yield order, chance
            return
        held, next_rank = ranks[order[seat]], ranks[order[seat + 1]]
        asks = Fraction(game.strategy(cs.Turn(game.players, seat, held, lost, moves, kings)))
        if seat in kings or seat + 1 in kings:
            asks = 0
        kings_block = game.deck_king_blocks if seat == dealer else game.king_blocks
        if asks < 1:
            yield from turn(seat + 1, order, None, (*moves, "keep"), chance * (1 - asks))
        if asks > 0 and kings_block and next_rank == king:
            yield from turn(seat + 1, order, None, (*moves, "blocked"), chance * asks)
        elif asks > 0:
            swapped = (*order[:seat], order[seat + 1], order[seat], *order[seat + 2 :])
            yield from turn(seat + 1, swapped, next_rank, (*moves, "swap"), chance * asks)

    return turn(0, tuple(range(game.players + 1)), None, (), Fraction(1))


def losers(game, ranks, order):
    final = [ranks[place] for place in order[:-1]]
    if game.deck_king_loses and order[-2] == game.players and final[-1] == game.deck.ranks:
        return (game.players - 1,)
    unmatched = [rank for rank in final if final.count(rank) == 1 and game.pairs_cancel]
    tied = tuple(seat for seat, rank in enumerate(final) if rank == min(unmatched or final))
    return tied if game.ties == "all" else (min(tied) if game.ties == "first" else max(tied),)


def loser_sets(game):
    """Return the chance of each set of losers."""
    chances = Counter()
    for ranks, dealt in deals(game.deck, game.players + 1):
        for order, chance in endings(game, ranks):
            chances[losers(game, ranks, order)] += dealt * chance
    return chances


def pair_chances(game):
    sets, seats = loser_sets(game), range(game.players)
    return [[sum(p for s, p in sets.items() if a in s and b in s) for b in seats] for a in seats]
