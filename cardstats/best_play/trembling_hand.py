"""The best choice at every turn, including the turns where the arithmetic has no preference."""

import numpy as np
from numpy import ndarray

from cardstats.engines.contracts import Valuer, Values

SLIP = 2.0**-20
# Relative differences below these are rounding: without slips, and with them.
TIE, TIE_WITH_SLIPS = 1e-11, 1e-8


def with_slips(table: ndarray) -> ndarray:
    """Return the chances of players who very occasionally make the other choice."""
    return table * (1 - 2 * SLIP) + SLIP


def preference(values: Values, tie: float = TIE) -> ndarray:
    """Return 1 where asking is better, -1 where keeping is, and 0 where neither."""
    clear = np.abs(values.saving) > tie * (values.if_asks + values.if_keeps)
    return np.sign(values.saving) * clear


def best_replies(table: ndarray, values: Values, values_of: Valuer) -> ndarray:
    """Return every seat's best unmixed reply to the others playing by `table`.

    A turn that cannot arise, or where the choice does not matter, gets what would be best if the
    others very occasionally slipped. Failing that, the seat keeps a card that the one it lost
    makes safe, and treats any other as if it had been dealt it.
    """
    slipping = values_of(with_slips(table))
    prefers = preference(values)
    prefers = np.where(prefers == 0, preference(slipping, TIE_WITH_SLIPS), prefers)
    lost, held = np.ogrid[: table.shape[1], 1 : table.shape[1]]
    as_if_dealt = (prefers[:, :1] > 0) & (
        (held < lost) | ((held == lost) & (slipping.if_keeps > 0))
    )
    return np.where(prefers == 0, as_if_dealt, prefers > 0).astype(float)
