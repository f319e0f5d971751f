"""Games that loop with `chance.again`."""

from dataclasses import dataclass, field, replace
from enum import IntEnum
from fractions import Fraction
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cardstats as cs
from benchmarks.own_games import left_center_right, pig
from cardstats.engines.own import loops
from cardstats.games.chance import Chance
from tests.expecting import assert_kernel_matches_replay, assert_rates
from tests.games.own.marks import both_ways
from tests.generating import seeds


def own(play, players=2, **options):
    return cs.OwnGame(play, players, event="wins", **options)


def first_heads(chance, state=0):
    return state if chance.toss(0.5) else chance.again((state + 1) % chance.players)


def waldegrave(chance, state=None):
    (holder, challenger, *queue), run = state or (range(chance.players), 0)
    if chance.toss(0.5):
        holder, challenger, run = challenger, holder, 0
    if run + 1 == chance.players - 1:
        return holder
    return chance.again(((holder, *queue, challenger), run + 1))


@pytest.mark.parametrize(
    ("play", "wins"),
    [
        (first_heads, "2/3 1/3"),
        (waldegrave, "5/14 5/14 2/7"),
        (waldegrave, "81/298 81/298 36/149 32/149"),
    ],
)
def test_small_loops_have_the_reference_fractions(play, wins):
    expected = tuple(map(Fraction, wins.split()))
    assert cs.solve(own(play, len(expected)), fractions=True).fractions == expected


@pytest.mark.parametrize(
    ("play", "wins"),
    [
        (left_center_right, [0.306843014247, 0.328018729743, 0.365138256010]),
        pytest.param(
            left_center_right,
            [0.239257846361, 0.243180365793, 0.255345072070, 0.262216715776],
            marks=pytest.mark.slow,
        ),
        pytest.param(pig, [0.5346983262, 1 - 0.5346983262], marks=pytest.mark.slow),
    ],
)
def test_larger_loops_have_the_reference_chances(play, wins):
    found = cs.solve(own(play, len(wins))).probabilities
    np.testing.assert_allclose(found, wins, rtol=0, atol=1e-10)


@both_ways
def test_a_trials_length_is_its_number_of_calls(compiled):
    game = own(first_heads, compiled=compiled)
    tally = cs.simulate(game, 4000, rng=1, checkpoint="run.json")
    assert_rates(tally.lengths[:5], 4000, [0, 1 / 2, 1 / 4, 1 / 8, 1 / 16])
    assert tally.lengths[1::2].sum() == tally.counts[0]
    assert cs.load("run.json") == tally == cs.simulate(game, 4000, checkpoint="run.json")
    assert "A game lasts 2.0000 rounds on average" in str(cs.solve(game))


def test_a_replay_shows_each_state():
    played = next(p for k in range(99) if (p := cs.replay(own(first_heads), 1, k)).length == 2)
    assert str(played) == "toss(0.5): False\nagain(1)\ntoss(0.5): True\nSo seat 1 wins"


def first_ace(chance, state=0):
    return state if chance.deal(1)[0] == 1 else chance.again((state + 1) % chance.players)


def first_ace_by_while(chance):
    turned = 0
    while chance.deal(1)[0] != 1:
        turned += 1
    return turned % chance.players


def test_the_pack_stays_as_it_is():
    looped, listed = (own(play, 3, deck=cs.Deck(4, 2)) for play in (first_ace, first_ace_by_while))
    assert cs.solve(looped, fractions=True).fractions == cs.solve(listed, fractions=True).fractions
    counts = [cs.simulate(game, 300, rng=1).counts for game in (looped, listed)]
    np.testing.assert_array_equal(*counts)


def test_packs_that_are_about_to_be_shuffled_are_one_state(monkeypatch):
    def high_card(chance, state=0):
        chance.shuffle()
        first, second = chance.deal(2)
        return chance.again(0) if first == second else int(first < second)

    monkeypatch.setattr(loops, "MOST_STATES", 2)
    exact = cs.solve(own(high_card))
    assert (*exact.probabilities, exact.mean_length) == pytest.approx((0.5, 0.5, 17 / 16))


def wander(chance, moves, state=(0, 0)):
    """Go where a card sends you. Place 4 ends the game, and so may a toss."""
    place, dealt = state
    place = moves[3 * place + chance.deal(1)[0] - 1]
    if place == 4 or chance.toss(0.25):
        return [seat for seat in range(chance.players) if (place + dealt + 1) >> seat & 1]
    if dealt == 2:
        chance.shuffle()
    return chance.again((place, (dealt + 1) % 3))


@pytest.mark.slow
@settings(max_examples=6)
@given(st.lists(st.integers(0, 4), min_size=12, max_size=12), seeds)
def test_each_engine_agrees_with_the_plain_play(moves, seed):
    game = own(wander, 3, deck=cs.Deck(3, 2), compiled=True, params={"moves": moves}).as_played()
    assert_kernel_matches_replay(game, seed, 0, 50)
    tally, exact = cs.simulate(game, 1e5, rng=1), cs.solve(game, joint=True)
    assert_rates(tally.joint, 1e5, exact.joint)
    variance = np.cov(np.arange(len(tally.lengths)), fweights=tally.lengths) + 1e-5
    assert abs(tally.mean_length - exact.mean_length) < 4.5 * np.sqrt(variance / 1e5)
    in_fractions = cs.solve(game, joint=True, fractions=True)
    np.testing.assert_allclose(in_fractions.joint, exact.joint, atol=1e-14)


@pytest.mark.slow
def test_a_compiled_trial_may_be_longer_than_the_room_for_lengths():
    def count_down(chance, state=0):
        return chance.again(state - 1) if state else 1

    tally = cs.simulate(own(count_down, compiled=True, params={"state": 10_000}), 3, rng=1)
    assert tally.mean_length == 10_001


class Serve(NamedTuple):
    place: object


class Rally(NamedTuple):
    place: object


@dataclass(frozen=True)
class Held:
    place: object = field(compare=False)


Place = IntEnum("Place", "FIRST SECOND", start=0)
# States that Python holds equal to others in the list.
ALIKE = [0, False, 0.0, Fraction(0), np.int64(0), Place.FIRST, (0,), (False,), Serve(0), Rally(0)]
ALIKE += [(Serve(0), 1), (Rally(0), 1), frozenset({0}), frozenset({0.0}), Held(0), Held(1)]
rounds = st.tuples(
    st.integers(0, 3),  # It shuffles first if this many cards are left, or fewer.
    st.booleans(),  # It does so without looking.
    st.lists(st.integers(0, 5), min_size=3, max_size=3),  # Where each rank leads.
    st.sampled_from([0.1, 0.3, 0.5]),  # The chance that it ends.
)


def generated(states, table):
    places = {repr(state): place for place, state in enumerate(states)}

    def play(chance, state=states[0]):
        place = places[repr(state)]
        few, always, leads_to, ending = table[place]
        shuffles = always or chance.cards_left <= few
        if shuffles:
            chance.shuffle()
        card = chance.deal(1)[0]
        if chance.toss(ending):
            return (place + card + shuffles) % 3
        return chance.again(states[leads_to[card - 1]])

    return play


@settings(max_examples=10)
@given(st.permutations(ALIKE), st.lists(rounds, min_size=6, max_size=6))
def test_solving_a_generated_loop_agrees_with_simulating_it(states, table):
    game, trials = own(generated(states[:6], table), 3, deck=cs.Deck(3, 2)).as_played(), 2000
    tally, exact = cs.simulate(game, trials, rng=1), cs.solve(game)
    assert_rates(tally.counts, trials, exact.probabilities)
    variance = np.cov(np.arange(len(tally.lengths)), fweights=tally.lengths)
    assert abs(tally.mean_length - exact.mean_length) < 4.5 * np.sqrt(variance / trials)
    with_numbers = own(generated(range(6), table), 3, deck=cs.Deck(3, 2))
    np.testing.assert_allclose(exact.probabilities, cs.solve(with_numbers).probabilities)


def test_states_are_equal_only_if_their_types_are():
    def tour(chance, state="start"):
        place = ["'start'", *map(repr, ALIKE)].index(repr(state))
        return chance.again(ALIKE[place]) if place < len(ALIKE) else 0

    assert cs.solve(own(tour)).mean_length == len(ALIKE) + 1


def shuffling_late(chance, state=0):
    if chance.cards_left < 3:
        chance.shuffle()
    if chance.deal(1)[0] == 1 and chance.toss(0.25):
        return state
    return chance.again(1 - state)


@both_ways
def test_a_round_may_shuffle_only_when_few_cards_are_left(compiled):
    def counting_cards(chance, state=(0, 0)):
        seat, dealt = state
        if dealt == 4:
            chance.shuffle()
        if chance.deal(1)[0] == 1 and chance.toss(0.25):
            return seat
        return chance.again((1 - seat, dealt % 4 + 1))

    asking = own(shuffling_late, deck=cs.Deck(2, 3), compiled=compiled)
    counting = own(counting_cards, deck=cs.Deck(2, 3))
    exact = [cs.solve(game, fractions=True).fractions for game in (asking, counting)]
    assert exact[0] == exact[1]
    np.testing.assert_array_equal(*(cs.simulate(g, 500, rng=1).lengths for g in (asking, counting)))


class Score:
    def __init__(self):
        self.won = [0, 0]


@pytest.mark.parametrize(
    "wrap", [lambda score: score, lambda score: (1, score), Held], ids=["bare", "tuple", "frozen"]
)
def test_a_state_that_can_change_is_simulated_but_not_solved(wrap):
    def best_of_three(chance, state=None):
        score = Score() if state is None else getattr(state, "place", state)
        score = score[1] if type(score) is tuple else score
        winner = 0 if chance.toss(0.6) else 1
        score.won[winner] += 1
        return winner if score.won[winner] == 2 else chance.again(wrap(score))

    assert_rates(cs.simulate(own(best_of_three), 4000, rng=1).counts, 4000, [0.648, 0.352])
    with pytest.raises(ValueError, match=r"state has a Score, which is not a value.*tuples"):
        cs.solve(own(best_of_three))


class FirstToThree:
    def __call__(self, chance, state=0):
        if state == 0:
            self.won = [0, 0]
        winner = 0 if chance.toss(0.6) else 1
        self.won[winner] += 1
        return winner if self.won[winner] >= 3 else chance.again(state + 1)


class HotHand:
    """Its memory changes the chance of a step, but not which steps there are."""

    def __call__(self, chance, state=0):
        self.scored = chance.toss(0.9 if state and self.scored else 0.5)
        return int(self.scored) if state == 3 else chance.again(state + 1)


class TimeLimit:
    """Its memory shows only in long trials."""

    def __call__(self, chance, state=0):
        self.rounds = self.rounds + 1 if state else 0
        return 1 if self.rounds == 100 else 0 if chance.toss(0.01) else chance.again(1)


class Comeback:
    """Its memory shows only after a rare toss."""

    def __call__(self, chance, state=0):
        if state:
            return int(self.lucky)
        self.lucky = chance.toss(1e-6)
        return chance.again(1)


@pytest.mark.parametrize("kind", [FirstToThree, HotHand, TimeLimit, Comeback])
def test_memory_between_rounds_is_refused(kind):
    cs.simulate(own(kind()), 100, rng=1)
    for game in own(kind()), cs.Knockout(cs.OwnGame(kind(), 2)):
        with pytest.raises(
            ValueError, match=r"depends on more than the state.*put it in the state"
        ):
            cs.solve(game)


def test_games_that_last_millions_of_rounds_are_solved():
    def ruin(chance, state=1000):
        state += 1 if chance.toss(0.5) else -1
        return chance.again(state) if 0 < state < 4000 else int(state == 0)

    def waiting(chance, state=0):
        return state if chance.toss(1e-6) else chance.again(1 - state)

    for play, expected in (ruin, (0.25, 3e6)), (waiting, (1 / (2 - 1e-6), 1e6)):
        exact = cs.solve(own(play))
        assert (exact.probabilities[0], exact.mean_length) == pytest.approx(expected, rel=1e-9)


def trapped(chance, state="free"):
    return 0 if state == "free" and chance.below(10**4) else chance.again("trapped")


def by_while(chance):
    seat = 0
    while not chance.toss(0.5):
        seat = 1 - seat
    return seat


def counting(chance, state=0):
    return 0 if chance.toss(0.5) else chance.again(state + 1)


@pytest.mark.parametrize(
    ("play", "message"),
    [
        (trapped, "for ever: from state 'trapped'"),
        (counting, "over 100 states.*use simulate"),
        (left_center_right, "over 5,000 paths.*use simulate"),
        (by_while, r"chance\.again\(state\)"),
        (first_ace_by_while, r"chance\.again\(state\)"),
        (lambda chance, state=0: by_while(chance) if state else chance.again(1), "never end"),
    ],
)
def test_what_cannot_be_solved_is_refused_with_the_reason(play, message, monkeypatch):
    monkeypatch.setattr(loops, "MOST_STATES", 100)
    if play is left_center_right:
        monkeypatch.setattr(loops, "MOST_PATHS", 5000)
        monkeypatch.setattr(loops, "MOST_STATES", 10**4)
    with pytest.raises(ValueError, match=message):
        cs.solve(own(play, 3))


def test_fractions_are_refused_for_a_large_chain():
    with pytest.raises(ValueError, match=r"fractions.*too long"):
        cs.solve(own(pig), fractions=True)


def test_progress_is_shown(capsys):
    cs.solve(own(first_heads), progress=True)
    assert " states" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("play", "message"),
    [
        (lambda chance: chance.again(1), "needs a parameter called state"),
        (lambda chance, state: 0, "have a default for state"),
        (lambda chance, state=0: chance.again([1]), "a number or a tuple"),
        (lambda chance, state=0: chance.again(1) or 1, "returned 1; .*return chance.again"),
        (lambda chance, state=0: chance.again(1) or chance.again(2), "twice"),
        (lambda chance, state=0: chance.again(0), "never to end"),
    ],
)
def test_a_mistake_with_again_is_explained(play, message, monkeypatch):
    monkeypatch.setattr(Chance, "most_draws", 1000)
    with pytest.raises((TypeError, ValueError), match=message):
        cs.simulate(own(play), 10, rng=1)


@pytest.mark.slow
@pytest.mark.parametrize(
    "play",
    [
        waldegrave,
        lambda chance, state=0: 0 if chance.toss(0.5) else chance.again(0.5),
        lambda chance, state=(0, 0): 0 if chance.toss(0.5) else chance.again((1, 2, 3)),
    ],
)
def test_a_compiled_state_must_keep_its_shape(play):
    game = own(play)
    cs.simulate(game, 10, rng=1)
    with pytest.raises(TypeError, match="whole numbers, or all tuples of equally many"):
        cs.simulate(replace(game, compiled=True), 10, rng=1)
