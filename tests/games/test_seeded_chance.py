"""A batch gives each trial just the luck that it would have had alone."""

from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cardstats as cs
from cardstats.games.chance import Chance, Endless
from cardstats.games.playable import each_trial
from cardstats.games.seeded_chance import MOST_EXACT, BatchedChance, SeededChance
from cardstats.streams import batch
from cardstats.streams.philox import CARDS, DRAWS, WORDS_PER_STAGE, Stream, digits, sizes_by_word
from tests.generating import seeds, starts

PACK = cs.Deck().in_order()
CALLS = st.one_of(
    st.tuples(st.just("deal"), st.integers(0, 14)),
    st.tuples(st.just("below"), st.sampled_from([1, 2, 6, 999, MOST_EXACT, 2**31 + 1, 2**32])),
    st.tuples(st.just("toss"), st.sampled_from([0, 0.3, 1.0, np.uint8(1), np.float32(0.7)])),
    st.tuples(st.just("shuffle")),
)


def assert_same_luck(play, seed, trials, pack=PACK):
    """Compare what `play` returns, and return the last batch."""
    batches = []

    def with_the_rest(chance):
        return play(chance), chance.draws, chance.left

    def new_chance(players, made, lane):
        batches.append(made)
        return BatchedChance(players, made, lane)

    game = SimpleNamespace(players=2, pack=pack)
    batched = list(each_trial(game, seed, trials, with_the_rest, new_chance))
    assert batched == [with_the_rest(SeededChance(2, pack, seed, trial)) for trial in trials]
    return batches[-1]


@settings(max_examples=60)
@given(seeds, starts, st.integers(1, 3), st.lists(st.tuples(st.booleans(), CALLS), max_size=14))
def test_any_calls_give_the_same(seed, start, step, script):
    def play(chance):
        gave = []
        for sometimes, (method, *arguments) in script:
            enough = method != "deal" or arguments[0] <= len(chance.left)
            if enough and not (sometimes and chance.below(3) == 0):
                gave.append(getattr(chance, method)(*arguments))
        return gave

    assert_same_luck(play, seed, range(start, start + 150, step))


@pytest.mark.parametrize("pack", [cs.Deck(26, 8).in_order(), cs.OldMaid().pack], ids=len)
def test_rejected_cards_are_redrawn_alike(pack):
    last = assert_same_luck(lambda c: (c.deal(24), c.deal(24)), 7, range(2048), pack)
    assert len(last.words[CARDS, 0]) >= 16
    assert len(last.deals) == (type(pack[0]) is int)


def test_rejected_cards_are_redrawn_alike_in_small_deals():
    pack, trials = cs.Deck(26, 8).in_order(), range(1500)
    draws = list(enumerate(sizes_by_word(len(pack), 30)))[1:]
    words = [(Stream(7, trial).word(CARDS, n), sizes) for trial in trials for n, sizes in draws]
    assert sum(not digits(*each)[1] for each in words) >= 5
    last = assert_same_luck(lambda chance: [chance.deal(3) for _ in range(10)], 7, trials, pack)
    assert len(last.words[CARDS, 0]) >= 10


def test_a_pack_is_dealt_to_its_last_card():
    assert_same_luck(lambda chance: [chance.deal(n) for n in [2, 1, 3] * 8 + [3, 1]], 1, range(300))


def test_rejected_numbers_are_redrawn_alike():
    n, trials = MOST_EXACT - 1022, range(1000)
    words = [Stream(7, trial).word(DRAWS, number) for trial in trials for number in range(24)]
    assert sum(not digits(word, [n])[1] for word in words) >= 5
    last = assert_same_luck(lambda chance: [chance.below(n) for _ in range(24)], 7, trials)
    assert len(last.words[DRAWS, 0]) >= 24


def test_tosses_beyond_a_stage_go_on_through_the_trial():
    def play(chance):
        tosses = [chance.toss(0.5) for _ in range(WORDS_PER_STAGE + 50)]
        chance.shuffle()
        return tosses, [chance.toss(0.5) for _ in range(WORDS_PER_STAGE + 50)]

    assert_same_luck(play, 3, range(4))


def test_a_batch_that_is_full_grows_no_more(monkeypatch):
    monkeypatch.setattr(batch, "MOST_BYTES", 20_000)
    last = assert_same_luck(lambda chance: [chance.below(6) for _ in range(200)], 1, range(40))
    assert 0 < len(last.words[DRAWS, 0]) < 100


def test_many_shuffles_count_towards_a_full_batch(monkeypatch):
    def play(chance):
        return [(chance.shuffle(), chance.deal(1), chance.toss(0.5)) for _ in range(300)]

    monkeypatch.setattr(batch, "MOST_BYTES", 20_000)
    last = assert_same_luck(play, 1, range(20))
    assert len(last._requests) + len(last.words) < 100


def test_nothing_kept_on_a_chance_or_under_it_reaches_another_trial():
    def direct(chance):
        return (chance.deal(1)[0] + chance.below(3)) % 3

    @cache
    def trump(chance):
        return chance.below(3)

    def roundabout(chance):
        if not hasattr(chance, "card"):
            chance.card = chance.deal(1)[0]
        return (chance.card + trump(chance)) % 3

    first, second = (cs.simulate(cs.OwnGame(play, 3), 500, rng=1) for play in (direct, roundabout))
    assert first.counts.tolist() == second.counts.tolist()


def test_a_run_spans_batches(monkeypatch):
    monkeypatch.setattr(batch, "TRIALS", 50)
    last = assert_same_luck(lambda chance: chance.deal(3), 1, range(5, 145))
    assert last.trials == range(105, 145)


@pytest.mark.parametrize("last_call", ["below", "deal", "toss"])
def test_the_limit_on_draws_is_the_same_in_a_batch(last_call, monkeypatch):
    def play(chance):
        chance.deal(3)
        extra = chance.below(2)
        for _ in range(extra + (3 if last_call == "deal" else 4)):
            chance.below(6)
        try:
            return extra, getattr(chance, last_call)(1)
        except Endless:
            return extra, None

    monkeypatch.setattr(Chance, "most_draws", 10)
    game = SimpleNamespace(players=2, pack=PACK)
    played = each_trial(game, 1, range(300), play)
    assert {(extra, gave is None) for extra, gave in played} == {(0, False), (1, True)}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda chance: chance.below(6.0), "whole number"),
        (lambda chance: chance.below(0), "from 1 to"),
        (lambda chance: chance.below(-6), "from 1 to"),
        (lambda chance: chance.deal(2.0), "whole number"),
        (lambda chance: (chance.deal(51), chance.deal(2)), "has 1 left"),
        (lambda chance: (chance.deal(2), chance.deal(-1)), "needs that many"),
        (lambda chance: chance.toss(1.5), "from 0 to 1"),
    ],
)
def test_a_mistake_is_refused_even_once_the_batch_has_the_answer(call, message):
    def play(chance):
        if next(trials) == 99:
            call(chance)
        return chance.deal(2), chance.deal(1), chance.below(6), chance.toss(0.5)

    trials = iter(range(100))
    with pytest.raises((TypeError, ValueError), match=f"trial 99 .*{message}"):
        list(each_trial(SimpleNamespace(players=2, pack=PACK), 1, range(100), play))
