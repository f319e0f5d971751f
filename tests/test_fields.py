"""A rule is declared once, with its words."""

from dataclasses import fields, replace

import pytest

import cardstats as cs

GAMES = cs.ChaseTheAce(4), cs.Knockout(cs.ChaseTheAce(4)), cs.OldMaid(4)


def other_values(field):
    if isinstance(field.default, bool):
        return [not field.default]
    if type(field.default) is int:
        return [field.default + 1]
    return field.metadata.get("choices", ())[1:]


@pytest.mark.parametrize(
    ("game", "name", "value"),
    [(game, f.name, value) for game in GAMES for f in fields(game) for value in other_values(f)],
    ids=str,
)
def test_no_rule_is_left_out_of_a_games_words(game, name, value):
    before = replace(game, king_blocks=True) if name == "kings_shown" else game
    after = replace(before, **{name: value})
    assert all(after.description)
    assert after.description != before.description
    if isinstance(game, cs.ChaseTheAce) and name != "players":
        assert after.house_rules != before.house_rules


def test_a_king_in_a_rule_is_the_packs_top_card():
    deck = cs.Deck.named("7 8 9 10 J Q K A")
    game = cs.ChaseTheAce(3, deck=deck, king_blocks=True, deck_king_loses=True, ties="last")
    assert "top-rank cards block" in game.description
    assert game.house_rules == (
        "An ace in a hand blocks a swap.",
        "A dealer who draws an ace loses.",
        "If players tie for lowest, the last loses.",
    )
