"""One seat's record, such as "the dealer lost 5 of 12"."""

from dataclasses import dataclass
from math import exp, isinf

from cardstats import checks
from cardstats.results.chances import Chances
from cardstats.results.column_kinds import Probability, PValue
from cardstats.stats.tails import log_at_least, log_two_sided
from cardstats.stats.verdicts import Significance, as_log10, evidence, written_pvalue

METHOD = "exact binomial test"


@dataclass(frozen=True, kw_only=True, eq=False)
class Record(Significance):
    """A two-sided test of a count (the `statistic`) against a `chance` per trial.

    `at_least` is the one-sided chance of that count or more.
    """

    chance: Probability
    at_least: PValue


@dataclass(frozen=True, kw_only=True, eq=False)
class OneSeat(Significance):
    """Tests against a `fair` table and against the `rules`. The p-value is the first one's."""

    fair: Record
    rules: Record


def one_seat(
    count: int, trials: int, chances: Chances, seat: int = -1, *, first_seat: int = 0
) -> OneSeat:
    """Test how surprising one seat's record is, at a fair table and under the rules.

    A fair table shares out the same number of events equally, so with ties each seat's chance is
    more than one in the number of players.

    Parameters
    ----------
    count, trials : int
        The seat had the event in `count` of `trials` trials.
    chances : Chances
        From `solve`.
    seat : int, default -1
        The dealer by default.
    first_seat : {0, 1}, default 0
        The first seat's number in the sentence. Arguments and attributes still count from 0.

    Returns
    -------
    OneSeat

    Examples
    --------
    >>> import cardstats as cs
    >>> result = cs.stats.one_seat(5, 12, cs.solve(cs.ChaseTheAce(10)))
    >>> round(result.fair.pvalue, 3), round(result.rules.pvalue, 3)
    (0.019, 0.027)
    """
    checks.instance("chances", chances, Chances)
    trials = checks.whole("trials", trials, 1, checks.MOST_TRIALS)
    count = checks.whole("count", count, 0, trials)
    seat = checks.seat("seat", seat, chances.labels)
    name = chances.seats.counted_from(first_seat).name(seat)

    def against(chance: float, setting: str) -> Record:
        log10_p = as_log10(log_two_sided(count, trials, chance))
        finding = {"clear": "very surprising", "some": "surprising", None: "not surprising"}
        outcome = f"{finding[evidence(log10_p)]} (two-sided {METHOD}, {written_pvalue(log10_p)})"
        outcome = "impossible" if isinf(log10_p) else outcome
        return Record(
            statistic=count,
            df=1,
            log10_pvalue=log10_p,
            method=METHOD,
            chance=chance,
            at_least=exp(log_at_least(count, trials, chance)),
            sentence=(
                f"{setting}, {name} {chances.words.does} in {chance:.1%} of "
                f"{chances.trial_name}s, so {count:,} of {trials:,} is {outcome}."
            ),
        )

    fair = against(float(chances.probabilities.mean()), "At a fair table")
    rules = against(float(chances.probabilities[seat]), "Under the rules")
    return OneSeat(
        statistic=count,
        df=1,
        log10_pvalue=fair.log10_pvalue,
        method=METHOD,
        fair=fair,
        rules=rules,
        sentence=f"{fair} {rules}",
    )
