import numpy as np
import pytest
from pandas.testing import assert_frame_equal

import cardstats as cs
from cardstats.experiments import _tournament
from tests.expecting import assert_at_most, assert_rates

STRATEGIES = {"timid": cs.Threshold(3), "usual": cs.Threshold(7)}
HAND = cs.ChaseTheAce(3, king_blocks=True)


def test_a_hands_rate_is_the_lone_players_averaged_over_the_seats():
    table = cs.tournament(HAND, STRATEGIES).set_index(["strategy", "field"])
    by_seat = [cs.Threshold([3 if seat == own else 7 for seat in range(3)]) for own in range(3)]
    games = [cs.ChaseTheAce(3, king_blocks=True, strategy=each) for each in by_seat]
    rate = np.mean([cs.solve(game).probabilities[own] for own, game in enumerate(games)])
    fair = cs.solve(HAND).probabilities.mean()
    row = table.loc["timid", "usual"].tolist()
    assert row == pytest.approx([rate, rate, rate, fair, True])
    assert table.loc["usual", "usual"].rate == pytest.approx(fair)


@pytest.mark.parametrize("watching", [False, True])
@pytest.mark.parametrize(
    "rules",
    [
        {"ties": "first"},
        {"king_blocks": True, "kings_shown": True, "deck_king_loses": True},
        {"pairs_cancel": True},
    ],
)
def test_solving_once_for_each_field_gives_what_solving_each_table_does(
    rules, watching, monkeypatch
):
    game = cs.ChaseTheAce(4, deck=cs.Deck(6, 3), **rules)
    strategies = {
        "high": cs.Threshold(4),
        "low": cs.Threshold(2),
        "mixed": lambda turn: 1 / min(turn.held, 4),
    }
    if watching:
        strategies["wary"] = cs.Watching(
            lambda turn: 0.5 if "keep" in turn.moves else turn.held < 4
        )
    with monkeypatch.context() as patch:
        patch.delattr(_tournament, "solve")
        fast = cs.tournament(game, strategies)
    monkeypatch.setattr(_tournament, "_rates_by_field", lambda *arguments: None)
    assert_frame_equal(fast, cs.tournament(game, strategies), rtol=1e-12, atol=0)


@pytest.mark.parametrize("game", [HAND, cs.Knockout(HAND, lives=[1, 2, 2])])
def test_simulating_agrees_with_solving(game):
    wary = cs.Watching(lambda turn: 0.5 if "keep" in turn.moves else turn.held < 6)
    strategies = {"timid": cs.Threshold(3), "wary": wary}
    exact, played = cs.tournament(game, strategies), cs.tournament(game, strategies, 3e5, rng=1)
    assert list(played)[:7] == ["strategy", "field", "rate", "low", "high", "fair", "exact"]
    assert not played.exact.any()
    assert_rates(played[["rate", "fair"]] * 3e5, 3e5, exact[["rate", "fair"]])
    assert played.equals(cs.tournament(game, strategies, 3e5, rng=played.attrs["seed"]))


def test_the_limits_cover_the_truth():
    truth = cs.tournament(HAND, STRATEGIES).rate
    tables = [cs.tournament(HAND, STRATEGIES, 100, rng=seed) for seed in range(60)]
    missed = np.array([(each.low > truth) | (each.high < truth) for each in tables])
    for row in missed.T:
        assert_at_most(row, 0.05)
    assert (tables[0].high - tables[0].low < 0.21).all()  # About 4 standard errors.


@pytest.mark.parametrize(
    ("game", "strategies", "message"),
    [
        (cs.OldMaid(), STRATEGIES, "game must be a ChaseTheAce or a Knockout"),
        (HAND, [cs.Threshold(3)], "dict of name: strategy"),
        (HAND, {"four": 4}, "for strategy 'four', strategy must be"),
        (cs.Knockout(HAND), {"by seat": cs.Threshold([1, 2, 3])}, "'by seat'.*cover 2 to 3"),
        (cs.Knockout(strategies=[None] * 2), STRATEGIES, "leave out the game's"),
        (cs.Knockout(lives=3), STRATEGIES, "steps.*give trials"),
    ],
)
def test_what_cannot_be_played_is_refused(game, strategies, message):
    with pytest.raises((TypeError, ValueError), match=message):
        cs.tournament(game, strategies)


def test_the_figure_shows_the_rates_and_claims_no_more_than_they_do():
    game = cs.Knockout(HAND)
    table = cs.tournament(game, STRATEGIES)
    ax = cs.plot.tournament(table)
    assert [text.get_text() for text in ax.texts] == [f"{rate:.1%}" for rate in table.rate]
    np.testing.assert_allclose(
        ax.collections[0].get_array().ravel(), 100 * (table.rate - table.fair)
    )
    assert ax.get_title() == 'Against every field, "usual" wins most often'
    few = cs.plot.tournament(cs.tournament(game, STRATEGIES, 30, rng=1))
    assert few.get_title() == "No one strategy clearly wins most often against every field"
