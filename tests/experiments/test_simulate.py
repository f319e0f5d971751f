import tracemalloc

import numpy as np
import pytest

import cardstats as cs
from tests.expecting import batch_of, joint_of

GAMES = [
    cs.ChaseTheAce(),
    cs.ChaseTheAce.cuckoo(5, strategy=lambda turn: 0.3),
    cs.BlogScript(),
    cs.OldMaid(),
    cs.Knockout(lives=2),
]


def enough(game):
    return 3 * batch_of(game) + 1001


@pytest.mark.parametrize("game", GAMES, ids=str)
def test_one_seed_gives_one_answer_on_any_number_of_workers(game):
    one, *others = (cs.simulate(game, enough(game), rng=9, workers=n) for n in (1, 2, 5))
    assert all(other == one for other in others)
    assert not np.array_equal(one.counts, cs.simulate(game, enough(game), rng=10).counts)


@pytest.mark.parametrize("game", GAMES, ids=str)
def test_a_split_run_adds_up_to_the_whole(game):
    first = cs.simulate(game, 12_345, rng=9)
    rest = cs.simulate(game, enough(game), rng=9, start=12_345)
    assert first + rest == cs.simulate(game, 12_345 + enough(game), rng=9)


@pytest.mark.parametrize("game", GAMES, ids=str)
def test_replay_shows_the_very_trials_that_were_counted(game):
    tally = cs.simulate(game, 12, start=2**32 - 6)
    replays = [cs.replay(game, tally.seed, 2**32 + k) for k in range(-6, 6)]
    np.testing.assert_array_equal(tally.joint, joint_of(replays, game.players))
    assert all("seat" in str(replay) for replay in replays)


def test_a_generator_yields_the_seed_by_a_single_draw():
    used, twin = np.random.default_rng(4), np.random.default_rng(4)
    assert cs.simulate(GAMES[0], 10, rng=used).seed == twin.integers(2**53)
    assert used.random() == twin.random()


def test_memory_does_not_grow_with_the_trials():
    def peak(trials):
        tracemalloc.start()
        cs.simulate(GAMES[0], trials, rng=1, workers=1)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(1e3)
    assert peak(1e8) < peak(1e6) + 100_000


def test_progress_shows_only_when_wanted(capsys):
    cs.simulate(GAMES[0], 1e5)
    assert capsys.readouterr() == ("", "")
    cs.simulate(GAMES[0], 1e5, progress=True)
    assert "100k/100k" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"trials": 0}, "trials must be a whole number from 1 .* not 0"),
        ({"trials": 10.5}, "trials .* not 10.5"),
        ({"trials": float("inf")}, "trials .* not inf"),
        ({"trials": "10"}, "trials .* not '10'"),
        ({"start": -1}, "start .* not -1"),
        ({"workers": 0}, "workers .* not 0"),
        ({"rng": -1}, "seed .* not -1"),
        ({"rng": [-1]}, "rng must be"),
        ({"rng": 1.5}, "rng must be"),
        ({"game": cs.BlogScript}, "game must be a game"),
    ],
)
def test_bad_arguments_are_refused_by_name(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        cs.simulate(**{"game": GAMES[0], "trials": 10} | options)


def test_a_128_bit_seed_plays_and_replays():
    game, seed = cs.ChaseTheAce(), 2**127 + 12345
    tally = cs.simulate(game, 1, rng=seed)
    assert tally == cs.simulate(game, 1, rng=seed) == cs.simulate(game, 1, rng=tally.seed)
    assert tally.seed != cs.simulate(game, 1, rng=seed + 2**64).seed
    assert cs.replay(game, seed, 0) == cs.replay(game, tally.seed, 0)
