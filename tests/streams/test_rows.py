import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardstats.compiling import row_kernel
from cardstats.streams import rows
from cardstats.streams.philox import CARDS, Stream, digits
from tests.generating import seeds, starts
from tests.streams.test_philox import VECTORS, deal

block_of, to_ranks = row_kernel(rows.block_of), row_kernel(rows.to_ranks)


def dealt(seed, trials, stage, pack, count):
    cards, lanes = rows.new_cards(count), np.resize(trials, rows.LANES)
    rows.deal(np.uint64(seed), lanes, stage, pack, count, cards, rows.new_words())
    return cards[:count, : len(trials)].T.tolist()


@pytest.mark.parametrize(("counter", "key", "block"), VECTORS)
def test_the_compiled_generator_matches_the_published_vectors(counter, key, block):
    seed, trial = (np.uint64(low + (high << 32)) for low, high in (key, counter[:2]))
    words = block_of(seed, trial, counter[2], counter[3])
    assert tuple(word % 2**32 for word in words) == block


@settings(max_examples=40)
@given(seeds, starts, st.integers(0, 5000), st.integers(2, 209), st.data())
def test_rows_are_dealt_the_same_cards_as_single_trials(seed, start, stage, pack, data):
    count, trials = data.draw(st.integers(1, pack)), range(start, start + 70)
    expected = [deal(Stream(seed, trial, stage), pack, count) for trial in trials]
    assert dealt(seed, trials, stage, pack, count) == expected


def test_rejected_words_are_redrawn_alike():
    streams = [Stream(7, trial) for trial in range(rows.LANES)]
    rejected = sum(
        not digits(stream.word(CARDS, word), range(208 - 3 * word, 205 - 3 * word, -1))[1]
        for stream in streams
        for word in range(8)
    )
    assert rejected >= 5
    assert dealt(7, range(rows.LANES), 0, 208, 24) == [deal(s, 208, 24) for s in streams]


@pytest.mark.parametrize("suits", range(1, 17))
def test_every_card_of_every_legal_pack_gets_its_rank(suits):
    cards, numbers = rows.new_rows(1), np.arange(min(26, 208 // suits) * suits)
    cards[0, : len(numbers)] = numbers
    to_ranks(cards, 1, suits)
    np.testing.assert_array_equal(cards[0, : len(numbers)], numbers // suits + 1)
