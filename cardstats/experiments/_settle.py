"""Simulating until two seats can be told apart."""

from dataclasses import dataclass
from typing import Any

from cardstats import checks
from cardstats.experiments._simulate import simulate
from cardstats.games.playable import Playable, check_game
from cardstats.progress import progress_bar
from cardstats.results.column_kinds import Difference, SeatOrNone
from cardstats.results.seats import Seats
from cardstats.results.tally import Tally
from cardstats.stats.confidence_sequences import anytime_interval
from cardstats.stats.contrasts import two_seats
from cardstats.stats.verdicts import Verdict, bound_in_points

FIRST_BLOCK = 1024
MOST_BLOCK = 2**28
METHOD = "beta-binomial confidence sequence"


@dataclass(frozen=True, kw_only=True, eq=False)
class Settled(Verdict):
    """What `settle` found.

    Attributes
    ----------
    higher : int or None
        The seat with the higher rate. None means undecided, which is not "equal".
    low, high : float
        Limits for the rate of a minus that of b, valid although the data chose when to stop.
    difference : float
        That difference in the trials played. Stopping when it looks large overstates it, so
        quote the limits instead.
    trials : int
        How many were played.
    tally : Tally
        All of them.
    method : str
    """

    higher: SeatOrNone
    low: Difference
    high: Difference
    difference: Difference
    trials: int
    tally: Tally
    method: str = METHOD


def settle(
    game: Playable,
    a: int,
    b: int,
    *,
    confidence_level: float = 0.95,
    max_trials: float = 10**10,
    rng: Any = None,
    progress: bool | None = None,
    first_seat: int = 0,
) -> Settled:
    """Simulate until a test that stays valid under peeking says which seat's rate is higher.

    Parameters
    ----------
    game : game
    a, b : int
        The seats. -1 is the dealer.
    confidence_level : float, default 0.95
        The chance that the interval holds at every look, and so that no wrong seat is named.
    max_trials : int, default 10**10
        Stop undecided after this many.
    rng, progress
        As for `simulate`.
    first_seat : {0, 1}, default 0
        The first seat's number in the sentence. Arguments and attributes still count from 0.

    Returns
    -------
    Settled

    Examples
    --------
    >>> import cardstats as cs
    >>> cs.settle(cs.ChaseTheAce(10), 8, 9, rng=1).higher
    8
    """
    check_game(game)
    seats = Seats.numbered(game.players, game.dealer).counted_from(first_seat)
    a, b = two_seats(a, b, Seats.numbered(game.players).labels)
    alpha = 1 - checks.level("confidence_level", confidence_level)
    most = checks.whole("max_trials", max_trials, 1, checks.MOST_TRIALS)
    game, played = game.as_played(), min(FIRST_BLOCK, most)
    tally = simulate(game, played, rng=rng, progress=False)
    with progress_bar(progress, unit=f" {game.trial_name}s", unit_scale=True) as bar:
        while True:
            bar.update(played - bar.n)
            low, high = anytime_interval(tally, a, b, alpha)
            if low > 0 or high < 0 or played == most:
                break
            block = min(max(FIRST_BLOCK, played // 4), MOST_BLOCK, most - played)
            tally += simulate(game, block, rng=tally.seed, start=played, progress=False)
            played += block

    higher = a if low > 0 else b if high < 0 else None
    first, second, does = seats.name(a), seats.name(b), tally.words.does
    if higher is None:
        finding = f"it is undecided whether {first} or {second} {does} more often: the first's "
        finding += "rate minus the second's is"
    else:
        finding = f"{first} {does} {'more' if higher == a else 'less'} often than {second}, by"
    limits = " and ".join(bound_in_points(-high, -low) if high < 0 else bound_in_points(low, high))
    return Settled(
        higher=higher,
        difference=float(tally.rates[a] - tally.rates[b]),
        low=low,
        high=high,
        trials=played,
        tally=tally,
        sentence=(
            f"After {played:,} {game.trial_name}s, {finding} between {limits} percentage points "
            f"({100 * confidence_level:g}% interval, valid at every look; {METHOD})."
        ),
    )
