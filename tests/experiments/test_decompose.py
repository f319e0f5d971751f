import numpy as np
import pytest

import cardstats as cs
from tests import brute_force

RULES = [
    {},
    {"ties": "first"},
    {"ties": "last"},
    {"king_blocks": True},
    {"deck_king_blocks": True},
    {"king_blocks": True, "deck_king_blocks": True},
    {"king_blocks": True, "kings_shown": True},
    {"deck_king_loses": True},
    {"pairs_cancel": True},
    {"pairs_cancel": True, "deck_king_loses": True, "ties": "last"},
    {"strategy": lambda turn: 0.25 if turn.lost else turn.held != 2},
    {"deck": cs.Deck(6, 1)},
]


def by_listing(game):
    """Return the chances of ending with each rank, and of losing with it, by seat."""
    ends, loses = np.zeros((2, game.players, game.deck.ranks))
    for ranks, dealt in brute_force.deals(game.deck, game.players + 1):
        for order, chance in brute_force.endings(game, ranks):
            for seat in range(game.players):
                ends[seat, ranks[order[seat]] - 1] += dealt * chance
            for seat in brute_force.losers(game, ranks, order):
                loses[seat, ranks[order[seat]] - 1] += dealt * chance
    return ends, loses


@pytest.mark.parametrize("rules", RULES, ids=lambda rules: "+".join(rules) or "plain")
def test_the_parts_agree_with_listing_every_deal(rules):
    game = cs.ChaseTheAce(4, **{"deck": cs.Deck(4, 3)} | rules)
    ends, loses = by_listing(game)
    finals = cs.final_cards(game)
    assert finals.probability.tolist() == pytest.approx(ends.ravel())
    assert finals.loses.tolist() == pytest.approx(loses.ravel())
    for a, b in (-2, -1), (3, 0):
        parts = cs.decompose(game, a, b)
        for rank, cards, rivals in parts.itertuples(index=False):
            p_a, p_b = ends[[a, b], rank - 1]
            q_a, q_b = (loses[s, rank - 1] / (ends[s, rank - 1] or 1) for s in (a, b))
            assert cards == pytest.approx((p_a - p_b) * (q_a + q_b) / 2)
            assert rivals == pytest.approx((q_a - q_b) * (p_a + p_b) / 2)
        chances = cs.solve(game).probabilities
        assert (parts.cards + parts.rivals).sum() == pytest.approx(chances[a] - chances[b])


@pytest.mark.parametrize(
    ("players", "cards", "rivals"),
    [
        (4, -0.00595235, -0.00180029),
        (5, -0.00353653, 0.00298360),
        (6, -0.00268907, 0.00429425),
        (10, -0.00108484, 0.00258019),
    ],
)
def test_the_posts_game_has_the_reference_parts(players, cards, rivals):
    parts = cs.decompose(cs.ChaseTheAce(players))
    assert (parts.cards.sum(), parts.rivals.sum()) == pytest.approx((cards, rivals), abs=6e-9)


def test_the_last_two_of_ten_lose_with_a_two_as_the_reference_says():
    twos = cs.final_cards(cs.ChaseTheAce(10)).query("rank == 2 and seat >= 8")
    assert twos.probability.tolist() == pytest.approx([0.07396996, 0.07502708], abs=6e-9)
    assert twos.loses.tolist() == pytest.approx([0.03720842, 0.03638022], abs=6e-9)


def test_a_seat_is_not_compared_with_itself():
    with pytest.raises(ValueError, match="different seats"):
        cs.decompose(cs.ChaseTheAce(3), 2, -1)
