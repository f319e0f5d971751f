"""The same question across many tables."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Set
from contextlib import suppress
from functools import partial
from itertools import groupby
from typing import Any

import pandas as pd

from cardstats import checks
from cardstats.engines.contracts import Unsolvable
from cardstats.engines.selection import solver_for
from cardstats.errors import BadType, BadValue
from cardstats.experiments._simulate import simulate
from cardstats.experiments._solve import solve
from cardstats.games.playable import Playable, check_game
from cardstats.progress import progress_bar
from cardstats.results.chances import Chances
from cardstats.results.column_kinds import declared
from cardstats.results.runs import seed_from
from cardstats.results.wording import plural, shared_phrases
from cardstats.stats._intervals import intervals
from cardstats.stats.sweeps import SWEEP_COLUMNS
from cardstats.threads import cores, in_threads

DEFAULT_TRIALS = 10**6
NOTES = ["game", "rules", "sample"]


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
        `event` that is counted. If any game has no dealer, a `dealer` column says which have.
        For figures, `game` says in words what all the games share, `rules` what else those of one
        label share, and `sample` how many trials a simulated one had.

    Examples
    --------
    >>> import cardstats as cs
    >>> rates = cs.sweep({"stated rules": [cs.ChaseTheAce(n) for n in range(2, 8)]})
    >>> cs.stats.worst_seats(rates).seat.tolist()
    [1, 2, 3, 4, 4, 5]
    """
    if not isinstance(games, Mapping):
        raise BadType(f"games must be a dict of label: list of games, not {games!r:.80}")
    groups = {label: _checked(label, group) for label, group in games.items()}
    todo = [(label, game) for label, group in groups.items() for game in group]
    if not todo:
        raise BadValue("games must hold at least one game")
    trials = DEFAULT_TRIALS if trials is None else trials
    trials = checks.whole("trials", trials, 1, checks.MOST_TRIALS // len(todo))
    seed, every = seed_from(rng), [game for _, game in todo]
    shared, rows = shared_phrases(game.description for game in every), []
    rules = {label: _other_rules(group, shared) for label, group in groups.items() if group}
    solved = _solved(every) if checks.flag("exact", exact) else [None] * len(todo)
    bar = progress_bar(progress, iterable=solved, total=len(todo), unit=" games")
    for number, (chances, (label, game)) in enumerate(zip(bar, todo, strict=True)):
        if chances:
            found, sample = [(p, p, p, True) for p in chances.probabilities], "exact"
        else:
            # Each game has trials of its own, so that their errors are independent.
            tally = simulate(game, trials, rng=seed, start=number * trials, progress=False)
            found = [(p, low, high, False) for p, low, high in intervals(tally).to_numpy()]
            sample = plural(trials, game.trial_name)
        about = game.event, game.dealer, ", ".join(shared), rules[label], sample
        rows += [(label, game.players, seat, *row, *about) for seat, row in enumerate(found)]
    frame = pd.DataFrame(rows, columns=[*SWEEP_COLUMNS, "dealer", *NOTES])
    if frame["dealer"].all():
        del frame["dealer"]
    frame.attrs["seed"] = seed
    return declared(frame, chance=["rate", "low", "high"], seat=["seat"], note=NOTES)


def _checked(label: Hashable, group: Iterable[Playable] | Playable) -> list[Playable]:
    """List one label's games, as they are played."""
    if isinstance(group, Set):  # Each game's trials follow from its place, so fix an order.
        group = sorted(group, key=lambda game: getattr(game, "players", 0))
    by_size = {}
    for game in group if isinstance(group, Iterable) else [group]:
        check_game(game)
        if (players := game.players) in by_size:
            raise BadValue(
                f"{label!r} has two games for {players} players; give each its own label"
            )
        by_size[players] = game.as_played()
    return list(by_size.values())


def _other_rules(games: list[Playable], shared: list[str]) -> str:
    """Say what one label's games share, besides what the whole sweep does."""
    own = shared_phrases(game.description for game in games)
    phrases = [phrase for phrase in own if phrase not in shared]
    if any(set(game.description) - {*own, f"{game.players} players"} for game in games):
        phrases.append("rules that vary with the players")
    return ", ".join(phrases)


def _solved(games: list[Playable]) -> Iterator[Chances | None]:
    """Solve each game that can be. Neighbours that fit in memory together share the cores."""
    for threads, neighbours in groupby(games, _threads_for):
        solving = partial(in_threads, most=threads) if threads > 1 else map
        yield from solving(_chances, neighbours)


def _threads_for(game: Playable) -> int:
    with suppress(Unsolvable):
        return min(cores(), solver_for(game).most_at_once())
    return 0


def _chances(game: Playable) -> Chances | None:
    with suppress(Unsolvable):
        return solve(game, progress=False)
    return None
