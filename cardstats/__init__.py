"""Does my seat matter? Simulate a card game, solve it exactly, and test the counts.

The public names are listed in ``__init__.pyi``, and each is imported when first used.

Examples
--------
>>> import cardstats as cs
>>> tally = cs.simulate(cs.ChaseTheAce(players=10), 100_000, rng=2015)
>>> cs.stats.compare(tally, -1, 0).difference > 0
True
"""

import lazy_loader

__version__ = "0.3.0"

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
