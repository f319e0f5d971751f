"""Best play for Chase the Ace, which is always exact."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from cardstats.best_play import cache
from cardstats.best_play.results import Found
from cardstats.best_play.rules_of_thumb import non_watchers_advice, scope, watchers_advice
from cardstats.best_play.search import search
from cardstats.best_play.trembling_hand import best_table, saved_by, with_slips
from cardstats.engines.chase_the_ace.solvers.move_values import HandDecisions
from cardstats.experiments._solve import solve
from cardstats.games.chase_the_ace.rules import ChaseTheAce
from cardstats.games.chase_the_ace.strategies import joined
from cardstats.games.chase_the_ace.strategy_table import StrategyTable
from cardstats.io.saved_runs import as_record, from_record
from cardstats.progress import progress_bar


def in_equilibrium(
    hands: Sequence[ChaseTheAce], watching: bool, rounds: int, progress: bool | None
) -> tuple[ChaseTheAce, float]:
    """Return the largest hand, with one strategy for every size, and the largest `nash_conv`."""

    def searched(start: ChaseTheAce) -> dict[str, Any]:
        decisions = HandDecisions(start, watching, searched=True)
        table, nash_conv = search(decisions, decisions.table_of(start), rounds, progress)
        strategy = decisions.played_by(table).strategy_table
        return {"strategy": as_record(strategy), "nash_conv": nash_conv}

    def parse(entry: dict[str, Any]) -> tuple[StrategyTable, float]:
        return from_record(entry["strategy"]), float(entry["nash_conv"])

    found = []
    for hand in reversed(hands):  # If any table is out of reach, the largest is.
        start = replace(hand, strategy=None) if hand.watching and not watching else hand
        question = ["equilibrium", as_record(start), watching, rounds]
        found.append(cache.kept(question, partial(searched, start), parse))
    strategies, nash_convs = zip(*found, strict=True)
    return replace(hands[-1], strategy=joined(strategies)), max(nash_convs)


def equilibrium(
    hands: Sequence[ChaseTheAce], watching: bool, rounds: int, progress: bool | None
) -> Found:
    """Find an equilibrium, and compare it at the full table with the game's own strategy."""
    full = hands[-1]
    decisions = HandDecisions(full, watching or full.watching, searched=watching)
    played, nash_conv = in_equilibrium(hands, watching, rounds, progress)
    losses, chances = decisions.losses(table := decisions.table_of(played)), solve(played)
    return Found(
        game=played,
        nash_conv=nash_conv,
        probabilities=chances.probabilities,
        gains=np.bincount(decisions.seats, saved_by(losses, decisions.table_of(full), table)),
        advice=watchers_advice(decisions, losses) if watching else non_watchers_advice(played),
        note=scope(full, watching),
        chances=chances,
    )


def responses(game: ChaseTheAce, seats: Sequence[int], watching: bool) -> list[Found]:
    """Find each of these seats' best response, while the others keep to the game's strategy."""
    decisions = HandDecisions(game, watching or game.watching)
    table = decisions.table_of(game)
    tables = [table, with_slips(table, decisions.legal)]
    losses, slipping = map(
        decisions.losses, progress_bar(None, iterable=tables, desc="Solving", unit=" passes")
    )
    if watching == decisions.watching:
        best = best_table(decisions, losses, slipping)
        advice = watchers_advice(decisions, losses) if watching else None
    else:  # The others watch and this seat does not, so it must play alike whatever they did.
        alone = HandDecisions(game, watching=False)
        all_best = alone.played_by(
            best_table(alone, decisions.unwatched(losses), decisions.unwatched(slipping))
        )
        best, advice = decisions.table_of(all_best), non_watchers_advice(all_best)
    probabilities = np.bincount(decisions.seats, (best * losses).sum(axis=0))
    gains, note = np.bincount(decisions.seats, saved_by(losses, table, best)), scope(game, watching)
    found = []
    for seat in seats:
        played = decisions.played_by(np.where(decisions.seats == seat, best, table))
        words = advice or non_watchers_advice(played)
        found.append(Found(played, 0.0, probabilities, gains, words, note))
    return found
