"""The best strategy for one hand of Chase the Ace, each seat minimising its own chance of losing.

Players go by their own card and any card just lost or, if they are *watching*, by all they can see.
"""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray

from cardstats import checks
from cardstats.best_play.advice import advice
from cardstats.best_play.rules_of_thumb import fitted, in_words, situations, table_of
from cardstats.best_play.search import (
    check_reach,
    own_card_replies,
    search,
    watched_values,
    watchers_search,
)
from cardstats.best_play.trembling_hand import best_replies
from cardstats.engines.chase_the_ace.solvers.move_values import own_card_values, walks_at_once
from cardstats.engines.chase_the_ace.solvers.watchers import MOST_THREADS, watched_table
from cardstats.engines.contracts import Values
from cardstats.errors import BadValue
from cardstats.experiments._solve import solve
from cardstats.games.chase_the_ace.information_sets import sights_of
from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.games.chase_the_ace.strategies import Strategy
from cardstats.games.chase_the_ace.watching import Watching, WatchingTables
from cardstats.games.knockout import Knockout
from cardstats.games.playable import check_game
from cardstats.progress import progress_bar
from cardstats.results.chances import Chances
from cardstats.results.wording import as_html, numbered
from cardstats.stats.verdicts import Verdict
from cardstats.threads import cores, thread_pool

CONVERGED = 1e-9
NEAR_ENOUGH = 1e-6  # To be played as the best.
OWN_CARDS = (
    "This is best for one hand, for players who go only by their own card and any card just lost."
)
WATCHING = "This is best for one hand, for players who watch the table."
STOPPING = "A low card has stopped if a swap was blocked, or a player kept a card handed to them."


@dataclass(frozen=True, kw_only=True, eq=False)
class BestResponse(Verdict):
    """One seat's best play against the rest.

    Attributes
    ----------
    strategy : Strategy or Watching
        The whole table's, with that seat changed.
    probability : float
        The seat's chance of losing with it.
    gain : float
        How much lower that is than before.
    advice : str
        The seat's part, in words. A watcher's begins "roughly" if the words leave anything out.
    game : ChaseTheAce
        The game, played with `strategy`.
    """

    strategy: Strategy | Watching
    probability: float
    gain: float
    advice: str
    game: ChaseTheAce


@dataclass(frozen=True, kw_only=True, eq=False)
class Equilibrium(Verdict):
    """A strategy from which no seat gains by straying alone.

    Attributes
    ----------
    strategy : Strategy or Watching
    chances : Chances
        Of losing one hand at the full table, when all play by it.
    nash_conv : float
        The sum of what each seat could still gain alone; the largest, if there are several tables.
    converged : bool
        Whether that is at most 1e-9.
    gains : ndarray
        How much more each seat would lose if it alone went back to the game's own strategy.
    advice : tuple of str
        Each seat's part at the full table, in words, as in a `BestResponse`.
    """

    strategy: Strategy | Watching
    chances: Chances
    nash_conv: float
    converged: bool
    gains: ndarray
    advice: tuple[str, ...]

    def to_frame(self) -> pd.DataFrame:
        """Return each seat's chance of losing, gain and advice."""
        return self.chances.to_frame()[["probability"]].assign(gain=self.gains, advice=self.advice)

    def __str__(self) -> str:
        seats = (f"seat {seat}: {words}" for seat, words in enumerate(self.advice))
        return "\n".join([self.sentence, *seats])

    def _repr_html_(self) -> str:
        with pd.option_context("display.max_colwidth", None):
            return as_html([self.sentence], self.to_frame().to_html())


def best_response(game: ChaseTheAce, seat: int, *, watching: bool = False) -> BestResponse:
    """Work out exactly one seat's best strategy, while the others keep to the game's.

    Parameters
    ----------
    game : ChaseTheAce
    seat : int
        -1 is the dealer.
    watching : bool, default False
        Let the seat use the moves and kings that it sees, and not only its own cards.

    Returns
    -------
    BestResponse

    Examples
    --------
    >>> round(best_response(ChaseTheAce(3), seat=1).probability, 6)
    0.372859
    """
    checks.instance("game", game, ChaseTheAce)
    seat = checks.seat("seat", seat, numbered(game.players))
    (response,) = best_responses(game, [seat], checks.flag("watching", watching))
    return response


def best_responses(game: ChaseTheAce, seats: list[int], watching: bool) -> list[BestResponse]:
    """Work out these seats' `best_response`, which costs little more than one."""
    by_sight = watching or game.watching
    bar = progress_bar(None, total=2, desc="Solving", unit=" passes")
    with bar, threads_for(game, watching) as pool:
        seat_of = sights_of(game.players, game.view).seat if by_sight else np.arange(game.players)
        table = watched_table(game) if by_sight else game.swap_table
        values_of = partial(watched_values if by_sight else own_card_values, game, pool)
        values = values_of(table)
        bar.update()
        if by_sight and not watching:
            own_cards = own_card_replies(game, pool, table, values)
            replies = watched_table(replace(game, strategy=Strategy(own_cards)))
        else:
            own_cards = replies = best_replies(table, values, values_of)
    chances = np.bincount(seat_of, values.losses(replies))
    gains = np.bincount(seat_of, (values.saving * (replies - table)).sum(axis=(1, 2))) + 0.0
    if watching:
        words = _watchers_advice(game, values)
    responses = []
    for seat in seats:
        changed = np.where((seat_of == seat)[:, None, None], replies, table)
        strategy = _strategy(game, {game.players: changed}, by_sight)
        if not watching:
            words = advice(replace(game, strategy=Strategy(own_cards if by_sight else changed)))
        change = "can cut its chance of losing" if gains[seat] >= 0 else "would lose more"
        responses.append(
            BestResponse(
                strategy=strategy,
                probability=float(chances[seat]),
                gain=float(gains[seat]),
                advice=words[seat],
                game=replace(game, strategy=strategy),
                sentence=(
                    f"Seat {seat} {change} by {100 * abs(gains[seat]):.4f} percentage points, to "
                    f"{chances[seat]:.4%}: {words[seat]}. {_scope(watching)}"
                ),
            )
        )
    return responses


def equilibrium(
    game: ChaseTheAce | Knockout,
    *,
    watching: bool = False,
    max_rounds: int = 60,
    progress: bool | None = None,
) -> Equilibrium:
    """Work out exactly a strategy, mixed if need be, that no seat can improve on alone.

    A game may have several equilibria. This finds one, starting from the game's own strategy.

    Parameters
    ----------
    game : ChaseTheAce or Knockout
        For a `Knockout`, the strategy covers every size of table that the game passes through. It
        is best for each hand, which need not be best for the whole game.
    watching : bool, default False
        Let players use the moves and kings that they see, and not only their own cards.
    max_rounds : int, default 60
        Give up after this many rounds of improvement, and return the best found.
    progress : bool, optional
        As for `simulate`.

    Returns
    -------
    Equilibrium

    Examples
    --------
    >>> found = equilibrium(ChaseTheAce.le_her())
    >>> found.strategy.tables[2][:, 0, 5:9].round(6)
    array([[1.   , 0.375, 0.   , 0.   ],
           [1.   , 1.   , 0.625, 0.   ]])
    """
    checks.instance("game", game, ChaseTheAce, Knockout)
    check_game(game)
    watching = checks.flag("watching", watching)
    rounds = checks.whole("max_rounds", max_rounds, 1, 10_000)
    hands = list(game.hands.values()) if isinstance(game, Knockout) else [game]
    full = hands[-1]
    tables, nash_conv = {}, 0.0
    bar = progress_bar(progress, unit=" rounds")
    with bar, threads_for(full, watching) as pool:
        for hand in hands:
            report = partial(_show, bar, hand.players)
            tables[hand.players], left = _search(hand, watching, pool, rounds, report)
            nash_conv = max(nash_conv, left)
        played = replace(full, strategy=_strategy(full, tables, watching))
        if watching or full.watching:
            values = watched_values(full, pool, watched_table(played))
            saved = values.saving * (watched_table(played) - watched_table(full))
            gains = np.bincount(sights_of(full.players, full.view).seat, saved.sum(axis=(1, 2)))
        else:
            values = own_card_values(full, pool, played.swap_table)
            gains = (values.saving * (played.swap_table - full.swap_table)).sum(axis=(1, 2)) + 0.0
    gains.flags.writeable = False
    converged = nash_conv <= CONVERGED
    finding = (
        "An equilibrium"
        if converged
        else "This is NOT an equilibrium, as the search did not converge"
    )
    return Equilibrium(
        strategy=played.strategy,
        chances=solve(played),
        nash_conv=nash_conv,
        converged=converged,
        gains=gains,
        advice=_watchers_advice(full, values) if watching else advice(played),
        sentence=(
            f"{finding}: by changing alone, the seats could gain {nash_conv:.1e} in all "
            f"(nash_conv). {_scope(watching)}"
        ),
    )


def with_best_play(game: Any, watching: bool) -> Any:
    """Return the game in which all play its `equilibrium`, or refuse if none is found."""
    found = equilibrium(game, watching=watching)
    if found.nash_conv > NEAR_ENOUGH:
        raise BadValue(f"no best play was found for {game}: nash_conv is {found.nash_conv:.1e}")
    if isinstance(game, Knockout):
        return replace(game, hand=replace(game.hand, strategy=found.strategy))
    return replace(game, strategy=found.strategy)


@contextmanager
def threads_for(game: ChaseTheAce, watching: bool) -> Iterator[Executor]:
    """Lend the threads that best play has room for, or refuse a game that is out of reach."""
    threads = min(cores(), MOST_THREADS)
    if watching or game.watching:
        check_reach(game)
    if not watching:
        threads = walks_at_once(_unwatched(game))
    with thread_pool(threads) as pool:
        yield pool


def _unwatched(game: ChaseTheAce) -> ChaseTheAce:
    return replace(game, strategy=None) if game.watching else game


def _search(
    hand: ChaseTheAce, watching: bool, pool: Executor, rounds: int, report: Any
) -> tuple[ndarray, float]:
    if watching:
        return watchers_search(hand, pool, rounds, report)
    hand = _unwatched(hand)
    return search(hand.swap_table, partial(own_card_values, hand, pool), rounds, report)


def _strategy(game: ChaseTheAce, tables: dict[int, ndarray], by_sight: bool) -> Strategy | Watching:
    return WatchingTables.from_tables(game.view, tables) if by_sight else Strategy(tables)


def _watchers_advice(game: ChaseTheAce, values: Values) -> tuple[str, ...]:
    seat_of, numbers = sights_of(game.players, game.view).seat, situations(game)
    lines = []
    for seat in range(game.players):
        own = seat_of == seat
        own_values = Values(values.if_asks[own], values.if_keeps[own])
        limits = fitted(numbers[own], own_values)
        given_up = own_values.regrets(table_of(numbers[own], limits)).sum()
        lines.append("roughly, " * bool(given_up > CONVERGED) + in_words(game, limits))
    return tuple(lines)


def _scope(watching: bool) -> str:
    return f"{WATCHING} {STOPPING}" if watching else OWN_CARDS


def _show(bar: Any, players: int, nash_conv: float) -> None:
    bar.set_description(f"{players} players, nash_conv {nash_conv:.0e}", refresh=False)
    bar.update()
