"""`best_response`: one seat's best strategy for a hand, if the others do not change."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy import ndarray

from cardstats import checks
from cardstats.best_play.own_games import OwnResponse, check_arguments, own_response
from cardstats.best_play.rules_of_thumb import non_watchers_advice, scope, watchers_advice
from cardstats.best_play.trembling_hand import best_table, with_slips
from cardstats.engines.chase_the_ace.solvers.move_values import HandDecisions
from cardstats.engines.contracts import Decisions
from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.games.chase_the_ace.strategy_table import StrategyTable
from cardstats.games.own.game import OwnGame
from cardstats.progress import progress_bar
from cardstats.results.column_kinds import Probability
from cardstats.results.wording import numbered
from cardstats.stats.verdicts import Verdict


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

    strategy: StrategyTable
    probability: Probability
    gain: Probability
    advice: str
    game: ChaseTheAce


def best_response(
    game: ChaseTheAce | OwnGame,
    seat: int,
    trials: float | None = None,
    rng: Any = None,
    *,
    watching: bool = False,
) -> BestResponse | OwnResponse:
    """Work out one seat's best strategy, while the others keep to the game's.

    Parameters
    ----------
    game : ChaseTheAce or OwnGame
    seat : int
        -1 is the dealer.
    trials, rng
        As for `equilibrium`.
    watching : bool, default False
        Let the seat use the moves and kings that it sees, and not only its own cards.

    Returns
    -------
    BestResponse or OwnResponse

    Examples
    --------
    >>> round(best_response(ChaseTheAce(3), seat=1).probability, 6)
    0.372859
    """
    checks.instance("game", game, ChaseTheAce, OwnGame)
    seat = checks.seat("seat", seat, numbered(game.players))
    check_arguments(game, trials, watching := checks.flag("watching", watching))
    if isinstance(game, OwnGame):
        return own_response(game, seat, trials, rng)
    (response,) = best_responses(game, [seat], watching)
    return response


def best_responses(game: ChaseTheAce, seats: list[int], watching: bool) -> list[BestResponse]:
    """Work out these seats' `best_response`, which costs little more than one."""
    decisions = HandDecisions(game, watching or game.watching)
    own = decisions if watching == decisions.watching else HandDecisions(game, watching=False)
    table = decisions.table_of(game)
    tables = [table, with_slips(table, decisions.legal)]
    losses, losses_with_slips = map(
        decisions.losses, progress_bar(None, iterable=tables, desc="Solving", unit=" passes")
    )
    if own is decisions:
        best = best_table(decisions, losses, losses_with_slips)
    else:
        unwatched = best_table(
            own, decisions.unwatched(losses), decisions.unwatched(losses_with_slips)
        )
        best = decisions.table_of(own.played_by(unwatched))
    chances = np.bincount(decisions.seats, (best * losses).sum(axis=0))
    gains = gains_by_seat(decisions, losses, table, best)
    if watching:
        words = watchers_advice(decisions, losses)
    responses = []
    for seat in seats:
        played = decisions.played_by(np.where(decisions.seats == seat, best, table))
        if not watching:
            words = non_watchers_advice(played if own is decisions else own.played_by(unwatched))
        change = "can cut its chance of losing" if gains[seat] >= 0 else "would lose more"
        responses.append(
            BestResponse(
                strategy=played.strategy_table,
                probability=float(chances[seat]),
                gain=float(gains[seat]),
                advice=words[seat],
                game=played,
                sentence=(
                    f"Seat {seat} {change} by {100 * abs(gains[seat]):.4f} percentage points, to "
                    f"{chances[seat]:.4%}: {words[seat]}. {scope(game, watching)}"
                ),
            )
        )
    return responses


def gains_by_seat(game: Decisions, losses: ndarray, before: ndarray, after: ndarray) -> ndarray:
    """Return how much less each seat loses if it alone changes from one table to another."""
    # Measuring from move 0 keeps a gain of nothing from being rounded to a loss.
    saved = ((before - after) * (losses - losses[0])).sum(axis=0)
    return np.bincount(game.seats, saved) + 0.0
