"""`tournament`: each strategy against a table of each other."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from cardstats import checks
from cardstats.engines.contracts import Unsolvable
from cardstats.errors import BadType, BadValue, InputError
from cardstats.experiments._simulate import simulate
from cardstats.experiments._solve import solve
from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.games.knockout import Knockout
from cardstats.games.own.game import OwnGame
from cardstats.games.playable import check_game
from cardstats.progress import progress_bar
from cardstats.results.column_kinds import declared
from cardstats.results.runs import seed_from
from cardstats.results.wording import plural
from cardstats.stats.tails import clopper_pearson
from cardstats.stats.verdicts import CONVENTIONAL

COLUMNS = ["strategy", "field", "rate", "low", "high", "fair", "exact"]
WithChoices = ChaseTheAce | OwnGame | Knockout


def tournament(
    game: ChaseTheAce | OwnGame | Knockout,
    strategies: Mapping[Any, Any],
    trials: float | None = None,
    *,
    rng: Any = None,
) -> pd.DataFrame:
    """Find how one player does with each strategy, when all the others use each strategy.

    Parameters
    ----------
    game : ChaseTheAce, OwnGame or Knockout
        The `strategies` take the place of its own.
    strategies : mapping of name to strategy
    trials : int, optional
        Simulate this many for each row, rounded up so that each starting seat has an equal part.
        All the rows get the same deals. Without `trials`, the rates are exact.
    rng
        As for `simulate`. ``attrs["seed"]`` records the seed.

    Returns
    -------
    DataFrame
        A row for each `strategy` of the one player and `field` of the rest. `rate` is how often
        that player has the game's event, averaged over the starting seats, with 95% limits `low`
        and `high` that equal it if it is `exact`. `fair` is the rate when all use `field`. The
        other columns say what was played, for `plot.tournament`.

    Examples
    --------
    >>> import cardstats as cs
    >>> strategies = {"up to 4": cs.Threshold(4), "up to 7": cs.Threshold(7)}
    >>> cs.tournament(cs.Knockout(cs.ChaseTheAce(4)), strategies).round(3)
      strategy    field   rate    low   high   fair  exact
    0  up to 4  up to 4  0.233  0.233  0.233  0.233   True
    1  up to 4  up to 7  0.183  0.183  0.183  0.234   True
    2  up to 7  up to 4  0.281  0.281  0.281  0.233   True
    3  up to 7  up to 7  0.234  0.234  0.234  0.234   True
    """
    checks.instance("game", game, ChaseTheAce, Knockout, OwnGame)
    check_game(game)
    game = game.as_played()
    strategies = _as_played(game, strategies)
    players, exact, seed = game.players, trials is None, seed_from(rng)
    each = -(-checks.whole("trials", 1 if exact else trials, 1, checks.MOST_TRIALS) // players)

    def rates_at(table: list[Any], start: int, count: int) -> np.ndarray:
        if exact:
            return solve(_seated(game, table), progress=False).probabilities
        return simulate(_seated(game, table), count, rng=seed, start=start, progress=False).rates

    def rate_of(strategy: Any, field: Any) -> float:
        if strategy == field:  # One game then serves for every seat.
            return rates_at([field] * players, 0, each * players).mean()
        seats = range(players)
        tables = ([strategy if seat == own else field for seat in seats] for own in seats)
        return sum(rates_at(t, own * each, each)[own] for own, t in enumerate(tables)) / players

    pairs = list(product(strategies.values(), repeat=2))
    try:
        found = (exact and _rates_by_field(game, strategies)) or [
            rate_of(*pair) for pair in progress_bar(None, iterable=pairs, unit=" pairings")
        ]
    except Unsolvable as error:
        reason = error.args[1]
        raise BadValue(f"{game} cannot be solved exactly: {reason}; give trials instead") from None
    rates = dict(zip(product(strategies, repeat=2), found, strict=True))
    rows, trials = [], each * players
    for (name, field), rate in rates.items():
        # Counts from seats whose chances differ vary less than binomial ones, so this errs wide.
        limits = (rate, rate) if exact else clopper_pearson(rate * trials, trials, CONVENTIONAL)
        rows.append((name, field, rate, *limits, rates[field, field], exact))
    table = pd.DataFrame(rows, columns=COLUMNS)
    # The rows and columns name the strategies, so the game's own is left out.
    sample = "exact" if exact else f"{plural(trials, game.trial_name)} for each pairing"
    about = ", ".join([*_seated(game, [None] * players).description, sample])
    facts = {"event": game.event, "game": about, "seed": None if exact else seed}
    table.attrs.update(facts)
    return declared(table, chance=["rate", "low", "high", "fair"], note=facts)


def _rates_by_field(game: WithChoices, strategies: dict[Any, Any]) -> list[float] | None:
    """Solve a hand once for each field, or return None if that cannot be done."""
    if not isinstance(game, ChaseTheAce):
        return None
    from cardstats.engines.chase_the_ace.solvers.move_values import lone_losses  # It loads numba.

    hands = [replace(game, strategy=strategy) for strategy in strategies.values()]
    try:
        fields = progress_bar(None, iterable=hands, unit=" fields")
        return np.array([lone_losses(field, hands) for field in fields]).T.ravel().tolist()
    except BadValue:  # Solving row by row will then do it more slowly, or say why it cannot.
        return None


def _as_played(game: WithChoices, strategies: Any) -> dict[Any, Any]:
    """Check each strategy before any is played, and ask each function its questions only once."""
    hand = game.hand if isinstance(game, Knockout) else game
    if isinstance(game, Knockout) and game.strategies:
        raise BadValue("a tournament gives the players their strategies, so leave out the game's")
    if not isinstance(strategies, Mapping) or not strategies:
        raise BadType(f"strategies must be a dict of name: strategy, not {strategies!r:.80}")
    played = {}
    for name, strategy in strategies.items():
        try:
            played[name] = hand.as_strategy(strategy)
            check_game(_seated(game, [played[name]] * game.players))
        except InputError as error:
            raise type(error)(f"for strategy {name!r}, {error}") from None
    return played


def _seated(game: WithChoices, strategies: list[Any]) -> WithChoices:
    if isinstance(game, Knockout):
        return replace(game, strategies=strategies)
    return game.seated(strategies)
