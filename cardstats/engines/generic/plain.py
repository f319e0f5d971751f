"""Playing any game by its definition, one trial at a time."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from cardstats.engines.contracts import Counted, Simulator, Threads
from cardstats.errors import BadValue
from cardstats.games.playable import Playable


@dataclass(frozen=True)
class PlainSimulator(Simulator):
    """The simulator that every other must agree with."""

    game: Playable

    threads = Threads.NONE

    def count(self, seed: int, start: int, stop: int) -> Counted:
        """Return the pair counts, and any lengths, of trials `start` to `stop` - 1."""
        game = self.game
        endings: Counter[tuple[int, ...]] = Counter()
        lengths: Counter[int] = Counter()
        for played in game.trials(seed, start, stop):
            endings[played.seats] += 1
            if game.length_name:
                lengths[played.length] += 1
        histogram = np.array([lengths[n] for n in range(max(lengths) + 1)]) if lengths else None
        return Counted(by_pairs(endings, game.players, np.int64), histogram)

    def events(self, seed: int, start: int, stop: int) -> np.ndarray:
        """Return 1 for each seat and trial in which the seat had the event."""
        marks = np.zeros((self.game.players, stop - start), np.uint8)
        for trial, played in enumerate(self.game.trials(seed, start, stop)):
            for seat in played.seats:
                marks[seat, trial] = 1
        return marks

    def record(self, seed: int, start: int, stop: int) -> dict[str, np.ndarray]:
        """Return the event, and each of the game's own columns, by trial and seat."""
        game = self.game
        shape = stop - start, game.players
        columns = {game.event: np.zeros(shape, bool)}
        for trial, played in enumerate(game.replays(seed, start, stop)):
            columns[game.event][trial, played.seats] = True
            for name, values in played.columns().items():
                if name in ("trial", "seat", game.event):
                    raise BadValue(f"a note cannot be called {name!r}, which records has already")
                if name not in columns:
                    declared = game.columns.get(name)
                    columns[name] = np.empty(shape, declared.dtype if declared else object)
                for seat, value in enumerate(values):
                    columns[name][trial, seat] = value
        return columns


def by_pairs(endings: Mapping[tuple[int, ...], Any], players: int, dtype: Any) -> np.ndarray:
    """Add up an amount for each set of seats into a table by pair of seats."""
    pairs = np.zeros((players, players), dtype)
    for seats, amount in endings.items():
        pairs[np.ix_(seats, seats)] += amount
    return pairs
