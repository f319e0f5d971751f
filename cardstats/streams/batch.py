"""The streams of `philox` for a batch of trials that Python plays one after another.

NumPy works out a word for the whole batch in the time that Python takes for a few dozen trials. A
game may ask for any words, so each is worked out for all only after several requests.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from cardstats.streams.philox import (
    CARDS,
    DRAWS,
    WHOLE_TRIAL,
    WORD,
    WORDS_PER_STAGE,
    Stream,
    block_at,
    digits,
    sizes_by_word,
    words_for,
)

TRIALS = 8000  # In a full batch.
BLOCKS_AT_ONCE = 8192  # NumPy is slower on fewer, and also on many more.
PATIENCE = 16  # Answering this many requests singly costs about as much as answering for all.
MOST_BYTES = 2**26  # Once a batch keeps this much, it answers anything new singly.
BYTES_PER_ROW, BYTES_PER_LANE = 400, 40  # What Python needs, besides the words or the cards.


@dataclass
class FirstDeal:
    """A deal from a full pack: each lane's `ranks`, and the number of `words` that it takes."""

    ranks: list[bytes]
    words: int
    _places: np.ndarray

    @cached_property
    def places(self) -> list[bytes]:
        """By lane: what `Stream.places` gives."""
        return _by_lane(self._places)


class Batch:
    """The random numbers of some trials of a seed. A trial's *lane* is its place among them.

    Attributes
    ----------
    words : dict
        By purpose and stage: the words so far, by [number][lane], each as a fraction of 2**32.
        Python's floats are quicker than its whole numbers of that size.
    deals : dict
        By stage and number of cards. Later deals are too various to keep, and use the `words`.
    """

    def __init__(self, seed: int, trials: range, pack: Sequence[Any]) -> None:
        self.seed, self.trials, self.pack = seed, trials, pack
        self.draw_words: list[Any] = []
        self.words = {(DRAWS, 0): self.draw_words}
        self.deals: dict[tuple[int, int], FirstDeal] = {}
        self._requests: Counter[Hashable] = Counter()
        self._bytes = 0

    def word_missed(self, purpose: int, stage: int) -> None:
        """Note that a trial has gone beyond the `words`, and perhaps work out some more."""
        if not self._is_due((purpose, stage), purpose in WHOLE_TRIAL):
            return
        rows = self.words.setdefault((purpose, stage), [])
        first = len(rows) // 4
        last = first + min(first + 2, BLOCKS_AT_ONCE // len(self.trials))
        if purpose not in WHOLE_TRIAL:
            last = min(last, WORDS_PER_STAGE // 4)
        fractions = self._words(purpose, stage, range(first, last)) / WORD
        # Two threads may be adding the same rows, so these replace any that are there by now.
        rows[4 * first : 4 * last] = [row.data for row in fractions]
        self._bytes += fractions.nbytes + len(fractions) * BYTES_PER_ROW

    def deal_missed(self, stage: int, count: int) -> None:
        """Note that a stage has begun with a deal that is not in `deals`, and perhaps add it."""
        if self._is_due(("deal", stage, count)):
            places = self._places(stage, count)
            ranks = np.array(self.pack, np.uint8).take(_in_full_pack(places))
            self.deals[stage, count] = FirstDeal(_by_lane(ranks), words_for(count), places)
            self._bytes += 3 * places.nbytes + 2 * len(self.trials) * BYTES_PER_LANE

    def _is_due(self, request: Hashable, whole_trial: bool = False) -> bool:
        # A stage uses few words, so NumPy gains on those only if there are many trials.
        if self._bytes >= MOST_BYTES or (len(self.trials) < PATIENCE and not whole_trial):
            return False
        if request not in self._requests:
            self._bytes += BYTES_PER_ROW
        self._requests[request] += 1
        return not self._requests[request] % PATIENCE

    def _words(self, purpose: int, stage: int, blocks: range) -> np.ndarray:
        """Return the words of some blocks, by [word, lane]."""
        lanes = len(self.trials)
        trials = np.arange(lanes, dtype=np.uint64) * self.trials.step + self.trials.start
        column = np.array(blocks, np.uint64)[:, None]
        words = np.stack(block_at(self.seed, trials, stage, purpose, column), axis=1)
        return words.reshape(-1, lanes).view(np.int64)

    def _places(self, stage: int, count: int) -> np.ndarray:
        """Do as `Stream.places` for a first deal, by [card, lane]."""
        sizes = sizes_by_word(len(self.pack), count)
        words = self._words(CARDS, stage, range((len(sizes) + 3) // 4))
        indexes, accepted = zip(*map(digits, words, sizes), strict=True)
        places = np.array(list(chain(*indexes)), np.uint8)
        for lane in np.flatnonzero(~np.all(accepted, axis=0)):
            stream = Stream(self.seed, self.trials[lane], stage)
            places[:, lane] = stream.places(0, len(self.pack), count)
        return places


def _by_lane(rows: np.ndarray) -> list[bytes]:
    return np.ascontiguousarray(rows.T).view(f"V{len(rows)}").ravel().tolist()


def _in_full_pack(places: np.ndarray) -> np.ndarray:
    """Turn rows of places among the cards left into places in the full pack (Lehmer decoding)."""
    places = places.copy()
    for earlier in reversed(range(len(places) - 1)):
        later = places[earlier + 1 :]
        later += (later >= places[earlier]).view(np.uint8)
    return places
