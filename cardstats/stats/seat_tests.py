"""A p-value for fit that needs no covariance: a test of each seat and of their total.

Each is exact or cautious whatever the ties, so Bonferroni's correction of the least is valid.
"""

from math import log

from scipy.special import rel_entr

from cardstats.results.chances import Chances
from cardstats.results.tally import Tally
from cardstats.stats.tails import LOG_2, log_fisher, log_two_sided


def log_seat_tests(tally: Tally, model: Chances | Tally, of_rates: bool) -> float:
    """Return the log p-value, comparing rates or else shares."""
    own = _out_of(tally, of_rates)
    if isinstance(model, Chances):
        chances = model.probabilities if of_rates else model.shares
        tests = [
            log_two_sided(count, own, p) for count, p in zip(tally.counts, chances, strict=True)
        ]
    else:
        other, pairs = _out_of(model, of_rates), zip(tally.counts, model.counts, strict=True)
        tests = [log_fisher(int(first), own, int(second), other) for first, second in pairs]
    if of_rates and model.can_tie:
        tests.append(_log_total(tally, model))
    return min(0.0, min(tests) + log(len(tests)))


def _out_of(tally: Tally, of_rates: bool) -> int:
    return (of_rates and tally.trials) or int(tally.counts.sum())


def _log_total(tally: Tally, model: Chances | Tally) -> float:
    """Test the seats that have the event per trial, by Hoeffding's bound for a bounded mean."""
    sides = [tally, model] if isinstance(model, Tally) else [tally]
    fewest, most = model.game.seats_per_trial if model.game else (0, model.players)
    smaller = min(sides, key=lambda side: side.trials or 0)
    if isinstance(model, Chances):
        expected = model.probabilities.sum()
    else:
        expected = (tally.counts + model.counts).sum() / sum(side.trials or 0 for side in sides)
    seen, due = (
        min(1.0, max(0.0, (mean - fewest) / (most - fewest)))
        for mean in (smaller.rates.sum(), expected)
    )
    # Rounding must not make an expected total of just the fewest look like a certain one.
    due = min(1 - 1e-12, max(1e-12, due))
    return LOG_2 - (smaller.trials or 0) * float(rel_entr(seen, due) + rel_entr(1 - seen, 1 - due))
