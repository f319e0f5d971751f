from dataclasses import replace

import pytest

import cardstats as cs
from tests.best_play.shared import RULES


@pytest.mark.parametrize("rules", [*RULES, {"pairs_cancel": True, "ties": "first"}], ids=str)
def test_the_sheet_gives_up_exactly_what_it_says(rules):
    game = cs.ChaseTheAce(5, deck=cs.Deck(8), **rules)
    sheet, best = cs.strategy_sheet(game), cs.equilibrium(game, watching=True)
    lost = []
    for seat in range(5):
        one_uses_it = cs.Watching(
            lambda t, s=seat: (sheet.strategy if t.seat == s or t.players < 5 else best.strategy)(t)
        )
        lost.append(cs.solve(replace(game, strategy=one_uses_it)).probabilities[seat])
    extra = lost - best.chances.probabilities
    assert sheet.players == (5, 4, 3, 2)
    assert (sheet.given_up[0], sheet.most_given_up[0]) == pytest.approx(
        (extra.mean(), extra.max()), abs=1e-9
    )


def test_the_sheets_strategy_is_what_its_words_say():
    sheet = cs.strategy_sheet(cs.ChaseTheAce(6))
    cards = sheet.to_frame()

    def by_the_sheet(turn):
        row, story = cards.loc[str(turn.players)], " ".join(turn.moves)
        if turn.lost and turn.held > turn.lost:
            return False
        kept = ["Nobody", "1", "2", "3 or more"][min(3, turn.moves.count("keep"))]
        column = "Low card stopped" if "swap keep" in story else f"{kept} kept"
        return turn.held <= cs.Deck().rank_of(row[column])

    assert cs.ChaseTheAce(6, strategy=cs.Watching(by_the_sheet)).strategy == sheet.strategy
