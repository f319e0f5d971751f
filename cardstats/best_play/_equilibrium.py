"""`equilibrium`: best play for every seat in a hand, each minimising its own chance of losing."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any, overload

import pandas as pd
from numpy import ndarray

from cardstats import checks
from cardstats.best_play._best_response import gains_by_seat
from cardstats.best_play.own_games import (
    OwnEquilibrium,
    check_arguments,
    own_equilibrium,
)
from cardstats.best_play.rules_of_thumb import non_watchers_advice, scope, watchers_advice
from cardstats.best_play.search import GOAL, search
from cardstats.best_play.wording import advice_as_html, advice_as_text, exact_finding
from cardstats.engines.chase_the_ace.solvers.move_values import HandDecisions
from cardstats.errors import BadValue
from cardstats.experiments._solve import solve
from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.games.chase_the_ace.strategies import strategy_over
from cardstats.games.chase_the_ace.strategy_table import StrategyTable
from cardstats.games.chase_the_ace.turn import SWAP
from cardstats.games.knockout import Knockout
from cardstats.games.own.game import OwnGame
from cardstats.games.playable import check_game
from cardstats.progress import progress_bar
from cardstats.results.chances import Chances
from cardstats.results.column_kinds import declared
from cardstats.stats.verdicts import Verdict

NEAR_ENOUGH = 1e-6  # To be played as the best.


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

    strategy: StrategyTable
    chances: Chances
    nash_conv: float
    converged: bool
    gains: ndarray
    advice: tuple[str, ...]

    def to_frame(self) -> pd.DataFrame:
        """Return each seat's chance of losing, gain and advice."""
        frame = self.chances.to_frame()[["probability"]].assign(gain=self.gains, advice=self.advice)
        return declared(frame, chance=["probability", "gain"], seat=["seat"])

    def __str__(self) -> str:
        return advice_as_text(self.sentence, self.advice)

    def _repr_html_(self) -> str:
        gains = [f"{100 * gain:z.2f}" for gain in self.gains]
        more = {"points better than the game's own strategy": gains}
        return advice_as_html(self.sentence, self.chances, self.advice, more)


@overload
def equilibrium(
    game: ChaseTheAce, *, watching: bool = False, max_rounds: int = 60, progress: bool | None = None
) -> Equilibrium: ...
@overload
def equilibrium(
    game: OwnGame | Knockout,
    trials: float | None = None,
    rng: Any = None,
    *,
    watching: bool = False,
    max_rounds: int = 60,
    progress: bool | None = None,
) -> Equilibrium | OwnEquilibrium: ...
def equilibrium(
    game: ChaseTheAce | OwnGame | Knockout,
    trials: float | None = None,
    rng: Any = None,
    *,
    watching: bool = False,
    max_rounds: int = 60,
    progress: bool | None = None,
) -> Equilibrium | OwnEquilibrium:
    """Work out a strategy, mixed if need be, that no seat can improve on alone.

    A game may have several equilibria. This finds one, starting from the game's own strategy.

    Parameters
    ----------
    game : ChaseTheAce, OwnGame or Knockout
        In an `OwnGame`, each seat must call ``chance.choose`` at most once in a trial.
        For a `Knockout`, the strategy covers every size of table that the game passes through. It
        is best for each hand, which need not be best for the whole game.
    trials : int, optional
        For an `OwnGame`: sample about this many, at each size of table. Without it the answer is
        exact if the game's paths can be listed, and is otherwise sampled.
    rng
        As for `simulate`, if the game is sampled.
    watching : bool, default False
        Let players use the moves and kings that they see, and not only their own cards.
    max_rounds : int, default 60
        Give up after this many rounds of improvement, and return the best found. A sampled
        search shares its trials among just this many.
    progress : bool, optional
        As for `simulate`.

    Returns
    -------
    Equilibrium or OwnEquilibrium

    Examples
    --------
    >>> found = equilibrium(ChaseTheAce.le_her())
    >>> found.strategy.tables[2][:, 0, 5:9].round(6)
    array([[1.   , 0.375, 0.   , 0.   ],
           [1.   , 1.   , 0.625, 0.   ]])

    In a game of your own, seat 0 hides a coin in one hand and seat 1 guesses which:

    >>> def hiding(chance):
    ...     return int(chance.choose(0, ()) == chance.choose(1, ()))
    >>> equilibrium(OwnGame(hiding, players=2, event="wins")).strategy(0, ())
    0.5
    """
    checks.instance("game", game, ChaseTheAce, Knockout, OwnGame)
    check_game(game)
    if isinstance(game, Knockout) and game.strategies:
        raise BadValue("best play finds every player's strategy, so leave out strategies")
    watching = checks.flag("watching", watching)
    rounds = checks.whole("max_rounds", max_rounds, 1, 10_000)
    hands: list[Any] = list(game.hands.values()) if isinstance(game, Knockout) else [game]
    full = hands[-1]
    check_arguments(full, trials, watching)
    if isinstance(full, OwnGame):
        return own_equilibrium(hands, trials, rng, rounds, progress)
    # The full table may be out of reach, so it is looked at first.
    compared = HandDecisions(full, watching or full.watching, searched=watching)
    tables, nash_conv = {}, 0.0
    with progress_bar(progress, unit=" rounds") as bar:
        for decisions in [HandDecisions(hand, watching) for hand in hands]:
            hand = decisions.game
            start = replace(hand, strategy=None) if hand.watching and not watching else hand
            report = partial(_show, bar, hand.players)
            table, left = search(decisions, decisions.table_of(start), rounds, report)
            tables[decisions.sets], nash_conv = decisions.as_grid(table[SWAP]), max(nash_conv, left)
    played = replace(full, strategy=strategy_over(tables))
    losses = compared.losses(table := compared.table_of(played))
    gains = gains_by_seat(compared, losses, compared.table_of(full), table)
    gains.flags.writeable = False
    return Equilibrium(
        strategy=played.strategy_table,
        chances=solve(played),
        nash_conv=nash_conv,
        converged=nash_conv <= GOAL,
        gains=gains,
        advice=watchers_advice(compared, losses) if watching else non_watchers_advice(played),
        sentence=f"{exact_finding(nash_conv)} {scope(played, watching)}",
    )


def with_best_play(game: Any, watching: bool) -> Any:
    """Return the game in which all play its `equilibrium`, or refuse if none is found."""
    found = equilibrium(game, watching=watching)
    if found.nash_conv > NEAR_ENOUGH:
        raise BadValue(f"no best play was found for {game}: nash_conv is {found.nash_conv:.1e}")
    if isinstance(game, Knockout):
        return replace(game, hand=replace(game.hands[game.players], strategy=found.strategy))
    return replace(game, strategy=found.strategy)


def _show(bar: Any, players: int, nash_conv: float) -> None:
    bar.set_description(f"{players} players, nash_conv {nash_conv:.0e}", refresh=False)
    bar.update()
