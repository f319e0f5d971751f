"""Do all seats have the same rate?

With k seats, counts c and t events in each trial, Cochran's Q is (k - 1)(k sum c^2 - (sum c)^2)
over sum t(k - t). Without ties every t is 1, and Q is Pearson's statistic. Both are chi-square on
k - 1 degrees of freedom only if every two seats tie equally often. Partners and teams leave fewer
degrees of freedom, and so a longer tail.
"""

from dataclasses import dataclass
from math import ceil, floor, sqrt
from typing import TYPE_CHECKING

import numpy as np

from cardstats import checks
from cardstats.errors import BadValue
from cardstats.results.tally import Tally
from cardstats.stats import ties
from cardstats.stats._largest_gap import largest_gap
from cardstats.stats.tails import log_chi_square, log_coincidences, log_two_sided
from cardstats.stats.verdicts import (
    Outcome,
    Significance,
    bound_in_points,
    evidence,
    measured,
    people_or_seats,
)

if TYPE_CHECKING:
    import pandas as pd

FEW_EVENTS = 100
TWO_SIDES = 1.5  # With fewer degrees of freedom than this, a table is nearest to two teams.
PEARSON, COCHRAN = "Pearson's chi-square", "Cochran's Q"


@dataclass(frozen=True, kw_only=True, eq=False)
class EqualSeats(Significance):
    """A test that all seats are alike, with how far each is from a fair table.

    Attributes
    ----------
    expected : ndarray
        Each seat's count if every trial's events fell at random among its seats.
    residuals : ndarray
        Its count minus that, in standard errors (the adjusted Pearson residual). Neither allows
        for skill. To test one seat, use `compare` or `seat_effect`.
    """

    expected: np.ndarray
    residuals: np.ndarray


def equal_seats(
    tally: "Tally | pd.DataFrame", *, method: str = "auto", random_seats: bool = False
) -> EqualSeats:
    """Test whether all seats have the same rate.

    If it finds no difference, the sentence says how large a gap the counts still allow.

    Parameters
    ----------
    tally : Tally or DataFrame
        Or games, from `read_games`, `read_night` or `records`. Each of their trials is judged
        among those who played in it, allowing for skill if they say who those were.
    method : {"auto", "cochran", "pearson"}, default "auto"
        By default Cochran's Q if there are pair counts, and otherwise Pearson's chi-square on the
        rarer outcome, each with a tail that allows for ties and small counts. The other two are
        the textbook tests, on players - 1 degrees of freedom. ``"cochran"`` needs pair counts.
    random_seats : bool, default False
        For games that say who played, as in `seat_effect`.

    Returns
    -------
    EqualSeats

    Examples
    --------
    >>> import cardstats as cs
    >>> print(cs.stats.equal_seats(cs.datasets.blog()))
    There is clear evidence that the seats do not all lose equally often (Pearson's chi-square:
    219,789.6 on 9 degrees of freedom, p = 8e-47711). From counts alone, this assumes that in each
    hand some seat loses, but not every seat.
    """
    checks.one_of("method", method, ("auto", "cochran", "pearson"))
    if isinstance(tally, Tally):
        return _of_a_tally(tally, method)
    import pandas as pd  # This and the next two are slow to import, and a tally does without them.

    from cardstats.results.games import Games
    from cardstats.stats.real_results._by_seat import all_seats

    checks.instance("tally", tally, Tally, pd.DataFrame)
    games = Games.of(tally)
    if games.at_one_table and not games.people:
        return _of_a_tally(games.to_tally(), method)
    if method != "auto":
        raise BadValue(f"method={method!r} needs the same seats in every trial, and no people")
    found = all_seats(games, random_seats)
    observed, expected = found.table[["observed", "expected"]].to_numpy(float).T
    return _with_residuals(found.verdict, observed, expected, games.fair_variances(games.groups[0]))


def _with_residuals(
    test: Significance, counts: np.ndarray, expected: np.ndarray, variances: np.ndarray | float
) -> EqualSeats:
    residuals = (counts - expected) / np.sqrt(np.where(variances, variances, 1))
    return EqualSeats(**vars(test), expected=expected, residuals=residuals)


def _of_a_tally(tally: Tally, method: str) -> EqualSeats:
    df, counts, more = tally.players - 1, tally.counts.tolist(), ""
    if method == "pearson":
        sums = ties.untied_sums(counts)
        statistic = _statistic(counts, sum(counts))
        outcome = Outcome(PEARSON, statistic, df, log_chi_square(statistic, df))
    elif method == "cochran":
        if not (known := ties.sums_of(tally)):
            raise BadValue("Cochran's Q needs pair counts, and this tally has counts alone")
        sums, statistic = known, _statistic(counts, _untied_events(known))
        outcome = Outcome(COCHRAN, statistic, df, log_chi_square(statistic, df))
    elif known := ties.sums_of(tally):
        sums, outcome = known, _with_pair_counts(tally, known)
    else:
        sums = ties.untied_sums(ties.rarer_counts(tally))
        outcome, more = _with_counts_alone(tally), ties.assumption(tally)

    if grade := evidence(outcome.log10_p):
        finding = f"There is {grade} evidence that the seats do not all {tally.words.do}"
    else:
        finding = f"As far as these counts can tell, all seats may {tally.words.do}"
        if tally.trials or any(counts):
            _, most = bound_in_points(0, largest_gap(tally).high)
            more = (
                f" Two seats could still differ in their {measured(tally)} by up to {most} "
                f"percentage points (95% confidence).{more}"
            )
    test = outcome.saying(f"{finding} equally often", more + people_or_seats(tally.labels))
    expected = np.full(tally.players, sum(counts) / tally.players)
    variance = (tally.players * sums.t - sums.tt) / tally.players**2
    return _with_residuals(test, tally.counts, expected, variance)


def _statistic(counts: list[int], events: float) -> float:
    """Return Pearson's statistic, if the counts vary as this many untied events would."""
    spread = len(counts) * sum(count**2 for count in counts) - sum(counts) ** 2
    return spread / events if events else 0.0


def _as_if_untied(method: str, counts: list[int], events: float) -> Outcome:
    """Test the counts as if `events` had each fallen on a seat at random."""
    seats, statistic = len(counts), _statistic(counts, events)
    if not events or (seats > 2 and events > FEW_EVENTS):
        return Outcome(method, statistic, seats - 1, log_chi_square(statistic, seats - 1))
    if seats == 2:
        log_p = log_two_sided((events + counts[0] - counts[1]) / 2, events, 0.5)
        return Outcome(f"{method} with an exact tail", statistic, 1, log_p, False)
    whole = max(1, round(events))
    coincidences = (whole * (statistic + whole) / seats - whole) / 2
    log_p = log_coincidences(whole, seats, floor(coincidences + 1e-9))
    return Outcome(f"{method} with a small-sample tail", statistic, seats - 1, log_p, False)


def _untied_events(sums: ties.Sums) -> float:
    """Return the number of untied events that would tell the seats apart equally well."""
    seats = len(sums.x)
    return (seats * sums.t - sums.tt) / (seats - 1)


def _with_pair_counts(tally: Tally, sums: ties.Sums) -> Outcome:
    seats, df, events = tally.players, tally.players - 1, _untied_events(sums)
    plain = _as_if_untied(COCHRAN, sums.x, events)
    if seats == 2 or not events or events == sum(ties.rarer_counts(tally)):  # No ties were seen.
        return plain

    discordant = ties.discordant_counts(tally)
    freedom = _huynh_feldt_df(discordant, tally.trials or events)
    scaled = plain.statistic * freedom / df
    method = f"{COCHRAN} with the Huynh-Feldt correction"
    outcomes = [plain, Outcome(method, scaled, freedom, log_chi_square(scaled, freedom))]
    if freedom < TWO_SIDES:
        outcomes.append(_two_teams(method, scaled, int(discordant.max())))
    return max(outcomes, key=lambda outcome: outcome.log_p)


def _huynh_feldt_df(discordant: np.ndarray, trials: float) -> float:
    """Estimate the degrees of freedom that the ties leave, from 1 to one fewer than the seats."""
    most = len(discordant) - 1
    centring = np.eye(len(discordant)) - 1 / len(discordant)
    # This equals the pair counts, centred; working from discordant counts avoids cancellation.
    scatter = centring @ discordant @ centring / -2
    greenhouse_geisser = float(scatter.trace() ** 2 / np.sum(scatter**2))
    if greenhouse_geisser >= trials - 1e-9:
        return most
    unbiased = (trials - 1) * greenhouse_geisser / (trials - greenhouse_geisser)
    return min(max(unbiased, 1), most)


def _two_teams(method: str, statistic: float, trials: float) -> Outcome:
    """Take the exact tail of a chi-square between two teams, which is 0 if it is out of reach."""
    lead, log_p = sqrt(statistic * trials), -np.inf
    if lead <= trials * (1 + 1e-9):
        log_p = log_two_sided(min(trials, (trials + lead) / 2), trials, 0.5)
    return Outcome(f"{method} and an exact tail for two teams", statistic, 1, log_p, False)


def _with_counts_alone(tally: Tally) -> Outcome:
    counts, method = ties.rarer_counts(tally), PEARSON
    seats, total = tally.players, sum(counts)
    if ties.mostly_has_event(tally):
        method += " on the rarer outcome"
    if not ties.may_tie_much(tally):
        return _as_if_untied(method, counts, total)

    # The longest tail comes when the table is split into equal teams, and at most one team has the
    # event in each trial. For g teams, the statistic times g / k is on g - 1 degrees of freedom.
    statistic, method = _statistic(counts, total), f"{method}, allowing for any ties"
    outcomes = [_two_teams(method, statistic * 2 / seats, total * 2 / seats)]
    for teams in range(2, ceil(seats * ties.fewest_decided(tally) / total) + 1):
        scaled = statistic * teams / seats
        outcomes.append(Outcome(method, scaled, teams - 1, log_chi_square(scaled, teams - 1)))
    return max(outcomes, key=lambda outcome: outcome.log_p)
