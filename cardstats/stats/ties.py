"""What a tally says about ties: exactly if it has pair counts, and otherwise within bounds.

In one trial, let x be 1 if a given seat had the event, and t the number of seats that did. Every
variance in this package is a sum of x, xt and t^2 over the trials. The sums are Python ints, so
that nothing cancels or wraps.
"""

from collections import Counter
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from cardstats.results.chances import Chances
from cardstats.results.tally import Tally


class Sums(NamedTuple):
    """Sums over the trials: of x and of xt for each seat, and of t and of t^2."""

    x: list[int]
    xt: list[int]
    t: int
    tt: int


def pairs_of(result: Tally | Chances) -> ndarray | None:
    """Return `joint`, which for a game without ties is known even if it was not recorded."""
    if result.joint is not None or result.can_tie:
        return result.joint
    return np.diag(result.counts if isinstance(result, Tally) else result.probabilities)


def discordant_counts(tally: Tally) -> ndarray:
    """Count, for each two seats, the trials in which just one of them had the event.

    Without pair counts this is the most that there can have been, which is the cautious case.
    """
    either = np.add.outer(tally.counts, tally.counts)
    if (pairs := pairs_of(tally)) is not None:
        return either - 2 * pairs
    most = np.minimum(either, 2 * tally.trials - either) if tally.trials else either
    np.fill_diagonal(most, 0)
    return most


def sums_of(tally: Tally) -> Sums | None:
    """Return the sums, if the tally has pair counts."""
    if (pairs := pairs_of(tally)) is None:
        return None
    counts, rows = tally.counts.tolist(), [sum(row) for row in pairs.tolist()]
    return Sums(counts, rows, sum(counts), sum(rows))


def untied_sums(counts: list[int]) -> Sums:
    """Return the sums if every event had a trial to itself."""
    return Sums(counts, counts, sum(counts), sum(counts))


def worst_sums(tally: Tally) -> Sums:
    """Return the sums that give a seat's contrast with the table its largest possible variance.

    That is when the seat shares as few trials as it can, and t is always at one of its extremes.
    The tally must have at least one event for each decided trial.
    """
    seats, trials, counts = tally.players, fewest_decided(tally), tally.counts.tolist()
    total = sum(counts)
    most = seats - 1 if total <= (seats - 1) * trials else seats
    xt = [max(count, total - (seats - 1) * (trials - count)) for count in counts]
    return Sums(counts, xt, total, (most + 1) * total - most * trials)


def mostly_has_event(tally: Tally) -> bool:
    """Say whether more than half of the seats have the event in an average trial."""
    return tally.trials is not None and 2 * tally.counts.sum() > tally.players * tally.trials


def rarer_counts(tally: Tally) -> list[int]:
    """Count the event by seat or, if most seats have it, its absence."""
    return (tally.trials - tally.counts if mostly_has_event(tally) else tally.counts).tolist()


def shows_teams(tally: Tally) -> bool:
    """Say whether counts alone come in equal sets, as teams' do, in a game that may have draws.

    Draws can hide any amount of tying from the total, unless that is just one event a trial.
    """
    if pairs_of(tally) is not None or mostly_has_event(tally):
        return False
    teams = Counter(tally.counts.tolist())
    in_sets = min(teams.values()) > 1 or len(teams) == 2
    total = tally.counts.sum()
    return bool(tally.trials and in_sets and total != tally.trials and total > sum(teams))


def fewest_decided(tally: Tally) -> int:
    """Count the trials in which some seat is assumed to have had the event."""
    assert tally.trials is not None
    if shows_teams(tally):
        return min(tally.trials, sum(set(tally.counts.tolist())))
    return tally.trials


def much_tying(events_per_trial: float, seats: int) -> bool:
    """Say whether so many events to a trial could, in some pattern, upset the textbook tests.

    Ten seats are allowed 1.3. A larger table is allowed less because it has room for larger ties,
    and a smaller one because the cautious tests cost it little power.
    """
    return events_per_trial >= 1 + 0.3 * min(seats / 10, 10 / seats)


def may_tie_much(tally: Tally) -> bool:
    """Say whether counts alone show much tying of the rarer outcome."""
    if tally.trials is None:
        return False
    return much_tying(sum(rarer_counts(tally)) / fewest_decided(tally), tally.players)


def assumption(tally: Tally) -> str:
    """Write, as a further sentence, what a test across seats assumes for want of pair counts."""
    if pairs_of(tally) is not None or tally.players == 2:
        return ""
    words, trial = tally.words, tally.trial_name
    if tally.trials is None:
        return f" Without the number of {trial}s, this assumes that ties are rare."
    if fewest_decided(tally) < tally.trials:
        assumed = "seats with equal counts may be teams, and that there may be draws"
    elif sum(rarer_counts(tally)) >= tally.trials:
        assumed = f"in each {trial} some seat {words.does}, but not every seat"
    elif mostly_has_event(tally):
        assumed = f"it is rare for two seats not to {words.do} in one {trial}"
    else:
        assumed = "ties are rare"
    return f" From counts alone, this assumes that {assumed}."
