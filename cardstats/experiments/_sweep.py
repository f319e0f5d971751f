"""The same question across many tables."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Set
from contextlib import suppress
from functools import partial
from typing import Any

import pandas as pd

from cardstats import checks
from cardstats.engines.contracts import Unsolvable
from cardstats.engines.selection import solver_for
from cardstats.errors import BadType, BadValue
from cardstats.experiments._simulate import simulate
from cardstats.experiments._solve import solve
from cardstats.games.playable import Playable, check_game, shared_description
from cardstats.progress import progress_bar
from cardstats.results.chances import Chances
from cardstats.results.column_kinds import declared
from cardstats.results.runs import seed_from
from cardstats.results.wording import plural
from cardstats.stats._intervals import intervals
from cardstats.stats._worst_seats import SWEEP_COLUMNS
from cardstats.threads import cores, thread_pool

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
            todo[label, game.players] = game.as_played()
    if not todo:
        raise BadValue("games must hold at least one game")
    trials = DEFAULT_TRIALS if trials is None else trials
    trials = checks.whole("trials", trials, 1, checks.MOST_TRIALS // len(todo))
    exact, seed, rows = checks.flag("exact", exact), seed_from(rng), []
    with progress_bar(progress, total=len(todo), unit=" games") as bar:
        solved = _solved(list(todo.values()), bar.update) if exact else {}
        for number, ((label, players), game) in enumerate(todo.items()):
            if number in solved:
                found = [(p, p, p, True) for p in solved[number].probabilities]
            else:
                # Each game has trials of its own, so that their errors are independent.
                tally = simulate(game, trials, rng=seed, start=number * trials, progress=False)
                found = [(p, low, high, False) for p, low, high in intervals(tally).to_numpy()]
                bar.update()
            rows += [(label, players, seat, *row, game.event) for seat, row in enumerate(found)]
    frame = pd.DataFrame(rows, columns=SWEEP_COLUMNS)
    if not all(game.dealer for game in todo.values()):
        frame["dealer"] = [game.dealer for game in todo.values() for _ in range(game.players)]
    shared = shared_description(todo.values())
    by_label = defaultdict(list)
    for (label, _), game in todo.items():
        by_label[label].append(game)
    rules = {label: _other_rules(group, shared) for label, group in by_label.items()}
    played = [(label, game) for (label, players), game in todo.items() for _ in range(players)]
    frame["game"], frame["rules"] = ", ".join(shared), [rules[label] for label, _ in played]
    frame["sample"] = [plural(trials, game.trial_name) for _, game in played]
    frame.loc[frame["exact"], "sample"] = "exact"
    frame.attrs["seed"] = seed
    notes = ["game", "rules", "sample"]
    return declared(frame, chance=["rate", "low", "high"], seat=["seat"], note=notes)


def _other_rules(games: list[Playable], shared: list[str]) -> str:
    """Say what one label's games share, besides what the whole sweep does."""
    own = shared_description(games)
    phrases = [phrase for phrase in own if phrase not in shared]
    if any(set(game.description) - {*own, f"{game.players} players"} for game in games):
        phrases.append("rules that vary with the players")
    return ", ".join(phrases)


def _most_at_once(game: Playable) -> int:
    try:
        return solver_for(game).most_at_once()
    except Unsolvable:
        return 0


def _solved(games: list[Playable], tick: Callable[[], object]) -> dict[int, Chances]:
    """Solve the games that can be, by their places in the list, on several cores if they fit."""
    at_once = list(map(_most_at_once, games))
    shared = [number for number, most in enumerate(at_once) if most > 1]
    solve_quietly, solved = partial(solve, progress=False), {}
    with thread_pool(min([cores(), *(at_once[number] for number in shared)])) as pool:
        for number, chances in zip(
            shared, pool.map(solve_quietly, [games[n] for n in shared]), strict=True
        ):
            solved[number] = chances
            tick()
    for number, game in enumerate(games):
        if number not in solved:
            with suppress(Unsolvable):
                solved[number] = solve_quietly(game)
                tick()
    return solved
