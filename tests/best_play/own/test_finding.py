"""Best play for a user's game, marked by the built-in solver and by known answers."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

import cardstats as cs
from benchmarks.own_best_play import true_nash_conv
from benchmarks.own_games import chase_the_ace, choosing, le_her
from cardstats.best_play.own import finding
from cardstats.engines.own import choice_table
from cardstats.experiments import blocks

SMALL = cs.Deck(4)
WATCHING = {"watching": True}


def up_to_2(seat, sees):
    return sees[0] <= 2 and not 0 < sees[1] < sees[0]


def weighted_rock(chance):
    """Rock, paper, scissors, but paper beats rock only 3 times in 4. A toss settles a draw."""
    first, second = chance.choose(0, (), 3), chance.choose(1, (), 3)
    if first == second:
        return int(chance.toss(0.5))
    winner = int((second - first) % 3 == 1)
    return 1 - winner if first + second == 1 and chance.toss(0.25) else winner


def test_le_her():
    found = cs.equilibrium(cs.OwnGame(le_her, 2, event="wins"))
    assert (found.exact, found.converged) == (True, True)
    assert cs.solve(found.game, fractions=True).fractions[0] == Fraction(11327, 22100)
    assert found.chances.probabilities[0] == pytest.approx(11327 / 22100)
    assert (found.strategy(0, (7, 0)), found.strategy(-1, (8, 0))) == (3 / 8, 5 / 8)
    assert found.advice[0].iloc[:13].tolist() == ["1"] * 6 + ["0 (62.5%) or 1 (37.5%)"] + ["0"] * 6
    assert "0 (37.5%) or 1 (62.5%)" in str(found)
    assert f"and {len(found.advice) - 30} more" in found._repr_html_()
    first = found.choices.query("seat == 0")
    assert (first.probability * first.value * first.reached).sum() == pytest.approx(11327 / 22100)
    assert set(found.choices.caveat) == {"", "never reached"}


@pytest.mark.slow
def test_three_watchers_match_open_spiel():
    found = cs.equilibrium(cs.OwnGame(choosing, 3, params=WATCHING, compiled=True))
    assert found.exact
    assert found.chances.probabilities == pytest.approx([0.2986290, 0.3699019, 0.4053891], abs=1e-6)
    assert true_nash_conv(found.game) < 1e-9


def test_compiled_and_plain_agree_exactly_and_when_sampled():
    game = cs.OwnGame(choosing, 3, deck=SMALL, params=WATCHING)
    plain, fast = (cs.equilibrium(replace(game, compiled=each)) for each in (False, True))
    assert plain.strategy == fast.strategy
    plain, fast = (cs.equilibrium(replace(game, compiled=each), 1500, 1) for each in (False, True))
    assert plain == fast
    assert plain.choices.equals(fast.choices)


def test_three_options_are_mixed_exactly_and_when_sampled():
    game = cs.OwnGame(weighted_rock, 2, event="wins", strategy=lambda seat, sees: 0)
    assert cs.equilibrium(game).strategy(0, ()) == (0.4, 0.4, 0.2)
    sampled = cs.equilibrium(game, 8000, 1)
    truth = sum(cs.best_response(sampled.game, seat).gain for seat in (0, 1))
    assert truth < sampled.nash_conv < 0.25  # Any unmixed play leaves 0.5 or more.


def test_a_best_response_is_the_built_in_one():
    game = cs.OwnGame(choosing, 3, deck=SMALL, strategy=up_to_2)
    expected = cs.best_response(cs.ChaseTheAce(3, deck=SMALL, strategy=cs.Threshold(2)), -1)
    exact = cs.best_response(game, -1)
    assert (exact.probability, exact.gain) == pytest.approx((expected.probability, expected.gain))
    assert cs.solve(exact.game).probabilities == pytest.approx(exact.chances.probabilities)
    assert set(exact.choices.seat) == {2}
    assert exact.advice[4, 0, 0] == "0"
    assert "(4, 0, 0)" in str(exact)
    sampled = cs.best_response(game, -1, 3000, 1)
    assert abs(sampled.gain - expected.gain) < 4 * 0.5 / 600**0.5
    assert cs.solve(sampled.game).probabilities[2] <= expected.probability + sampled.nash_conv
    assert "not exact" in str(sampled)


def test_a_whole_games_strategy_covers_every_table():
    hand = cs.OwnGame(choosing, 3, deck=SMALL)
    found = cs.equilibrium(cs.Knockout(hand))
    for each in cs.Knockout(replace(hand, strategy=found.strategy)).hands.values():
        assert true_nash_conv(each) < 1e-9


@pytest.mark.slow
def test_a_large_table_is_sampled_and_says_so(monkeypatch):
    monkeypatch.setattr(finding, "FEWEST_TRIALS", 200_000)
    found = cs.equilibrium(cs.OwnGame(choosing, 6, compiled=True), rng=1)
    assert not found.exact
    assert "sampling 200,000 trials of seed 1" in str(found)
    assert true_nash_conv(found.game) < min(found.nash_conv, 0.001)
    assert set(found.choices.caveat) == {"", "seldom reached", "too close to call"}
    for row in found.choices.query("probability > 0").itertuples():
        told = found.advice[row.seat].get(row.sees, "")
        assert (told == "") == (row.caveat == "seldom reached")
        assert ("?" in told) == (row.caveat == "too close to call")


def test_one_seed_gives_one_answer_on_any_number_of_cores(monkeypatch):
    game, found = cs.OwnGame(choosing, 6, compiled=True, params=WATCHING), []
    for cores in 1, 5:
        monkeypatch.setattr(blocks, "cores", lambda cores=cores: cores)
        found.append(cs.equilibrium(game, 30_000, 1, max_rounds=5))
    assert found[0] == found[1]


def test_the_limit_covers_a_gain_that_the_sample_measures_without_bias():
    """The gain left is clear, so the estimate alone would fall short half the time."""

    def matching(chance):
        first, second = chance.choose(0, ()), chance.choose(1, ())
        return int((first == second) == chance.toss(0.8))

    game = cs.OwnGame(matching, 2, strategy=lambda seat, sees: 0).as_played()
    limits = [cs.equilibrium(game, 150, seed, max_rounds=1).nash_conv for seed in range(40)]
    assert sum(limit < 0.6 for limit in limits) <= 6  # At 5%, more has a chance of 1 in 300.


def twice(chance):
    return chance.choose(1, (0,)) ^ chance.choose(1, (1,))


def hidden_options(chance):
    return chance.choose(0, (), 2 + chance.below(2)) % 2


def all_different(chance):
    return chance.choose(0, (chance.below(10**9),))


@pytest.mark.parametrize("trials", [None, 500])
@pytest.mark.parametrize(
    ("play", "compiled", "message"),
    [
        (twice, False, "seat 1 can choose more than once"),
        (twice, True, "seat 1 can choose more than once"),
        (hidden_options, False, r"seat 0 seeing \(\) has 2 options in one trial and 3"),
        (chase_the_ace, False, "nobody chooses"),
    ],
)
def test_mistakes_are_explained(play, compiled, message, trials):
    game = cs.OwnGame(play, 2, deck=SMALL, compiled=compiled)
    assert cs.simulate(game, 10).trials == 10
    with pytest.raises(ValueError, match=message):
        cs.equilibrium(game, trials)


@pytest.mark.slow
def test_too_much_to_see_is_refused(monkeypatch):
    with pytest.raises(ValueError, match=r"seat 0 saw [\d,]+ different things in"):
        cs.equilibrium(cs.OwnGame(all_different, 2), rng=1)
    monkeypatch.setattr(choice_table, "MOST_CELLS", 20)
    for compiled in False, True:
        for trials in None, 100:
            with pytest.raises(ValueError, match="see too many different things"):
                cs.equilibrium(cs.OwnGame(choosing, 2, compiled=compiled), trials)


def test_arguments_for_the_other_kind_of_game_are_refused():
    own = cs.OwnGame(le_her, 2)
    mistakes = {
        "leave out trials": lambda: cs.equilibrium(cs.ChaseTheAce(2), 100),
        "leave out watching": lambda: cs.best_response(own, 0, watching=True),
        "good or bad": lambda: cs.equilibrium(replace(own, event="first_out")),
        "trials must be": lambda: cs.equilibrium(own, 0),
        "seat 1 never chooses": lambda: cs.best_response(
            cs.OwnGame(lambda c: c.choose(0, ()), 2), 1
        ),
    }
    for message, mistake in mistakes.items():
        with pytest.raises(ValueError, match=message):
            mistake()


def test_advice_is_the_move_for_all_that_a_seat_can_see():
    def guessing(chance):
        colour, number = chance.below(2), chance.below(10)
        return int(chance.choose(0, (colour, number), 3) != np.digitize(number, [3 + colour, 8]))

    found = cs.equilibrium(cs.OwnGame(guessing, 2, event="wins"))
    assert found.advice[0].to_dict() == {
        (colour, number): str(np.digitize(number, [3 + colour, 8]))
        for colour in range(2)
        for number in range(10)
    }
    assert set(found.advice[1]) == {""}
    assert found.gains == pytest.approx([2 / 3, 0])  # The game's own players guess at random.


def test_both_kinds_of_game_give_one_kind_of_result():
    own = cs.OwnGame(choosing, 3, deck=SMALL, strategy=up_to_2)
    built_in = cs.ChaseTheAce(3, deck=SMALL, strategy=cs.Threshold(2))
    assert type(cs.best_response(own, 0)) is type(cs.best_response(built_in, 0))
    found, expected = cs.equilibrium(own), cs.equilibrium(built_in)
    assert type(found) is type(expected)
    assert found.gains == pytest.approx(expected.gains)
    assert cs.solve(expected.game) == expected.chances


def test_the_figure_shows_the_chances_that_were_found():
    found = cs.equilibrium(cs.OwnGame(le_her, 2, event="wins"))
    ax = cs.plot.strategy(found)
    assert ax.collections[0].get_array()[::-1][5:9].tolist() == [
        [1, 1],
        [3 / 8, 1],
        [0, 5 / 8],
        [0, 0],
    ]
    assert "limit of 7 or 8" in " ".join(ax.get_title().split())
    assert cs.plot.strategy(found, sees=(None, 5)).get_title().endswith("up to 4")
    with pytest.raises(ValueError, match=r"no seat sees \(x, 13\)"):
        cs.plot.strategy(found, sees=(None, 13))
