"""The same question across many tables."""

from collections.abc import Hashable, Iterable, Mapping, Set
from contextlib import suppress
from typing import Any

import pandas as pd

from cardstats import checks
from cardstats.engines.engine import Unsolvable
from cardstats.games.playable import Playable, check_game
from cardstats.mistakes import BadType, BadValue
from cardstats.progress import progress_bar
from cardstats.running.seeds import seed_from
from cardstats.running.simulation import simulate
from cardstats.solving import solve
from cardstats.stats.estimates import intervals
from cardstats.stats.spread import SWEEP_COLUMNS

DEFAULT_TRIALS = 10**6


def sweep(
    games: Mapping[Any, Iterable[Playable] | Playable],
    trials: float | None = None,
    *,
    exact: bool = True,
    rng: Any = None,
    progress: bool | None = None,
) -> pd.DataFrame:
    """Find every seat's rate in many games: solved where feasible, and otherwise simulated.

    Parameters
    ----------
    games : mapping of label to games
        Each label's games must differ in their number of players.
    trials : int, optional
        How many trials to simulate of each game that cannot be solved; a million by default.
    exact : bool, default True
        With False, simulate even the games that could be solved, some of which are slow.
    rng, progress
        As for `simulate`. ``attrs["seed"]`` records the seed.

    Returns
    -------
    DataFrame
        A row for each `label`, number of `players` and `seat`: its `rate`, the 95% limits `low`
        and `high`, whether it is `exact` (in which case the limits equal the rate), and the
        `event` that is counted.

    Examples
    --------
    >>> import cardstats as cs
    >>> rates = sweep({"stated rules": [cs.ChaseTheAce(n) for n in range(2, 8)]})
    >>> cs.stats.worst_seats(rates).seat.tolist()
    [1, 2, 3, 4, 4, 5]
    """
    if not isinstance(games, Mapping):
        raise BadType(f"games must be a dict of label: list of games, not {games!r:.80}")
    todo: dict[tuple[Hashable, int], Playable] = {}
    for label, group in games.items():
        if isinstance(group, Set):  # Each game's trials follow from its place, so fix an order.
            group = sorted(group, key=lambda game: getattr(game, "players", 0))
        for game in group if isinstance(group, Iterable) else [group]:
            check_game(game)
            if (label, game.players) in todo:
                raise BadValue(
                    f"{label!r} has two games for {game.players} players; give each its own label"
                )
            todo[label, game.players] = game
    if not todo:
        raise BadValue("games must hold at least one game")
    trials = DEFAULT_TRIALS if trials is None else trials
    trials = checks.whole("trials", trials, 1, checks.MOST_TRIALS // len(todo))
    exact, seed, rows = checks.flag("exact", exact), seed_from(rng), []
    with progress_bar(progress, iterable=todo.items(), unit=" games") as bar:
        for number, ((label, players), game) in enumerate(bar):
            found = []
            if exact:
                with suppress(Unsolvable):
                    found = [(p, p, p, True) for p in solve(game, progress=False).probabilities]
            if not found:
                # Each game has trials of its own, so that their errors are independent.
                tally = simulate(game, trials, rng=seed, start=number * trials, progress=False)
                found = [(p, low, high, False) for p, low, high in intervals(tally).to_numpy()]
            rows += [(label, players, seat, *row, game.event) for seat, row in enumerate(found)]
    frame = pd.DataFrame(rows, columns=[*SWEEP_COLUMNS, "event"])
    frame.attrs["seed"] = seed
    return frame
