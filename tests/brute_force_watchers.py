"""Every deal of Chase the Ace at once, in floats, with both choices tried at every turn.

It shares no code with the package, and knows a strategy only by calling it.
"""

from collections import defaultdict

import numpy as np

import cardstats as cs


def every_deal(game):
    """Return every sequence of ranks that can be dealt, and its chance."""
    deck, cards = game.deck, game.players + 1
    ranks = np.indices([deck.ranks] * cards, np.int8).reshape(cards, -1).T + 1
    chance = np.ones(len(ranks))
    for place in range(cards):
        gone = (ranks[:, :place] == ranks[:, [place]]).sum(axis=1)
        chance *= (deck.suits - gone).clip(0) / (deck.size - place)
    return ranks[chance > 0], chance[chance > 0]


def who_loses(game, final, dealer_drew):
    copies = (final[:, :, None] == final[:, None, :]).sum(axis=2)
    at_risk = (copies == 1) | (not game.pairs_cancel)
    at_risk[~at_risk.any(axis=1)] = True
    loses = at_risk & (final == np.where(at_risk, final, 99).min(axis=1, keepdims=True))
    if game.ties == "first":
        loses &= loses.cumsum(axis=1) == 1
    if game.ties == "last":
        loses &= loses[:, ::-1].cumsum(axis=1)[:, ::-1] == 1
    if game.deck_king_loses and dealer_drew:
        loses[final[:, -1] == game.deck.ranks] = np.arange(game.players) == game.players - 1
    return loses.astype(float)


def turns_of(game):
    """Return each seat's chance of losing, and a dict of every turn that arises.

    Its values are the chance of meeting the turn, and then of that and losing by a swap or a keep.
    """
    players, king, turns = game.players, game.deck.ranks, {}

    def walk(cards, lost, moves, kings, reach):
        seat = len(moves)
        if seat == players:
            return who_loses(game, cards[:, :-1], moves[-1] == "swap")
        seen, which = np.unique(32 * lost.astype(int) + cards[:, seat], return_inverse=True)
        own = [cs.Turn(players, seat, s % 32, s // 32 or None, moves, kings) for s in seen.tolist()]
        forced = seat in kings or seat + 1 in kings
        asks = np.array([0 if forced else game.strategy(turn) for turn in own], float)[which]
        if_keeps = walk(cards, 0 * lost, (*moves, "keep"), kings, reach * (1 - asks))
        if_asks = if_keeps.copy()
        if not forced:
            blocks = game.deck_king_blocks if seat == players - 1 else game.king_blocks
            stuck = (cards[:, seat + 1] == king) & blocks
            swapped, asked = cards[~stuck], reach * asks
            swapped[:, [seat, seat + 1]] = swapped[:, [seat + 1, seat]]
            if_asks[~stuck] = walk(
                swapped, swapped[:, seat], (*moves, "swap"), kings, asked[~stuck]
            )
            if stuck.any():
                nothing = 0 * lost[stuck]
                if_asks[stuck] = walk(
                    cards[stuck], nothing, (*moves, "blocked"), kings, asked[stuck]
                )
        sums = [np.bincount(which, reach * x) for x in (1, if_asks[:, seat], if_keeps[:, seat])]
        turns.update({turn: three for turn, *three in zip(own, *sums, strict=True) if three[0]})
        return asks[:, None] * if_asks + (1 - asks[:, None]) * if_keeps

    ranks, chance = every_deal(game)
    shown = (ranks[:, :-1] == king) & game.kings_shown
    losing = np.zeros(players)
    for pattern in np.unique(shown, axis=0):
        these, kings = (shown == pattern).all(axis=1), tuple(np.flatnonzero(pattern).tolist())
        losing += chance[these] @ walk(ranks[these], 0 * ranks[these, 0], (), kings, chance[these])
    return losing, turns


def could_gain(game, watching=True):
    """Return what each seat could gain alone, by watching or by going by its own cards."""
    options = defaultdict(lambda: np.zeros(2))
    now, turns = turns_of(game)
    for turn, (_, if_asks, if_keeps) in turns.items():
        options[turn.seat, turn if watching else (turn.lost, turn.held)] += if_asks, if_keeps
    for (seat, _), both in options.items():
        now[seat] -= both.min()
    return now
