"""Each claim in the README and docs/findings.md, over all the tables that it covers."""

import re

import numpy as np
import pytest

import cardstats as cs
from tests.expecting import ROOT

pytestmark = pytest.mark.slow

POST, STATED = cs.datasets.blog(), cs.ChaseTheAce(10)
SIZES = range(2, 11)


def saved(name):
    return cs.load(ROOT / "data" / "runs" / f"{name}.json")


def chances(game):
    return cs.solve(game).probabilities


def dealer_over_fair(**rules):
    """Return, by table size, how much more than a fair share the dealer loses."""
    tables = {n: chances(cs.ChaseTheAce(n, **rules)) for n in SIZES}
    return {n: losing[-1] - losing.mean() for n, losing in tables.items()}


def test_the_post_is_far_from_its_rules_and_near_its_script():
    assert cs.stats.fit(POST, cs.solve(STATED, joint=True)).low > 0.0043
    assert cs.stats.fit(POST, saved("blog_script")).high < 0.0005


def test_seat_8_is_worse_off_than_the_dealer_who_is_worse_off_than_is_fair():
    exact = chances(STATED)
    assert exact[8] > exact[9] > exact.mean() > exact[0]
    for tally in POST, saved("blog_script"):
        assert cs.stats.compare(tally, 8, 9).low > 0
        assert cs.stats.compare(tally, 9).low > 0


def test_the_dealer_of_ten_is_third_worst_but_worst_under_other_play():
    assert chances(STATED).argsort()[-3:].tolist() == [9, 7, 8]
    for change in {"strategy": cs.Threshold(4)}, {"ties": "last"}:
        assert chances(cs.ChaseTheAce(10, **change)).argmax() == 9


GAP = r"[+-]\d+\.\d\d\b"
TABLE_ROWS = re.findall(
    r"\| (?:Up to .|Best play) \|.*", (ROOT / "docs/findings.md").read_text("utf-8")
)
GAPS = np.array([re.findall(GAP, row) for row in TABLE_ROWS])
HOUSE_RULES = [
    {},
    {"ties": "first"},
    {"ties": "last"},
    {"king_blocks": True},
    {"king_blocks": True, "deck_king_blocks": True},
]


def test_the_table_of_gaps_is_the_one_that_the_essay_works_out():
    essay = (ROOT / "notebooks/3_second_to_last.ipynb").read_text("utf-8")
    assert GAPS.shape == (15, 9)
    assert GAPS.ravel().tolist() == re.findall(f"<td>({GAP})</td>", essay)


@pytest.mark.parametrize("start", [0, 13])
@pytest.mark.parametrize("row", range(5))
def test_other_starts_change_the_sign_of_no_gap_under_best_play(row, start):
    for players, stated in zip(SIZES, GAPS[3 * row + 2].astype(float), strict=True):
        game = cs.ChaseTheAce(players, strategy=cs.Threshold(start), **HOUSE_RULES[row])
        found = cs.equilibrium(game)
        losing = found.chances.probabilities
        assert found.converged
        assert (losing[-2] - losing[-1]) * stated > 0
        assert HOUSE_RULES[row] or losing.argmax() == players - 1


@pytest.mark.parametrize("start", [0, 7, 13])
def test_best_play_leaves_the_second_to_last_of_eleven_the_worse(start):
    losing = cs.equilibrium(cs.ChaseTheAce(11, strategy=cs.Threshold(start))).chances.probabilities
    assert 100 * (losing[-2] - losing[-1]) == pytest.approx(0.093, abs=5e-4)


@pytest.mark.parametrize(
    ("change", "gap"),
    [
        *zip(HOUSE_RULES, [0.150, 0.699, -0.193, 3.400, 0.164], strict=True),
        ({"strategy": cs.Threshold(4)}, -0.123),
        ({"strategy": cs.Threshold(5)}, 0.020),
    ],
)
def test_ten_players_have_the_reference_gaps(change, gap):
    found = cs.stats.gaps(cs.sweep({"ten": cs.ChaseTheAce(10, **change)}))
    assert 100 * found.gap.item() == pytest.approx(gap, abs=5e-4)


def test_low_cards_bubble_towards_the_dealer():
    low = cs.final_cards(STATED).query("rank <= 4").groupby("seat").probability.sum()
    assert low.is_monotonic_increasing
    assert (round(low[0], 2), round(low[9], 2)) == (0.16, 0.30)


def test_there_is_no_plateau_and_the_second_to_last_is_worst_with_6_to_25():
    for players in range(2, 52):
        losing = chances(cs.ChaseTheAce(players))
        assert (np.diff(losing[:-1]) > 0).all()
        assert losing[-1] > losing.mean()
        assert losing.argmax() == players - 1 - (6 <= players <= 25)


def test_the_stated_equilibrium_for_ten_is_one():
    def stated(turn):
        highest = 3 if turn.seat == 9 and turn.lost is None else 4
        return turn.held <= min(highest, turn.lost or highest)

    found = cs.equilibrium(cs.ChaseTheAce(10, strategy=stated), max_rounds=1)
    assert found.nash_conv < 1e-12
    assert found.chances.probabilities[[0, 9]].round(3).tolist() == [0.055, 0.145]


def test_a_king_that_blocks_in_the_hand_lifts_the_curse():
    post = dealer_over_fair(king_blocks=True)
    assert [n for n in SIZES if post[n] < 0] == list(range(3, 11))
    losing = chances(cs.ChaseTheAce(10, king_blocks=True))
    assert (round(losing[9], 4), round(losing.mean(), 4), losing.argmax()) == (0.1082, 0.1244, 8)


def test_the_king_on_top_of_the_pack_restores_the_curse():
    both = {"king_blocks": True, "deck_king_blocks": True}
    assert min(dealer_over_fair(**both).values()) > 0


def times_fair(game, trials=2e5):
    """Return limits for each seat's chance of losing, as a multiple of a fair one."""
    return game.players * cs.stats.intervals(cs.simulate(game, trials, rng=1), simultaneous=True)


def test_old_maids_dealer_is_blessed_at_one_table_and_cursed_at_another():
    assert chances(cs.OldMaid(3))[-1] < 1 / 3
    assert times_fair(cs.OldMaid(5)).low.iloc[-1] > 1


@pytest.mark.parametrize("draw_from", ["right", "left"])
@pytest.mark.parametrize("players", range(2, 9))
def test_parity_decides_old_maid_up_to_eight_players(players, draw_from):
    game = cs.OldMaid(players, draw_from=draw_from)
    odd = np.array([(game.dealt[seat] - (seat == game.opener)) % 2 == 1 for seat in range(players)])
    limits = times_fair(game)
    if odd.all() or not odd.any():
        assert limits.high.max() < 1.15 * limits.low.min()
    elif draw_from == "right":
        assert limits.low[odd].min() > 0.95 > 0.85 > limits.high[~odd].max()
        assert 0.45 < limits.estimate.min() < limits.estimate.max() < 1.65
    else:
        assert limits.low[~odd].min() > limits.high[odd].max()


@pytest.mark.parametrize("deck", [cs.Deck(12, 4), cs.Deck(15, 2)], ids=str)
@pytest.mark.parametrize("players", [3, 6, 7])
def test_parity_predicts_other_packs(players, deck):
    game = cs.OldMaid(players, deck=deck, odd_card="joker")
    odd = np.array([(game.dealt[seat] - (seat == game.opener)) % 2 == 1 for seat in range(players)])
    limits = times_fair(game)
    assert limits.low[odd].min() > limits.high[~odd].max()


@pytest.mark.parametrize(
    ("players", "least", "most"), [(2, 0.12, 0.15), (3, 0.10, 0.13), (4, 0.02, 0.04), (5, 0, 0.015)]
)
def test_the_maid_costs_less_at_larger_tables(players, least, most):
    played = cs.records(cs.OldMaid(players, odd_card="joker"), 2e5, rng=1)
    by_seat = played.groupby(["odd", "seat"]).loses.mean()
    assert least < (by_seat[True] - by_seat[False]).mean() < most


def test_old_maids_ranges_do_not_hold_for_twelve():
    assert times_fair(cs.OldMaid(12)).low.max() > 2


@pytest.mark.parametrize(
    "game",
    [cs.OldMaid(3, odd_card="joker"), cs.OldMaid(6, odd_card="joker"), cs.OldMaid(5, first_draw=1)],
    ids=str,
)
def test_old_maid_can_be_made_nearly_fair(game):
    limits = times_fair(game)
    assert limits.high.max() < 1.15 * limits.low.min()


def test_the_first_dealer_of_ten_is_the_least_likely_winner():
    for rotate in True, False:
        assert chances(cs.Knockout(rotate=rotate)).argmin() == 9
    for name in "three_lives", "three_lives_fixed_dealer":
        assert all(cs.stats.compare(saved(name), seat, 9).low > 0 for seat in range(9))


def test_the_first_dealer_of_three_is_the_likeliest_winner():
    assert chances(cs.Knockout(cs.ChaseTheAce(3))).argmax() == 2
