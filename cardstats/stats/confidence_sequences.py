"""An interval for a difference that holds however often one looks (a confidence sequence).

For a binomial count, the likelihood averaged over a beta prior, divided by the likelihood at the
true chance, is a martingale with mean 1. By Ville's inequality it ever reaches 1 / alpha with
chance at most alpha, so the chances that keep it below that form an interval for all time.
"""

from math import log, pi

from scipy.optimize import brentq
from scipy.special import betaln, xlog1py, xlogy

from cardstats.results.tally import Tally
from cardstats.stats.contrasts import between

# The difference is the frequency of discordant trials times 2s - 1, where s is seat a's share of
# them. Nearly all the risk goes on s, which alone decides the sign.
RISK_ON_SHARE = 0.95
# The prior of s is Beta(this, this): close seats are what takes long, so it expects them.
SHARE_PRIOR = 50.0


def anytime_interval(tally: Tally, a: int, b: int, alpha: float) -> tuple[float, float]:
    """Bound seat a's rate minus seat b's, for a tally with pair counts."""
    assert tally.trials is not None
    contrast = between(tally, a, b)
    only_a, discordant = float(contrast.b), float(contrast.b + contrast.c)
    shares = _chances_left(only_a, discordant, SHARE_PRIOR, RISK_ON_SHARE * alpha)
    frequencies = _chances_left(discordant, tally.trials, 1.0, (1 - RISK_ON_SHARE) * alpha)
    corners = [frequency * (2 * share - 1) for frequency in frequencies for share in shares]
    return min(corners), max(corners)


def _chances_left(count: float, trials: float, prior: float, alpha: float) -> tuple[float, float]:
    return _lowest(count, trials, prior, alpha), 1 - _lowest(trials - count, trials, prior, alpha)


def _lowest(count: float, trials: float, prior: float, alpha: float) -> float:
    if not count:
        return 0.0
    rest, best = trials - count, count / trials
    if min(count, rest) < 1e6:
        peak = xlogy(count, best) + xlog1py(rest, -best)
        mixture = betaln(count + prior, rest + prior) - peak
    else:
        # The same by Laplace's method, because at 10**13 trials the two terms above cancel badly.
        mixture = (prior - 0.5) * log(best * (1 - best)) + 0.5 * log(2 * pi / trials)
    allowed = betaln(prior, prior) - mixture - log(alpha)

    def excess(chance: float) -> float:
        fall = -xlog1py(count, (chance - best) / best)
        return fall - (xlog1py(rest, (best - chance) / (1 - best)) if rest else 0) - allowed

    smallest = best * 1e-12
    return 0.0 if excess(smallest) < 0 else brentq(excess, smallest, best, xtol=1e-15)
