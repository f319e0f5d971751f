"""`ChaseTheAce.play`, for a row of hands at a time."""

from numba import uint8
from numpy import ndarray

from cardstats.compiling import inlined, pasted
from cardstats.engines.kernels.choices import compare, consult, first_sights, toss, watch
from cardstats.engines.kernels.plans import COMPARES, WATCHES, Plan, Rules
from cardstats.engines.kernels.table import NO_HAND, Table, copy, fill, row_for
from cardstats.games.chase_the_ace import turn
from cardstats.streams.rows import LANES, deal, to_ranks

_swaps, _after_turn = inlined(turn.swaps), inlined(turn.after_turn)
_standing = inlined(turn.standing)


@pasted
def deal_hands(rules: Rules, players: int, seed: int, stage: int, table: Table) -> None:
    """Deal a hand in each lane."""
    deal(
        seed, table.trials, stage, rules.ranks * rules.suits, players + 1, table.cards, table.words
    )
    to_ranks(table.cards, players + 1, rules.suits)


@pasted
def play_hands(plan: Plan, first: int, players: int, seed: int, stage: int, table: Table) -> None:
    """Play the hand in each lane, with the plan's seats from the `first` on.

    This leaves the final cards, their standings and the lowest of those on the table.
    """
    trials, words, cards, losts, memory, all_asks, _, house_standings, lowest = table
    rules = plan.rules
    fill(lowest, NO_HAND)
    copy(memory[0], losts[0])
    first_sights(plan.sights, rules, plan.seats[first].first_sight, players, cards)
    for seat in range(players):
        how, tosses = plan.seats[first + seat], words[seat % 4]
        held, found, asks = cards[seat], cards[seat + 1], all_asks[row_for(seat, len(all_asks))]
        lost, next_lost = losts[row_for(seat, len(losts))], losts[row_for(seat + 1, len(losts))]
        if how.tosses:
            toss(plan.tables, plan.sights, seed, trials, stage, seat, words)
        if how.method == COMPARES:
            compare(held, lost, how.threshold, how.keep_equal, asks)
        elif how.method == WATCHES:
            watch(plan.sights, how.blocker, held, lost, found, tosses, asks)
        else:
            consult(plan.tables, how, held, lost, tosses, asks)
        _swap(
            asks,
            how.blocker,
            held,
            found,
            memory[row_for(seat + 1, len(memory))],
            next_lost,
            lowest,
        )
    dealer_asks = all_asks[row_for(players - 1, len(all_asks))]
    _show_down(rules, players, cards, dealer_asks, house_standings, lowest)


@inlined
def _swap(
    asks: ndarray,
    blocker: int,
    own: ndarray,
    next_: ndarray,
    next_memory: ndarray,
    next_lost: ndarray,
    lowest: ndarray,
) -> None:
    for lane in range(LANES):
        held, found = own[lane], next_[lane]
        swapped = _swaps(asks[lane] != 0, found, blocker)
        final, next_[lane], next_lost[lane] = _after_turn(held, found, swapped, next_memory[lane])
        own[lane] = final
        lowest[lane] = final if final < lowest[lane] else lowest[lane]


@inlined
def _show_down(
    rules: Rules,
    players: int,
    cards: ndarray,
    dealer_asks: ndarray,
    standings: ndarray | None,
    lowest: ndarray,
) -> None:
    """Work out the standings, and the lowest of them, where they are not just the cards."""
    if standings is None:
        return
    fill(lowest, NO_HAND)
    for seat in range(players):
        card, standing = cards[seat], standings[seat]
        fill(standing, 0)  # At first, this counts the seats that have the same card.
        for other in range(players if rules.pairs_cancel else 0):
            other_card = cards[other]
            for lane in range(LANES):
                standing[lane] += card[lane] == other_card[lane]
        fatal = uint8(rules.ranks if rules.deck_king_loses and seat == players - 1 else 0)
        for lane in range(LANES):
            drew_king = (dealer_asks[lane] != 0) & (card[lane] == fatal)
            standing[lane] = own = uint8(_standing(card[lane], standing[lane] > 1, drew_king))
            lowest[lane] = own if own < lowest[lane] else lowest[lane]
