"""From whatever a user passes as `rng` to a seed."""

from numbers import Integral
from typing import Any

import numpy as np

from cardstats import checks
from cardstats.mistakes import BadType
from cardstats.results.runs import MOST_SEED


def seed_from(rng: Any) -> int:
    """Return an int as it is, and draw one seed from anything else that numpy accepts."""
    if isinstance(rng, Integral):
        return checks.whole("the seed", rng, 0, MOST_SEED)
    try:
        generator = np.random.default_rng(rng)
    except TypeError:
        raise BadType(f"rng must be an int, a numpy Generator or None, not {rng!r}") from None
    return int(generator.integers(2**53))  # So that every JSON reader holds it exactly.
