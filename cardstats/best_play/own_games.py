"""Best play for an `OwnGame`: exact if its paths can be listed, and otherwise sampled."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from math import ceil, fsum
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy import ndarray

from cardstats import checks
from cardstats.best_play.own_advice import Pattern, advice_from
from cardstats.best_play.sampling import Sampler, caveats, most_to_gain
from cardstats.best_play.search import GOAL, completed, sampled_search, search
from cardstats.best_play.trembling_hand import best_table, regrets, with_slips
from cardstats.best_play.wording import advice_as_html, advice_as_text, exact_finding, rates_of
from cardstats.engines.contracts import Unsolvable
from cardstats.engines.own.decisions import ListedDecisions, OwnSets
from cardstats.engines.selection import player_for, simulator_for
from cardstats.errors import BadValue
from cardstats.experiments._simulate import simulate
from cardstats.experiments.blocks import local_pool
from cardstats.games.own.game import OwnGame
from cardstats.games.own.strategy import OwnStrategy, simplified
from cardstats.games.playable import check_game
from cardstats.progress import progress_bar
from cardstats.results.chances import Chances
from cardstats.results.column_kinds import Probability, declared
from cardstats.results.runs import seed_from
from cardstats.results.tally import Tally
from cardstats.results.wording import EVENTS, plural
from cardstats.stats.verdicts import Verdict, bound_in_points
from cardstats.threads import cores

# The default for a compiled game depends on the sets that a pilot of `PLAIN_TRIALS` meets.
PLAIN_TRIALS, TRIALS_PER_SET, FEWEST_TRIALS, MOST_TRIALS = 20_000, 100, 10**6, 5 * 10**6
FRESH = 0.2  # The part of the trials that is kept back, to judge what the search found.
SIMPLE, ROUNDING = 1000, 1e-10  # A chance this near a fraction with such a denominator is that.


@dataclass(frozen=True, kw_only=True, eq=False)
class OwnPlay(Verdict):
    """What an `OwnEquilibrium` and an `OwnResponse` share."""

    strategy: Any
    game: OwnGame
    chances: Chances | Tally
    nash_conv: Probability
    exact: bool
    choices: pd.DataFrame = field(compare=False, repr=False)
    commonest: Pattern = field(repr=False)


@dataclass(frozen=True, kw_only=True, eq=False)
class OwnEquilibrium(OwnPlay):
    """Best play for every seat in a game of your own.

    Attributes
    ----------
    strategy : OwnStrategy
        The whole table's. Pass it as an `OwnGame`'s `strategy`, or call it with a seat and sees.
    game : OwnGame
        The game, played with `strategy`.
    chances : Chances or Tally
        Of the event in `game`. If they were sampled, they are a tally of fresh trials.
    nash_conv : float
        The sum of what each seat could still gain alone; the largest, if there
        are several tables. If sampled, an upper 95% confidence limit for it, from fresh trials.
    converged : bool
        Whether that is at most 1e-9.
    exact : bool
        Whether nothing was sampled.
    choices : DataFrame
        A row for each `move` of each `seat` and `sees`: its `probability`, its `value` (the seat's
        chance of the event if it makes the move there), the chance that the choice is `reached`,
        and any `caveat`: "never reached", "seldom reached" or "too close to call".
    advice : tuple of str
        Each seat's part, in words.
    commonest : tuple
        What is most often seen, with None for the number that the advice calls x.
    """

    converged: bool
    advice: tuple[str, ...]

    def to_frame(self) -> pd.DataFrame:
        """Return each seat's chance of the event, and its advice."""
        columns = {"probability": rates_of(self.chances), "advice": self.advice}
        return declared(self.chances.frame_of(columns), chance=["probability"], seat=["seat"])

    def __str__(self) -> str:
        return advice_as_text(self.sentence, self.advice)

    def _repr_html_(self) -> str:
        return advice_as_html(self.sentence, self.chances, self.advice)


@dataclass(frozen=True, kw_only=True, eq=False)
class OwnResponse(OwnPlay):
    """One seat's best play in a game of your own.

    It has an `OwnEquilibrium`'s attributes, except `converged`. Its `nash_conv`, `choices` and
    `advice` are for that seat alone.

    Attributes
    ----------
    probability : float
        The seat's chance of the event.
    gain : float
        How much better that is than before.
    """

    probability: Probability
    gain: Probability
    advice: str


class Found(NamedTuple):
    """Best play at one size of table. Arrays are by [move, set] or by set, as chances per trial."""

    sets: OwnSets
    table: ndarray
    losses: ndarray
    reached: ndarray
    caveats: ndarray
    nash_conv: float
    probabilities: ndarray | None = None  # Only if it is exact.
    fresh: range = range(0)  # The trials that judged it, if it is not.


def check_arguments(hand: object, trials: float | None, watching: bool) -> None:
    """Refuse what is only for the other kind of game."""
    if not isinstance(hand, OwnGame):
        if trials is not None:
            raise BadValue(f"best play for {hand} is exact, so leave out trials")
        return
    check_game(hand)
    if watching:
        raise BadValue(
            "the players of an OwnGame go by what they see in choose; leave out watching"
        )
    if hand.event == "first_out":
        raise BadValue(
            'going out first may be good or bad, so for best play count event="wins" or "loses"'
        )
    if trials is not None:
        checks.whole("trials", trials, 100, checks.MOST_TRIALS)


def own_equilibrium(
    hands: Sequence[OwnGame], trials: float | None, rng: Any, rounds: int, progress: bool | None
) -> OwnEquilibrium:
    """Do as `equilibrium`, for a hand at each of these sizes of table, the largest last."""
    seed = seed_from(rng)
    found = [_found(hand, range(hand.players), trials, seed, rounds, progress) for hand in hands]
    parts, advice, notes = _result(found, range(hands[-1].players), seed, progress)
    nash_conv = parts["nash_conv"]
    if not parts["exact"]:
        finding = f"{_sampled(found, seed)} By changing alone, the seats {_could_gain(nash_conv)}"
    else:
        finding = exact_finding(nash_conv)
    if len(hands) > 1:
        finding += " This is best for each hand, which need not be best for the whole game."
    return OwnEquilibrium(
        **parts, converged=nash_conv <= GOAL, advice=advice, sentence=f"{finding} {notes}".strip()
    )


def own_response(game: OwnGame, seat: int, trials: float | None, rng: Any) -> OwnResponse:
    """Do as `best_response`."""
    seed = seed_from(rng)
    found = _found(game, [seat], trials, seed, 1, None)
    parts, advice, notes = _result([found], [seat], seed, None)
    saved = (found.sets.start - found.table) * (found.losses - found.losses[0])
    gain, probability = fsum(saved.ravel()) + 0.0, float(rates_of(parts["chances"])[seat])
    digits, about = (4, "") if parts["exact"] else (2, "about ")
    change = "cut" if game.event == "loses" else "raise"
    finding = (
        f"Seat {seat} can {change} its chance of {EVENTS[game.event].doing} by {about}"
        f"{100 * max(0, gain):.{digits}f} percentage points, to {probability:.{digits}%}: "
        f"{advice[seat]}."
    )
    if not parts["exact"]:
        finding += f" {_sampled([found], seed)} The seat {_could_gain(found.nash_conv)}"
    sentence = f"{finding} {notes}".strip()
    return OwnResponse(
        **parts, probability=probability, gain=gain, advice=advice[seat], sentence=sentence
    )


def _sampled(found: Sequence[Found], seed: int) -> str:
    trials = plural(sum(each.fresh.stop for each in found), "trial")
    return f"This was found by sampling {trials} of seed {seed}, so it is not exact."


def _could_gain(limit: float) -> str:
    most = bound_in_points(0, limit)[1]
    return f"could still gain at most {most} percentage points in all (95% confidence)."


def _found(
    game: OwnGame,
    seats: Sequence[int],
    trials: float | None,
    seed: int,
    rounds: int,
    progress: bool | None,
) -> Found:
    """Find best play for every seat, or for one."""
    game = game.as_played()
    if trials is None:
        with suppress(Unsolvable):
            player = player_for(OwnSets(game, [OwnStrategy()] * game.players))
            return _exactly(ListedDecisions(player, progress), seats, rounds, progress)
    return _by_sampling(game, seats, int(trials or 0), seed, rounds, progress)


def _exactly(
    decisions: ListedDecisions, seats: Sequence[int], rounds: int, progress: bool | None
) -> Found:
    sets = decisions.sets
    table, free = sets.start, np.isin(sets.seats, seats)
    if len(seats) == 1 or not free.any():
        slipping = decisions.losses(with_slips(table, sets.legal))
        table = np.where(free, best_table(decisions, decisions.losses(table), slipping), table)
    else:
        with progress_bar(progress, unit=" rounds") as bar:
            table = search(decisions, table, rounds, lambda _: bar.update())[0].copy()
        mixed = (table > 0) & (table < 1)
        table[mixed] = [float(simplified(chance, SIMPLE, ROUNDING)) for chance in table[mixed]]
    losses, reached = decisions.losses(table), decisions.reached(table)
    nash_conv = fsum(regrets(table, losses, sets.legal)[free])
    marks = np.where(reached > 0, "", "never reached")
    return Found(sets, table, losses, reached, marks, nash_conv, decisions.probabilities(table))


def _by_sampling(
    game: OwnGame, seats: Sequence[int], trials: int, seed: int, rounds: int, progress: bool | None
) -> Found:
    """Sample so many trials, or for 0 the default."""
    bar = progress_bar(progress, desc="Sampling", unit=" trials", unit_scale=True)
    checked = range(trials or PLAIN_TRIALS)
    with bar, local_pool([simulator_for(game)], seed, checked, cores()) as pool:
        sampler = Sampler(game, seats, seed, pool, bar)
        if game.compiled and not trials:
            met = len(sampler.sample(sampler.start, PLAIN_TRIALS).reached)
            trials = min(max(FEWEST_TRIALS, TRIALS_PER_SET * met), MOST_TRIALS)
        bar.total = trials = trials or PLAIN_TRIALS
        fresh = ceil(FRESH * trials)
        table = sampled_search(sampler, trials - fresh - sampler.played, rounds)
        sample = sampler.sample(table, fresh := max(fresh, trials - sampler.played))
    sets = sampler.sets
    table = np.where(np.isin(sets.seats, seats), completed(sampler, table), sets.start)
    return Found(
        sets,
        table,
        sample.losses / fresh,
        sample.reached / fresh,
        caveats(table, sample, sets.legal),
        most_to_gain(table, sample, sets),
        fresh=range(sampler.played - fresh, sampler.played),
    )


def _result(
    found: Sequence[Found], seats: Sequence[int], seed: int, progress: bool | None
) -> tuple[dict[str, Any], tuple[str, ...], str]:
    """Return what every `OwnPlay` has, each seat's advice, and how to read that."""
    full, game = found[-1], found[-1].sets.game
    if not np.isin(full.sets.seats, seats).any():
        who = "nobody" if len(seats) > 1 else f"seat {seats[0]} never"
        sampled = f" in {plural(full.fresh.stop, 'trial')}" if full.fresh else ""
        raise BadValue(
            f"{who} chooses{sampled} in {game}, so there is no best play to find; write each "
            "decision as chance.choose(seat, sees)"
        )
    exact = not any(each.fresh for each in found)
    played = game.seated(_strategies(found, seats, exact))
    chances: Chances | Tally
    if full.probabilities is None:
        trials, start = full.fresh.stop, full.fresh.start  # As many again, none seen by the search.
        chances = simulate(played, trials, rng=seed, start=start, progress=progress)
    else:
        chances = Chances(full.probabilities, game=played.as_played())
    choices = _choices(full, seats)
    advice, commonest, notes = advice_from(choices, game.players)
    parts = {
        "strategy": played.strategy,
        "game": chances.game,
        "chances": chances,
        "nash_conv": max(each.nash_conv for each in found),
        "exact": exact,
        "choices": choices,
        "commonest": commonest,
    }
    return parts, advice, notes


def _strategies(found: Sequence[Found], seats: Sequence[int], exact: bool) -> list[OwnStrategy]:
    """Return each seat's strategy. At a choice that no sample met, it is still the game's own."""
    game = found[-1].sets.game
    if exact:
        tables = {
            each.sets.game.players: each.sets.rows(each.table, each.sets.seats >= 0)
            for each in found
        }
        return [OwnStrategy(None, tables, complete=True)] * game.players
    changed = {strategy: strategy for strategy in game.strategies}
    for each in found:
        rows = each.sets.rows(each.table, np.isin(each.sets.seats, seats))
        changed = {old: new.with_rows(each.sets.game.players, rows) for old, new in changed.items()}
    return [changed[strategy] for strategy in game.strategies]


def _choices(found: Found, seats: Sequence[int]) -> pd.DataFrame:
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
