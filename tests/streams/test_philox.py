from collections import Counter
from itertools import permutations
from math import prod

import pytest
from scipy.stats import chisquare

from cardstats.streams.philox import Stream, digits, philox

# From the known-answer file of Random123, the authors' library.
VECTORS = [
    ((0, 0, 0, 0), (0, 0), (0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8)),
    ((0xFFFFFFFF,) * 4, (0xFFFFFFFF,) * 2, (0x408F276D, 0x41C83B0E, 0xA20BC7C6, 0x6D5451FD)),
    (
        (0x243F6A88, 0x85A308D3, 0x13198A2E, 0x03707344),
        (0xA4093822, 0x299F31D0),
        (0xD16CFE09, 0x94FDCCEB, 0x5001E420, 0x24126EA1),
    ),
]


def deal(stream, pack, count):
    return list(map(list(range(pack)).pop, stream.places(0, pack, count)))


@pytest.mark.parametrize(("counter", "key", "block"), VECTORS)
def test_the_generator_matches_its_published_vectors(counter, key, block):
    assert philox(counter, key) == block


@pytest.mark.parametrize("sizes", [(52,), (7, 6, 5), (52, 51), (13, 12, 11), (3, 2, 1), (4, 4)])
def test_every_draw_comes_from_equally_many_words(sizes):
    span = 2**16
    split = (digits(word, sizes, bits=16) for word in range(span))
    draws = Counter(tuple(indexes) if accepted else () for indexes, accepted in split)
    assert draws.pop((), 0) == span % prod(sizes)
    assert len(draws) == prod(sizes)
    assert set(draws.values()) == {span // prod(sizes)}


def test_every_order_of_a_small_pack_is_dealt_equally_often():
    orders = Counter(tuple(deal(Stream(1, trial), 5, 5)) for trial in range(12_000))
    assert set(orders) == set(permutations(range(5)))
    assert chisquare(list(orders.values())).pvalue > 1e-4


def test_seed_trial_and_stage_each_change_the_deal():
    streams = [Stream(0, 0), Stream(2**32, 0), Stream(0, 2**32), Stream(1, 0), Stream(0, 0, 1)]
    assert len({tuple(deal(stream, 52, 11)) for stream in streams}) == len(streams)
