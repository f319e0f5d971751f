"""A strategy in words that a player could use at the table."""

from collections import defaultdict
from itertools import product

import numpy as np
from numpy import ndarray

from cardstats.cards import Deck
from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.games.chase_the_ace.strategies import Threshold
from cardstats.results.wording import listed


def advice(game: ChaseTheAce) -> tuple[str, ...]:
    """Describe each seat's play, at every turn that it can meet if all play this way."""
    lines, handed = [], np.zeros(game.deck.ranks, bool)
    for chances in game.swap_table:
        possible = np.tile(handed, (game.deck.ranks + 1, 1))
        possible[0] = False
        if game.king_blocks:
            possible[-1] = False
        if game.deck.suits == 1:
            possible[1:] &= ~np.eye(game.deck.ranks, dtype=bool)
        line = _unasked(game.deck, chances[0])
        if possible.any():
            line += f"; if handed a card, {_handed(game.deck, chances, possible)}"
        lines.append(line)
        handed = (chances[0] > 0) | ((chances > 0) & possible).any(axis=0)
    return tuple(lines)


def _unasked(deck: Deck, chances: ndarray) -> str:
    rank = int(np.append(chances == 1, False).argmin())
    extras = [
        _do(deck, held + 1, chances[held]) for held in range(rank, deck.ranks) if chances[held]
    ]
    return listed([_up_to(deck, rank)] * (rank > 0 or not extras) + extras)


def _handed(deck: Deck, chances: ndarray, possible: ndarray) -> str:
    """Give the threshold rule that is nearest to the seat's play, and then the exceptions.

    Among rules that are equally near, it is the one that does best against other kinds of player.
    """
    rules = [Threshold(*rule) for rule in product(range(deck.ranks + 1), (False, True))]
    wrong = {rule: rule.table(1, deck.ranks)[0] != chances for rule in rules}
    rule = min(rules, key=lambda rule: (wrong[rule][possible].sum(), wrong[rule][1:].sum()))
    assert isinstance(rule.rank, int)
    keep = f"keep it if it {'beats or equals' if rule.keep_equal else 'beats'} the one you lost"
    words = f"{keep}, and otherwise {_up_to(deck, rule.rank)}" if rule.rank else "keep it"

    after_losing = defaultdict(list)
    for lost, held in np.argwhere(wrong[rule] & possible).tolist():
        after_losing[held + 1, chances[lost, held]].append(lost)
    exceptions = [
        f"{_do(deck, held, chance)} if you lost {_any_of(deck, lost)}"
        for (held, chance), lost in sorted(after_losing.items())
    ]
    return f"{words} (but {listed(exceptions)})" if exceptions else words


def _up_to(deck: Deck, rank: int) -> str:
    if rank in (0, deck.ranks):
        return "swap anything" if rank else "never swap"
    return f"swap {_card(deck, rank)}{' or lower' * (rank > 1)}"


def _do(deck: Deck, held: int, chance: float) -> str:
    if chance in (0, 1):
        return f"{'swap' if chance else 'keep'} {_card(deck, held)}"
    return f"swap {_card(deck, held)} {chance:.1%} of the time"


def _any_of(deck: Deck, ranks: list[int]) -> str:
    if len(ranks) > 2 and ranks[-1] - ranks[0] == len(ranks) - 1:
        return f"anything from {_card(deck, ranks[0])} to {_card(deck, ranks[-1])}"
    return listed([_card(deck, rank) for rank in ranks], "or")


def _card(deck: Deck, rank: int) -> str:
    name = {"A": "ace", "J": "jack", "Q": "queen", "K": "king"}.get(deck.name(rank), str(rank))
    return f"{'an' if name in ('ace', '8', '11', '18') else 'a'} {name}"
