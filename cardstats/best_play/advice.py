"""A strategy in words that a player could use at the table."""

from collections import defaultdict
from itertools import product

import numpy as np
from numpy import ndarray

from cardstats.cards import Deck, said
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
    return listed([up_to(deck, rank), *extras] if rank or not extras else extras)


def _handed(deck: Deck, chances: ndarray, possible: ndarray) -> str:
    """Give the threshold rule that is nearest to the seat's play, and then the exceptions.

    Among rules that are equally near, it is the one that does best against other kinds of player.
    """
    rules = [Threshold(*rule) for rule in product(range(deck.ranks + 1), (False, True))]
    wrong = {rule: rule.table(1, deck.ranks)[0] != chances for rule in rules}
    rule = min(rules, key=lambda rule: (wrong[rule][possible].sum(), wrong[rule][1:].sum()))
    assert isinstance(rule.rank, int)
    keep = f"keep it if it {'beats or equals' if rule.keep_equal else 'beats'} the one you lost"
    words = f"{keep}, and otherwise {up_to(deck, rule.rank)}" if rule.rank else "keep it"

    after_losing = defaultdict(list)
    for lost, held in np.argwhere(wrong[rule] & possible).tolist():
        after_losing[held + 1, chances[lost, held]].append(lost)
    exceptions = [
        f"{_do(deck, held, chance)} if you lost {_any_of(deck, lost)}"
        for (held, chance), lost in sorted(after_losing.items())
    ]
    return f"{words} (but {listed(exceptions)})" if exceptions else words


def up_to(deck: Deck, rank: int) -> str:
    """Write the rule of swapping this rank or lower."""
    if rank in (0, deck.ranks):
        return "swap anything" if rank else "never swap"
    card = card_in_words(deck, rank)
    return f"swap {card} or lower" if rank > 1 else f"swap {card}"


def _do(deck: Deck, held: int, chance: float) -> str:
    if chance in (0, 1):
        return f"{'swap' if chance else 'keep'} {card_in_words(deck, held)}"
    return f"swap {card_in_words(deck, held)} {chance:.1%} of the time"


def _any_of(deck: Deck, ranks: list[int]) -> str:
    if len(ranks) > 2 and ranks[-1] - ranks[0] == len(ranks) - 1:
        return f"anything from {card_in_words(deck, ranks[0])} to {card_in_words(deck, ranks[-1])}"
    return listed([card_in_words(deck, rank) for rank in ranks], "or")


def card_in_words(deck: Deck, rank: int) -> str:
    """Write a rank as it is said: "a 7", "an ace"."""
    return said(deck.name(rank))


def strategy_in_words(game: ChaseTheAce) -> str:
    """Write a game's strategy, with a threshold's cards by name if the pack has its own names."""
    strategy, deck = game.strategy, game.deck
    if isinstance(strategy, Threshold) and deck.names:
        cards = [rank and deck.name(rank) for rank in np.atleast_1d(strategy.rank).tolist()]
        strategy = Threshold(cards if len(cards) > 1 else cards[0], strategy.keep_equal)
    return str(strategy)


def rules_in_words(game: ChaseTheAce) -> str:
    """Describe a game's pack and house rules."""
    deck = game.deck
    king = card_in_words(deck, deck.ranks).capitalize()
    names = " ".join(map(deck.name, range(1, deck.ranks + 1)))
    tied = {"all": "all of them lose", "first": "the first loses", "last": "the last loses"}
    rules = {
        f"For a pack of {deck.size} cards, ranked {names} from the lowest": True,
        f"{king} in a hand blocks a swap": game.king_blocks and not game.kings_shown,
        f"{king} is turned face up, and blocks a swap": game.kings_shown,
        f"{king} on top of the pack blocks the dealer": game.deck_king_blocks,
        f"A dealer who draws {card_in_words(deck, deck.ranks)} loses": game.deck_king_loses,
        "Matched cards are safe": game.pairs_cancel,
        f"If players tie for lowest, {tied[game.ties]}": True,
    }
    return " ".join(f"{words}." for words, applies in rules.items() if applies)
