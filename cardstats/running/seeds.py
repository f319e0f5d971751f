"""From whatever a user passes as `rng` to a seed."""

from numbers import Integral
from typing import Any

import numpy as np

from cardstats import checks
from cardstats.mistakes import BadType
from cardstats.results.runs import MOST_SEED


def seed_from(rng: Any) -> int:
    """Return a 64-bit int as it is, and draw one seed from anything else that numpy accepts."""
    if isinstance(rng, Integral) and int(rng) <= MOST_SEED:
        return checks.whole("the seed", rng, 0, MOST_SEED)
    try:
        generator = np.random.default_rng(rng)
    except (TypeError, ValueError):
        raise BadType(f"rng must be an int, a numpy Generator or None, not {rng!r}") from None
    return int(generator.integers(2**53))  # So that every JSON reader holds it exactly.


def whole_seed(seed: Any) -> int:
    """Return the seed that this whole number gives as `rng`."""
    return (
        seed_from(seed) if isinstance(seed, Integral) else checks.whole("seed", seed, 0, MOST_SEED)
    )
