"""Playing any game by its definition, one trial at a time."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from cardstats.engines.contracts import Counted, Events, Simulator
from cardstats.errors import BadValue
from cardstats.games.playable import Column, Playable


@dataclass(frozen=True)
class PlainSimulator(Simulator):
    """The simulator that every other must agree with."""

    game: Playable

    is_compiled = False

    def count(self, seed: int, start: int, stop: int) -> Counted:
        """Return the pair counts, and any lengths, of trials `start` to `stop` - 1."""
        found = Counter(self.game.trials(seed, start, stop))
        endings, lengths = zip(*found, strict=True)
        marks, times = self._marks(endings).astype(np.int64), list(found.values())
        histogram = np.bincount(lengths, times).astype(np.int64) if self.game.length_name else None
        return Counted((marks * times) @ marks.T, histogram)

    def events(self, seed: int, start: int, stop: int) -> Events:
        """Return how each trial ended."""
        endings, lengths = zip(*self.game.trials(seed, start, stop), strict=True)
        return Events(self._marks(endings), np.array(lengths) if self.game.length_name else None)

    def _marks(self, endings: Sequence[tuple[int, ...]]) -> np.ndarray:
        marks = np.zeros((self.game.players, len(endings)), np.uint8)
        places = np.arange(len(endings)).repeat(list(map(len, endings)))
        marks[list(chain.from_iterable(endings)), places] = 1
        return marks

    def record(self, seed: int, start: int, stop: int) -> dict[str, np.ndarray]:
        """Return the event, and each of the game's own columns, by trial and seat."""
        game, endings = self.game, []
        rows: dict[str, list[Sequence[Any]]] = defaultdict(
            lambda: [[None] * game.players] * (stop - start)
        )
        for trial, played in enumerate(game.replays(seed, start, stop)):
            endings.append(played.seats)
            for name, values in played.columns().items():
                if name in ("trial", "seat", game.event):
                    raise BadValue(f"a note cannot be called {name!r}, which records has already")
                rows[name][trial] = values
        columns = {game.event: self._marks(endings).T.astype(bool)}
        for name in rows:
            dtype, _, categories = game.columns.get(name, Column("object"))
            cells = chain.from_iterable(rows[name])
            flat = np.fromiter(map(categories.index, cells) if categories else cells, dtype)
            columns[name] = flat.reshape(-1, game.players)
        return columns
