"""Rules of thumb: a watching strategy cut down to a limit for each of a few situations.

A player swaps any card up to the limit of the first situation that applies. Turns can be decided
one by one, so each limit is simply the one that saves most over all of its situation's turns.
"""

from itertools import groupby, pairwise

import numpy as np
from numpy import ndarray

from cardstats.best_play.advice import up_to
from cardstats.engines.contracts import Values
from cardstats.games.chase_the_ace.information_sets import sights_of
from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.results.wording import listed

MOST_KEEPS = 3
# You were just handed a higher card than you lost, or an equal one where that is a case apart; a
# low card has stopped; or else 0, 1, 2, or 3 or more players have kept.
HIGHER, EQUAL, STOPPED, NONE_KEPT = range(4)
SITUATIONS = NONE_KEPT + MOST_KEEPS + 1
NO_CHOICE = -1

Limits = tuple[int | None, ...]  # By situation; None if it does not arise.


def situations(game: ChaseTheAce) -> ndarray:
    """Number each turn's situation, by [sight, lost or 0, held - 1]."""
    tree, ranks = sights_of(game.players, game.view), game.deck.ranks
    by_sight = [
        STOPPED
        if "blocked" in moves or ("swap", "keep") in pairwise(moves)
        else NONE_KEPT + min(moves.count("keep"), MOST_KEEPS)
        for moves, _ in tree.all
    ]
    lost, held = np.ogrid[: ranks + 1, 1 : ranks + 1]
    numbers = np.where(
        (lost > 0) & (held > lost), HIGHER, np.array(by_sight, np.int8)[:, None, None]
    )
    if game.ties == "first" or game.pairs_cancel:  # An equal card is then usually safe.
        numbers = np.where(held == lost, EQUAL, numbers)
    return np.where(tree.turns(ranks), numbers, NO_CHOICE)


def fitted(numbers: ndarray, values: Values) -> Limits:
    """Return the best limit for each situation."""
    limits: list[int | None] = []
    saving, at_stake = values.saving, values.if_asks + values.if_keeps
    for situation in range(SITUATIONS):
        turns = numbers == situation
        saved_up_to = np.append(0, saving.sum(axis=(0, 1), where=turns).cumsum())
        limits.append(int(saved_up_to.argmax()) if at_stake[turns].any() else None)
    return tuple(limits)


def table_of(numbers: ndarray, limits: Limits) -> ndarray:
    """Return the chances of asking that follow from some limits."""
    by_number = np.array([limit or 0 for limit in limits] + [0])  # The last is for `NO_CHOICE`.
    return (np.arange(1, numbers.shape[2] + 1) <= by_number[numbers]).astype(float)


def in_words(game: ChaseTheAce, limits: Limits) -> str:
    """Describe one seat's limits."""
    higher, equal, stopped, *by_keeps = limits
    parts = []
    for compares, limit in ("beats", higher), ("equals", equal):
        if limit is not None:
            choice = up_to(game.deck, limit) if limit else "keep it"
            parts.append(f"if handed a card that {compares} the one you lost, {choice}")
    if stopped is not None:
        parts.append(f"if a low card has stopped, {up_to(game.deck, stopped)}")
    known = {keeps: limit for keeps, limit in enumerate(by_keeps) if limit is not None}
    runs = [(limit, list(keeps)) for limit, keeps in groupby(known, known.__getitem__)]
    otherwise = [
        up_to(game.deck, limit) + f" if {_how_many(keeps)} kept" * (len(runs) > 1)
        for limit, keeps in runs
    ]
    if otherwise:
        parts.append("otherwise " * bool(parts) + listed(otherwise))
    return "; ".join(parts) or "there is no choice that matters"


def _how_many(keeps: list[int]) -> str:
    if keeps[-1] == MOST_KEEPS:
        return f"{keeps[0]} or more"
    return listed([str(each or "nobody") for each in keeps], "or")
