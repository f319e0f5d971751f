"""Best play for an `OwnGame`: exact if its paths can be listed, and otherwise sampled."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from math import ceil, fsum
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy import ndarray

from cardstats import checks
from cardstats.best_play.own.sampled_search import (
    Sampler,
    caveats,
    completed,
    most_to_gain,
    sampled_search,
)
from cardstats.best_play.results import Found, rates_of
from cardstats.best_play.search import search
from cardstats.best_play.trembling_hand import best_table, regrets, saved_by, with_slips
from cardstats.engines.contracts import Unsolvable
from cardstats.engines.own.decisions import ListedDecisions, OwnSets
from cardstats.engines.selection import player_for, simulator_for
from cardstats.errors import BadValue
from cardstats.experiments._simulate import simulate
from cardstats.experiments.blocks import local_pool
from cardstats.games.chance import Sees
from cardstats.games.own.game import OwnGame
from cardstats.games.own.strategy import OwnStrategy, simplified
from cardstats.progress import progress_bar
from cardstats.results.chances import Chances
from cardstats.results.column_kinds import declared
from cardstats.results.runs import seed_from
from cardstats.results.tally import Tally
from cardstats.results.wording import plural
from cardstats.stats.verdicts import bound_in_points

# The default for a compiled game depends on the sets that a pilot of `PLAIN_TRIALS` meets.
PLAIN_TRIALS, TRIALS_PER_SET, FEWEST_TRIALS, MOST_TRIALS = 20_000, 100, 10**6, 5 * 10**6
FRESH = 0.2  # The part of the trials that is kept back, to judge what the search found.
SIMPLE, ROUNDING = 1000, 1e-10  # A chance this near a fraction with such a denominator is that.


class Searched(NamedTuple):
    """Best play at one size of table. Arrays are by [move, set] or by set, as chances per trial."""

    sets: OwnSets
    table: ndarray
    losses: ndarray
    reached: ndarray
    caveats: ndarray
    nash_conv: float
    probabilities: ndarray | None = None  # Only if it is exact.
    fresh: range = range(0)  # The trials that judged it, if it is not.


def best_play(
    hands: Sequence[OwnGame],
    seats: Sequence[int],
    trials: float | None,
    rng: Any,
    rounds: int,
    progress: bool | None,
) -> Found:
    """Find best play for every seat or for one, at each size of table, the largest last."""
    if hands[-1].event == "first_out":
        raise BadValue(
            'going out first may be good or bad, so for best play count event="wins" or "loses"'
        )
    trials = 0 if trials is None else checks.whole("trials", trials, 100, checks.MOST_TRIALS)
    seed = seed_from(rng)
    found = [_searched(hand, seats, trials, seed, rounds, progress) for hand in hands]
    full, game = found[-1], found[-1].sets.game
    _check_chooses(full, seats)
    played = game.seated(_strategies(found, seats))
    chances: Chances | Tally
    if full.probabilities is None:
        trials, start = full.fresh.stop, full.fresh.start  # As many again, none seen by the search.
        chances = simulate(played, trials, rng=seed, start=start, progress=progress)
    else:
        chances = Chances(full.probabilities, game=played.as_played())
    # Threads meet the sets in any order, which makes no difference to `fsum`.
    saved = saved_by(full.losses, full.sets.start, full.table)
    gains = [fsum(saved[full.sets.seats == seat]) for seat in range(game.players)]
    nash_conv, choices = max(each.nash_conv for each in found), _choices(full, seats)
    note = "The advice is the move for what a seat sees, if it ever sees that."
    if full.fresh:
        note = "The advice is the move for what a seat often sees, with ? if too close to call."
    if len(hands) > 1:
        note = f"This is best for each hand, which need not be best for the whole game. {note}"
    sampling = ""
    if sampled := sum(each.fresh.stop for each in found):
        sampling = (
            f"This was found by sampling {plural(sampled, 'trial')} of seed {seed}, so it is not "
            f"exact. By changing alone, the seat{'s' * (len(seats) > 1)} could still gain at most "
            f"{bound_in_points(0, nash_conv)[1]} percentage points in all (95% confidence)."
        )
    return Found(
        game=chances.game,
        nash_conv=nash_conv,
        probabilities=rates_of(chances),
        gains=np.array(gains),
        advice=_advice(choices, game.players),
        note=note,
        chances=chances,
        choices=choices,
        sampling=sampling,
    )


def _searched(
    game: OwnGame, seats: Sequence[int], trials: int, seed: int, rounds: int, progress: bool | None
) -> Searched:
    """List the paths if they are few enough and no `trials` are asked for, or else sample."""
    game, seats = game.as_played(), seats[: game.players]
    if not trials:
        with suppress(Unsolvable):
            player = player_for(OwnSets(game, [OwnStrategy()] * game.players))
            return _exactly(ListedDecisions(player, progress), seats, rounds, progress)
    return _by_sampling(game, seats, trials, seed, rounds, progress)


def _exactly(
    decisions: ListedDecisions, seats: Sequence[int], rounds: int, progress: bool | None
) -> Searched:
    sets = decisions.sets
    table, free = sets.start, np.isin(sets.seats, seats)
    if len(seats) == 1 or not free.any():
        slipping = decisions.losses(with_slips(table, sets.legal))
        table = np.where(free, best_table(decisions, decisions.losses(table), slipping), table)
    else:
        table = search(decisions, table, rounds, progress)[0].copy()
        mixed = (table > 0) & (table < 1)
        table[mixed] = [float(simplified(chance, SIMPLE, ROUNDING)) for chance in table[mixed]]
    losses, reached = decisions.losses(table), decisions.reached(table)
    nash_conv = fsum(regrets(table, losses, sets.legal)[free])
    marks = np.where(reached > 0, "", "never reached")
    return Searched(sets, table, losses, reached, marks, nash_conv, decisions.probabilities(table))


def _by_sampling(
    game: OwnGame, seats: Sequence[int], trials: int, seed: int, rounds: int, progress: bool | None
) -> Searched:
    """Sample so many trials, or for 0 the default."""
    engine = simulator_for(game)
    engine.prepare(seed, 0, trials or PLAIN_TRIALS)
    with progress_bar(progress, desc="Sampling", unit=" trials", unit_scale=True) as bar:
        sampler = Sampler(game, seats, seed, local_pool([engine]), bar)
        if game.compiled and not trials:
            met = len(sampler.sample(sampler.sets.start, PLAIN_TRIALS).reached)
            trials = min(max(FEWEST_TRIALS, TRIALS_PER_SET * met), MOST_TRIALS)
        bar.total = trials = trials or PLAIN_TRIALS
        fresh = ceil(FRESH * trials)
        table = sampled_search(sampler, trials - fresh - sampler.played, rounds)
        sample = sampler.sample(table, fresh := max(fresh, trials - sampler.played))
    sets = sampler.sets
    table = np.where(np.isin(sets.seats, seats), completed(sets, table), sets.start)
    return Searched(
        sets,
        table,
        sample.losses / fresh,
        sample.reached / fresh,
        caveats(table, sample, sets.legal),
        most_to_gain(table, sample, sets),
        fresh=range(sampler.played - fresh, sampler.played),
    )


def _check_chooses(found: Searched, seats: Sequence[int]) -> None:
    if not np.isin(found.sets.seats, seats).any():
        who = "nobody" if len(seats) > 1 else f"seat {seats[0]} never"
        sampled = f" in {plural(found.fresh.stop, 'trial')}" if found.fresh else ""
        raise BadValue(
            f"{who} chooses{sampled} in {found.sets.game}, so there is no best play to find; write "
            "each decision as chance.choose(seat, sees)"
        )


def _strategies(found: Sequence[Searched], seats: Sequence[int]) -> list[OwnStrategy]:
    """Return each seat's strategy. At a choice that no sample met, it is still the game's own."""
    game, is_exact = found[-1].sets.game, not any(each.fresh for each in found)
    before = [OwnStrategy(complete=True)] * game.players if is_exact else game.strategies
    changed = {strategy: strategy for strategy in before}
    for each in found:
        rows = each.sets.rows(each.table, np.isin(each.sets.seats, seats) | is_exact)
        changed = {old: new.with_rows(each.sets.game.players, rows) for old, new in changed.items()}
    return [changed[strategy] for strategy in before]


def _choices(found: Searched, seats: Sequence[int]) -> pd.DataFrame:
    sets = found.sets
    questions = sets.questions
    order = np.array(sorted(np.flatnonzero(np.isin(sets.seats, seats)), key=questions.__getitem__))
    place, move = sets.legal[:, order].T.nonzero()
    each = order[place]
    reached = found.reached[each]
    loses = (found.losses[move, each] / np.where(reached > 0, reached, np.nan)).clip(0, 1)
    frame = pd.DataFrame(
        {
            "seat": sets.seats[each],
            "sees": [questions[number].sees for number in each.tolist()],
            "move": move,
            "probability": found.table[move, each],
            "value": loses if sets.game.event == "loses" else 1 - loses,
            "reached": reached,
            "caveat": found.caveats[each],
        }
    )
    return declared(frame, seat=["seat"], chance=["probability", "value", "reached"])


def _advice(choices: pd.DataFrame, players: int) -> pd.DataFrame:
    """Make the table of moves, with a row for each `sees` and a column for each seat."""
    made = choices[(choices.probability > 0) & choices.caveat.isin(["", "too close to call"])]
    cells: dict[Sees, list[str]] = defaultdict(lambda: [""] * players)
    for row in made.itertuples():
        move = f"{row.move}{'?' if row.caveat else ''}"
        if row.probability < 1:
            move += f" ({row.probability:.1%})"
        cells[row.sees][row.seat] += f" or {move}" if cells[row.sees][row.seat] else move
    # The first number that is seen changes fastest, so that a threshold in it can be read off.
    rows = sorted(cells, key=lambda sees: sees[::-1])
    index = pd.Index(rows, name="sees", tupleize_cols=False)
    return pd.DataFrame([cells[sees] for sees in rows], index, range(players))
