"""Slow answers, each worked out once for all the tests that want it."""

from functools import cache

import cardstats as cs


@cache
def equilibrium(game, watching=False):
    return cs.equilibrium(game, watching=watching)
