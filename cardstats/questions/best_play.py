"""The best strategy for one hand of Chase the Ace, each seat minimising its own chance of losing.

"Best" is among strategies that see only a `Turn`: not who swapped earlier, nor kings face up.
"""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from cardstats import checks
from cardstats.engines.best_play import newton
from cardstats.engines.best_play.choices import threads_for, values_of
from cardstats.engines.best_play.replies import best_replies
from cardstats.games.chase_the_ace.advice import advice
from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.games.chase_the_ace.strategies import Strategy
from cardstats.games.knockout.rules import Knockout
from cardstats.games.playable import check_game
from cardstats.progress import progress_bar
from cardstats.results.chances import Chances
from cardstats.results.wording import as_html, numbered
from cardstats.solving import solve
from cardstats.stats.verdicts import Verdict
from cardstats.threads import thread_pool

CONVERGED = 1e-9
LIMITS = (
    "This is best for one hand, for players who go only by their own card and any card just lost."
)


@dataclass(frozen=True, kw_only=True, eq=False)
class BestResponse(Verdict):
    """One seat's best play against the rest.

    Attributes
    ----------
    strategy : Strategy
        The whole table's, with that seat changed.
    probability : float
        The seat's chance of losing with it.
    gain : float
        How much lower that is than before.
    advice : str
        The seat's part, in words.
    """

    strategy: Strategy
    probability: float
    gain: float
    advice: str


@dataclass(frozen=True, kw_only=True, eq=False)
class Equilibrium(Verdict):
    """A strategy from which no seat gains by straying alone.

    Attributes
    ----------
    strategy : Strategy
    chances : Chances
        Of losing one hand at the full table, when all play by it.
    nash_conv : float
        The sum of what each seat could still gain alone; the largest, if there are several tables.
    converged : bool
        Whether that is at most 1e-9.
    gains : ndarray
        How much more each seat would lose if it alone went back to the game's own strategy.
    advice : tuple of str
        Each seat's part at the full table, in words.
    """

    strategy: Strategy
    chances: Chances
    nash_conv: float
    converged: bool
    gains: np.ndarray
    advice: tuple[str, ...]

    def to_frame(self) -> pd.DataFrame:
        """Return each seat's chance of losing, gain and advice."""
        return self.chances.to_frame()[["probability"]].assign(gain=self.gains, advice=self.advice)

    def _repr_html_(self) -> str:
        with pd.option_context("display.max_colwidth", None):
            return as_html([self.sentence], self.to_frame().to_html())


def best_response(game: ChaseTheAce, seat: int) -> BestResponse:
    """Work out exactly one seat's best strategy, while the others keep to the game's.

    Parameters
    ----------
    game : ChaseTheAce
    seat : int
        -1 is the dealer.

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
    return best_responses(game)[seat]


def best_responses(game: ChaseTheAce) -> list[BestResponse]:
    """Work out every seat's `best_response`, which costs no more than one."""
    table, responses = game.swap_table, []
    bar = progress_bar(None, total=2, desc="Solving", unit=" passes")
    with bar, thread_pool(threads_for(game)) as pool:
        values = values_of(game, table, pool)
        bar.update()
        replies = best_replies(game, table, values, pool)
    chances, gains = values.losses(replies), values.regrets(table).sum(axis=(1, 2))
    for seat in range(game.players):
        changed = table.copy()
        changed[seat] = replies[seat]
        strategy = Strategy(changed)
        words = advice(replace(game, strategy=strategy))[seat]
        responses.append(
            BestResponse(
                strategy=strategy,
                probability=float(chances[seat]),
                gain=float(gains[seat]),
                advice=words,
                sentence=(
                    f"Seat {seat} can cut its chance of losing by {100 * gains[seat]:.4f} "
                    f"percentage points, to {chances[seat]:.4%}: {words}. {LIMITS}"
                ),
            )
        )
    return responses


def equilibrium(
    game: ChaseTheAce | Knockout, *, max_rounds: int = 60, progress: bool | None = None
) -> Equilibrium:
    """Work out exactly a strategy, mixed if need be, that no seat can improve on alone.

    A game may have several equilibria. This finds one, starting from the game's own strategy.

    Parameters
    ----------
    game : ChaseTheAce or Knockout
        For a `Knockout`, the strategy covers every size of table that the game passes through. It
        is best for each hand, which need not be best for the whole game.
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
    rounds = checks.whole("max_rounds", max_rounds, 1, 10_000)
    hands = list(game.hands.values()) if isinstance(game, Knockout) else [game]
    full = hands[-1]
    tables, nash_conv = {}, 0.0
    bar = progress_bar(progress, unit=" rounds")
    with bar, thread_pool(threads_for(full)) as pool:
        for hand in hands:
            report = partial(_show, bar, hand.players)
            tables[hand.players], left = newton.search(hand, pool, rounds, report)
            nash_conv = max(nash_conv, left)
        values = values_of(full, tables[full.players], pool)
    played = replace(full, strategy=Strategy(tables))
    gains = (values.saving * (played.swap_table - full.swap_table)).sum(axis=(1, 2)) + 0.0
    gains.flags.writeable = False
    converged = nash_conv <= CONVERGED
    finding = (
        "An equilibrium"
        if converged
        else "This is NOT an equilibrium, as the search did not converge"
    )
    return Equilibrium(
        strategy=Strategy(tables),
        chances=solve(played),
        nash_conv=nash_conv,
        converged=converged,
        gains=gains,
        advice=advice(played),
        sentence=(
            f"{finding}: by changing alone, the seats could gain {nash_conv:.1e} in all "
            f"(nash_conv). {LIMITS}"
        ),
    )


def _show(bar: Any, players: int, nash_conv: float) -> None:
    bar.set_description(f"{players} players, nash_conv {nash_conv:.0e}", refresh=False)
    bar.update()
