import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cardstats as cs
from benchmarks.own_games import pig
from cardstats.experiments import _repeat
from tests.generating import seeds


def coin(chance):
    return [seat for seat in range(chance.players) if chance.toss(0.5)]


GAMES = [cs.ChaseTheAce(4), cs.BlogScript(), cs.OldMaid(3), cs.Knockout(), cs.OwnGame(coin, 3)]
GAMES += [
    cs.OldMaid(3, event="first_out"),
    cs.OldMaid(2, deck=cs.Deck(2, 4)),  # Some of its games are over before any draw.
    cs.Knockout(cs.ChaseTheAce(3), lives=2, all_out="redeal"),
    cs.Knockout(cs.ChaseTheAce(3), event="first_out"),
    *(cs.OwnGame(pig, 2, params={"goal": 9}, compiled=each) for each in (False, True)),
]


@pytest.mark.parametrize("game", GAMES, ids=str)
@settings(max_examples=6)
@given(
    st.integers(1, 70),
    st.integers(1, 9),
    st.sampled_from([50, 2**16]),
    seeds,
)
def test_each_experiment_is_the_run_that_simulate_gives(game, trials, times, piece, seed):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_repeat, "SHORT", piece)
        patch.setattr(_repeat, "PIECE", piece)
        tallies = cs.repeat(game, trials, times, rng=seed)
    assert tallies == [cs.simulate(game, trials, rng=seed, start=k * trials) for k in range(times)]


def test_many_experiments_add_up_to_the_whole_run():
    game = cs.ChaseTheAce(4)
    assert sum(cs.repeat(game, 777, 1000, rng=1)) == cs.simulate(game, 777_000, rng=1)


def test_more_tallies_than_fit_in_memory_are_refused_at_once():
    with pytest.raises(ValueError, match="times must be a whole number from 1 to 1,000,000"):
        cs.repeat(cs.ChaseTheAce(10), 1, 1e9)
