"""Simulated score sheets, at which the truth about the dealer's seat is known."""

import numpy as np
import pandas as pd

import cardstats as cs
from cardstats.stats._seat_effect import strata_of
from cardstats.stats.tails import normal_quantile

SEATING = list("ABCDEF")


def loser(rng, playing, dealer, dealer_risk, first_persons_risk=1):
    risks = np.array([dealer_risk ** (each == dealer) for each in playing], float)
    risks[np.array(playing) == 0] *= first_persons_risk
    return playing[rng.choice(len(playing), p=risks / risks.sum())]


def sheet(hands):
    return pd.DataFrame(np.array(SEATING)[hands], columns=["dealer", "loser"])


def knockouts(rng, games, lives, dealer_risk):
    """Play whole games, in which the deal passes to the next player who is still in."""
    hands, dealer = [], 0
    for _ in range(games):
        left = dict.fromkeys(range(len(SEATING)), lives)
        while len(playing := [each for each in left if left[each]]) > 1:
            dealer = min(playing, key=lambda each: (each - dealer - 1) % len(SEATING))
            hands.append((dealer, loser(rng, playing, dealer, dealer_risk)))
            left[hands[-1][1]] -= 1
    return cs.read_night(sheet(hands), SEATING, lives=lives)


def loser_deals(rng, count, dealer_risk):
    """Play hands at a full table, where one player is three times as likely to lose."""
    hands, dealer = [], 0
    for _ in range(count):
        hands.append((dealer, loser(rng, range(len(SEATING)), dealer, dealer_risk, 3)))
        dealer = hands[-1][1]
    return cs.read_night(sheet(hands), SEATING)


NIGHTS = {
    **{
        f"{games} knockouts with {lives} {'life' if lives == 1 else 'lives'}": (
            knockouts,
            games,
            lives,
        )
        for lives in (1, 3)
        for games in (5, 20, 50)
    },
    **{
        f"{hands} hands, the loser deals, one weak player": (loser_deals, hands)
        for hands in (30, 100, 300)
    },
}


def dealer_effects(name, dealer_risk, repeats):
    """Say for each of many nights whether the dealer's seat was found to matter."""
    play, *size = NIGHTS[name]
    rng = np.random.default_rng(1)
    nights = (play(rng, *size, dealer_risk) for _ in range(repeats))
    # This is `seat_effect`'s test, without the interval, which takes most of its time.
    return [abs(strata_of(night, -1).z_score(0)) > normal_quantile(0.05) for night in nights]
