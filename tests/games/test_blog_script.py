from itertools import pairwise

import numpy as np
import pytest

import cardstats as cs
from cardstats.games.blog_script import CHAIN
from tests.expecting import assert_rates, counted, joint_of, reference

GAME = cs.BlogScript()


def test_a_seat_that_nobody_swapped_with_remembers_its_last_card():
    for before, hand in pairwise(GAME.replays(1, 0, 50)):
        for seat, move in enumerate(hand.moves):
            asked = seat > 0 and hand.moves[seat - 1].found is not None
            assert move.lost == (hand.dealt[seat] if asked else before.final[seat])


@pytest.mark.parametrize("chain", [0, 2047, 2**22 - 1])
def test_the_kernel_plays_the_same_hands_as_the_plain_play(chain):
    hands = list(GAME.replays(5, chain * CHAIN, (chain + 3) * CHAIN))
    for start, stop in [(0, 3072), (1000, 2100), (5, 9), *((k, k + 1) for k in range(1015, 1035))]:
        block = counted(GAME, 5, chain * CHAIN + start, chain * CHAIN + stop)
        np.testing.assert_array_equal(block.joint, joint_of(hands[start:stop], 10))
    assert cs.replay(GAME, 5, chain * CHAIN + 1030) == hands[1030]


def test_one_long_block_equals_its_parts():
    whole = counted(GAME, 2, 777, 5_000_000).joint
    parts = (counted(GAME, 2, *ends).joint for ends in pairwise([777, 1024, 1_234_567, 5_000_000]))
    np.testing.assert_array_equal(whole, sum(parts))


@pytest.mark.slow
def test_the_script_matches_its_reference_run():
    table = reference("blog_script")
    counts = cs.simulate(GAME, 1e9, rng=1).counts
    assert_rates(counts, 1e9, table.losses / table.hands, table.hands[0])
