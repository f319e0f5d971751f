"""The simulator of `BlogScript`."""

from numpy import ndarray

from cardstats.engines.chase_the_ace.kernels.hand import Chain, pair_counts, traced
from cardstats.engines.chase_the_ace.kernels.traces import LOSES, columns_of
from cardstats.engines.contracts import Counted
from cardstats.games.blog_script import CHAIN, WARM_UP, BlogScript
from cardstats.streams.rows import LANES

RULES: set[str] = set()
SCRIPT = Chain(CHAIN, WARM_UP)


def count(game: BlogScript, seed: int, start: int, stop: int) -> Counted:
    """Return the pair counts of trials `start` to `stop` - 1."""
    return Counted(pair_counts(game.stated_rules, SCRIPT, seed, start, stop))


def events(game: BlogScript, seed: int, start: int, stop: int) -> ndarray:
    """Return 1 for each seat and trial in which the seat lost."""
    return traced(game.stated_rules, SCRIPT, seed, start, stop, full=False)[LOSES, :-1]


def record(game: BlogScript, seed: int, start: int, stop: int) -> dict[str, ndarray]:
    """Return the columns of `records`."""
    trace = traced(game.stated_rules, SCRIPT, seed, start, stop, full=True)
    return columns_of(game.stated_rules, trace)


def batch(game: BlogScript) -> int:
    """A chain in every lane."""
    return LANES * CHAIN
