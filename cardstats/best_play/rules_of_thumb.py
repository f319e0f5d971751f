"""A strategy cut down to rules that a player could use at the table, and put into words.

One that goes by a player's own cards is told as the nearest threshold, with its exceptions. A
watcher's is told as a limit for each of a few situations: swap any card up to the limit of the
first that applies. Information sets can be decided one by one, so each limit is simply the one that
saves most over all of its situation's sets.
"""

from collections import defaultdict
from itertools import groupby, pairwise, product
from typing import Any

import numpy as np
from numpy import ndarray

from cardstats.best_play.search import GOAL
from cardstats.best_play.trembling_hand import regrets, unmixed
from cardstats.cards import Deck, Rank, said
from cardstats.engines.chase_the_ace.solvers.move_values import HandDecisions
from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.games.chase_the_ace.strategies import Threshold
from cardstats.games.chase_the_ace.turn import KEEP, SWAP
from cardstats.results.wording import listed

NOT_WATCHING = (
    "This is best for one hand, for players who go only by their own card and any card just lost."
)
WATCHING = "This is best for one hand, for players who watch the table."
MOST_KEEPS = 3
# You were just handed a higher card than you lost, or an equal one where that is a case apart; a
# low card has stopped; or else 0, 1, 2, or 3 or more players have kept.
HIGHER, EQUAL, STOPPED, NONE_KEPT = range(4)
SITUATIONS = NONE_KEPT + MOST_KEEPS + 1
NO_CHOICE = -1

Limits = tuple[int | None, ...]  # By situation; None if it does not arise.


def scope(game: ChaseTheAce, watching: bool) -> str:
    """Say for whom some advice is best."""
    return f"{WATCHING} {stopping(game)}" if watching else NOT_WATCHING


def stopping(game: ChaseTheAce) -> str:
    """Say when a low card has stopped, under this game's rules."""
    blocked = "a swap was blocked, or " if game.blocking_rank(0) else ""
    return f"A low card has stopped if {blocked}a player kept a card handed to them."


def non_watchers_advice(game: ChaseTheAce) -> tuple[str, ...]:
    """Describe each seat's play, at every turn that it can meet if all play this way."""
    lines, handed = [], np.zeros(game.deck.ranks, bool)
    for chances in game.swap_table:
        possible = np.tile(handed, (game.deck.ranks + 1, 1))
        possible[0] = False
        possible[game.blocking_rank(0)] = False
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
    rules = [Threshold(*rule) for rule in product(map(Rank, range(deck.ranks + 1)), (False, True))]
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
    """Say what players do under the game's strategy, as in "the others ..."."""
    strategy = game.strategy
    if not isinstance(strategy, Threshold):
        return "watch the table, in a way of their own" if game.watching else "play their own way"
    limits: Any = strategy.rank
    if isinstance(limits, int):
        swaps = up_to(game.deck, limits)
    else:
        cards = [game.deck.name(rank) if rank else "none" for rank in limits]
        swaps = f"swap up to {listed(cards)} by seat"
    beats = "beats or equals" if strategy.keep_equal else "beats"
    return f"{swaps} (but keep a card that {beats} the one just lost)" if limits else swaps


class Situations:
    """Each of watchers' information sets, numbered by the situation that it is in."""

    def __init__(self, decisions: HandDecisions) -> None:
        game, sets = decisions.game, decisions.game.watchers_sets
        by_history = [
            STOPPED
            if "blocked" in moves or ("swap", "keep") in pairwise(moves)
            else NONE_KEPT + min(moves.count("keep"), MOST_KEEPS)
            for moves, _ in sets.histories
        ]
        _, lost, column = np.nonzero(sets.exists)
        self.held, self.seats = column + 1, decisions.seats
        self.numbers = decisions.by_history(np.array(by_history, np.int8))
        self.numbers[(lost > 0) & (self.held > lost)] = HIGHER
        if game.ties == "first" or game.pairs_cancel:  # An equal card is then usually safe.
            self.numbers[self.held == lost] = EQUAL
        self.numbers[~decisions.legal[SWAP]] = NO_CHOICE

    def best_limits(self, losses: ndarray, among: ndarray | bool = True) -> Limits:
        """Return the best limit for each situation, over all the sets or those marked."""
        limits: list[int | None] = []
        for situation in range(SITUATIONS):
            sets = np.flatnonzero((self.numbers == situation) & among)
            saved = np.bincount(self.held[sets], losses[KEEP, sets] - losses[SWAP, sets], 1)
            limits.append(int(saved.cumsum().argmax()) if losses[:, sets].any() else None)
        return tuple(limits)

    def table(self, by_seat: list[Limits]) -> ndarray:
        """Return the strategy that follows from each seat's limits."""
        # The last column is for `NO_CHOICE`.
        limits = np.array([[limit or 0 for limit in each] + [0] for each in by_seat])
        return unmixed(self.held <= limits[self.seats, self.numbers], 2)


def watchers_advice(decisions: HandDecisions, losses: ndarray) -> tuple[str, ...]:
    """Describe each seat's best play, given each move's losses."""
    situations, seats = Situations(decisions), range(decisions.game.players)
    limits = [situations.best_limits(losses, decisions.seats == seat) for seat in seats]
    by_set = regrets(situations.table(limits), losses, decisions.legal)
    given_up = np.bincount(decisions.seats, by_set)
    words = [_limits_in_words(decisions.game, each) for each in limits]
    return tuple(
        f"roughly, {w}" if lost > GOAL else w for w, lost in zip(words, given_up, strict=True)
    )


def _limits_in_words(game: ChaseTheAce, limits: Limits) -> str:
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
    if len(runs) > 1:
        rest = listed([f"{up_to(game.deck, limit)} if {_how_many(n)} kept" for limit, n in runs])
    else:
        rest = up_to(game.deck, runs[0][0]) if runs else ""
    if rest:
        parts.append(f"otherwise {rest}" if parts else rest)
    return "; ".join(parts) or "there is no choice that matters"


def _how_many(keeps: list[int]) -> str:
    if keeps[-1] == MOST_KEEPS:
        return f"{keeps[0]} or more"
    return listed([str(each or "nobody") for each in keeps], "or")
