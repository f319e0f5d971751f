"""The luck of a seed: its definition, and a faster way to the same luck."""

from collections.abc import Sequence
from math import floor
from typing import TYPE_CHECKING, Any

from cardstats.cards import MOST_CARDS
from cardstats.games.chance import Chance
from cardstats.streams.philox import (
    CARDS,
    CARDS_PER_WORD,
    CHOICES,
    DRAWS,
    MORE_CHOICES,
    WORD,
    WORDS_PER_STAGE,
    Stream,
    sizes_by_word,
    words_for,
)

if TYPE_CHECKING:
    from cardstats.streams.batch import Batch, FirstDeal

MOST_EXACT = 2**21  # A float holds the product of a word and a number up to this.
SURELY_ACCEPTED = MOST_EXACT / WORD  # `digits` rejects no such product with a larger fraction.
SURELY_DEALT = MOST_CARDS**CARDS_PER_WORD / WORD  # The same, for the last card from a word.


class SeededChance(Chance):
    """The luck of one trial of one seed. With `streams.philox`, this defines what a seed deals.

    Each shuffle begins a new stage. Cards and tosses take their purpose's words in order within the
    stage. `below`, and any toss past the stage's last word, take theirs in order within the trial.
    """

    def __init__(
        self, players: int, pack: Sequence[Any], seed: int, trial: int, stage: int = 0
    ) -> None:
        super().__init__(players, pack)
        self._seed, self._trial, self._stage = seed, trial, stage
        self._card_words = self._tosses = self._more_tosses = 0

    def _stream(self, stage: int) -> Stream:
        return Stream(self._seed, self._trial, stage)

    def shuffle(self) -> None:
        """Gather all the cards into the pack again."""
        super().shuffle()
        self._stage += 1
        self._card_words = self._tosses = 0

    def _deal(self, n: int) -> list[Any]:
        places = self._stream(self._stage).places(self._card_words, len(self.left), n)
        self._card_words += words_for(n)
        return list(map(self.left.pop, places))

    def _below(self, n: int) -> int:
        return self._stream(self._stage).indexes(DRAWS, self._belows - 1, [n])[0]

    def _toss(self, p: float) -> bool:
        if self._tosses < WORDS_PER_STAGE:
            purpose, stage, number = CHOICES, self._stage, self._tosses
            self._tosses += 1
        else:
            purpose, stage, number = MORE_CHOICES, 0, self._more_tosses
            self._more_tosses += 1
        return bool(p) if p in (0, 1) else self._word(purpose, stage, number) < round(p * WORD)

    def _word(self, purpose: int, stage: int, number: int) -> float:
        return self._stream(stage).word(purpose, number)


class BatchedChance(SeededChance):
    """The same luck for the trial in one lane of a `Batch`, looked up if the batch has it.

    Calling a Python method costs about as much as a draw, so `deal`, `below` and `toss` handle the
    usual case themselves. They leave other cases, and all errors, to the base classes.
    """

    def __init__(self, players: int, batch: "Batch", lane: int) -> None:
        # One is made for every trial, so for speed this does not call the base classes' __init__.
        self.players, self._batch, self._lane = players, batch, lane
        self._pack, self._draw_words = batch.pack, batch.draw_words
        self._left: list[Any] | None = None
        self._first_deal: FirstDeal | None = None
        self._allowance, self.onward, self.chosen = self.most_draws, (), []
        self._stage = self._cards = self._card_words = 0
        self._tosses = self._more_tosses = self._belows = 0

    def afresh(self) -> "BatchedChance":
        """Return the same luck, from the start of the trial."""
        return BatchedChance(self.players, self._batch, self._lane)

    def _stream(self, stage: int) -> Stream:
        return Stream(self._batch.seed, self._batch.trials[self._lane], stage)

    @property
    def left(self) -> list[Any]:
        """The cards still in the pack. Many games deal only once, and so never need this list."""
        if self._left is None:
            self._left = left = [*self._pack]
            for place in self._first_deal.places[self._lane] if self._first_deal else ():
                del left[place]
        return self._left

    @left.setter
    def left(self, cards: list[Any]) -> None:
        self._left = cards

    def deal(self, n: int) -> list[Any]:
        """Return the next `n` cards from the pack, as a new list."""
        if type(n) is not int or n + self._belows >= self._allowance:
            return super().deal(n)
        if not self._card_words and (dealt := self._batch.deals.get((self._stage, n))):
            self._left, self._first_deal, self._card_words = None, dealt, dealt.words
            cards = [*dealt.ranks[self._lane]]
        elif (later := self._from_words(n)) is not None:
            cards = later
        else:
            return super().deal(n)
        self._allowance -= 1 + n
        self._cards += n
        return cards

    def _from_words(self, n: int) -> list[Any] | None:
        """Deal as `Stream.places` does, or return None if a word is missing or may be rejected."""
        left, number, places = self._left or self.left, self._card_words, []
        if not 0 <= n <= len(left):
            return None
        if n and not number and type(left[0]) is int:  # Ranks can be dealt for all lanes at once.
            self._batch.deal_missed(self._stage, n)
            return None
        rows = self._batch.words.get((CARDS, self._stage), ())
        for sizes in sizes_by_word(len(left), n):
            if number >= len(rows):
                self._batch.word_missed(CARDS, self._stage)
                return None
            fraction = rows[number][self._lane]
            for size in sizes:
                fraction *= size
                places.append(place := floor(fraction))
                fraction -= place
            if fraction < SURELY_DEALT:
                return None
            number += 1
        self._card_words = number
        return [left.pop(place)] if n == 1 else [*map(left.pop, places)]

    def below(self, n: int) -> int:
        """Return a whole number from 0 to `n` - 1, each as likely as the others."""
        number = self._belows
        if type(n) is int and 0 < n <= MOST_EXACT and number < self._allowance:
            try:
                product = self._draw_words[number][self._lane] * n
            except IndexError:
                self._batch.word_missed(DRAWS, 0)
            else:
                index = floor(product)
                if product - index >= SURELY_ACCEPTED:
                    self._belows = number + 1
                    return index
        return super().below(n)

    def toss(self, p: float) -> bool:
        """Return True with chance `p`."""
        number, rows = self._tosses, self._batch.words.get((CHOICES, self._stage), ())
        if 0 < p < 1 and number < len(rows) and self._belows < self._allowance:
            self._tosses, self._allowance = number + 1, self._allowance - 1
            return rows[number][self._lane] * WORD < round(p * WORD)
        return super().toss(p)

    def _word(self, purpose: int, stage: int, number: int) -> float:
        if number < len(rows := self._batch.words.get((purpose, stage), ())):
            return rows[number][self._lane] * WORD
        self._batch.word_missed(purpose, stage)
        return super()._word(purpose, stage, number)
