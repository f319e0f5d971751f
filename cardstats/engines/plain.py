"""Playing any game by its definition, one trial at a time."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np

from cardstats.engines.engine import Counted
from cardstats.games.playable import Playable


def batch(game: Playable) -> int:
    """Any number of trials plays as well as any other."""
    return 1


def count(game: Playable, seed: int, start: int, stop: int) -> Counted:
    """Return the pair counts, and any lengths, of trials `start` to `stop` - 1."""
    endings: Counter[tuple[int, ...]] = Counter()
    lengths: Counter[int] = Counter()
    played: Any
    for played in game.trials(seed, start, stop):
        endings[played.seats] += 1
        if game.length_name:
            lengths[played.length] += 1
    histogram = np.array([lengths[n] for n in range(max(lengths) + 1)]) if lengths else None
    return Counted(by_pairs(endings, game.players, np.int64), histogram)


def by_pairs(endings: Mapping[tuple[int, ...], Any], players: int, dtype: Any) -> np.ndarray:
    """Add up an amount for each set of seats into a table by pair of seats."""
    pairs = np.zeros((players, players), dtype)
    for seats, amount in endings.items():
        pairs[np.ix_(seats, seats)] += amount
    return pairs
