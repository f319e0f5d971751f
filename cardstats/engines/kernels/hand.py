"""The simulator of `ChaseTheAce`."""

from numpy import ndarray

from cardstats.engines.engine import Counted
from cardstats.engines.kernels.chains import Chain, pair_counts, traced
from cardstats.engines.kernels.traces import LOSES, columns_of
from cardstats.games.chase_the_ace.rules import ChaseTheAce

RULES = {"players", "deck", "ranks", "suits", "names", "king_blocks", "deck_king_blocks", "ties"}
RULES |= {"kings_shown", "deck_king_loses", "pairs_cancel"}
RULES |= {"strategy", "rank", "keep_equal", "tables", "view", "rows", "choices", "function"}
ONE_HAND = Chain(length=1, warm_up=0)


def count(game: ChaseTheAce, seed: int, start: int, stop: int) -> Counted:
    """Return the pair counts of trials `start` to `stop` - 1."""
    return Counted(pair_counts(game, ONE_HAND, seed, start, stop))


def events(game: ChaseTheAce, seed: int, start: int, stop: int) -> ndarray:
    """Return 1 for each seat and trial in which the seat lost."""
    return traced(game, ONE_HAND, seed, start, stop, full=False)[LOSES, :-1]


def record(game: ChaseTheAce, seed: int, start: int, stop: int) -> dict[str, ndarray]:
    """Return the columns of `records`."""
    return columns_of(game, traced(game, ONE_HAND, seed, start, stop, full=True))


def batch(game: ChaseTheAce) -> int:
    """Enough hands to fill the rows of packed losses."""
    return 2**15
