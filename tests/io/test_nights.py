import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cardstats as cs
from tests.io.test_columns import TABLES

SEATING = ["A", "B", "C", "D"]


def sheet(hands, **columns):
    """Make a sheet from words such as AB, in which A dealt and B lost."""
    rows = [(hand[0], " & ".join(hand[1:])) for hand in hands.split()]
    return pd.DataFrame(rows, columns=["dealer", "loser"]).assign(**columns)


def tables(night):
    """Write each hand's players in playing order."""
    return " ".join(
        night.groupby("trial").person.agg(lambda people: "".join(people.astype(str))).astype(str)
    )


def test_a_fair_knockout_shows_no_curse():
    path, seating = TABLES / "knockout_night.csv", ["Ann", "Bob", "Cy", "Di", "Ed", "Flo"]
    for reader in cs.read_table, cs.read_night:
        with pytest.raises(ValueError, match=r"(?s)cell A5 .*skips Di.*lives="):
            reader(path, seating=seating)
    night = cs.read_night(path, seating, lives=1)
    assert list(night) == ["trial", "players", "seat", "person", "loses"]
    result = cs.stats.seat_effect(night)
    assert (result.observed, result.hands, round(result.expected, 1)) == (30, 100, 29.0)
    assert result.low < 1 < result.high


@settings(max_examples=40)
@given(st.integers(2, 6), st.integers(1, 3), st.booleans(), st.integers(0, 10**6))
def test_the_sheet_of_real_games_gives_back_their_tables(players, lives, rotate, seed):
    game, rows, expected = cs.Knockout(cs.ChaseTheAce(players), lives=lives, rotate=rotate), [], []
    for played in (cs.replay(game, seed, trial) for trial in range(4)):
        for table, hand in zip(played.tables, played.hands, strict=False):
            people = [f"p{player.seat}" for player in table]
            rows.append((people[-1], ", ".join(people[seat] for seat in hand.seats)))
            expected += [(len(people), s, name, s in hand.seats) for s, name in enumerate(people)]
    seating = [f"p{seat}" for seat in range(players)]
    night = cs.read_night(pd.DataFrame(rows, columns=["dealer", "loser"]), seating, lives=lives)
    assert list(night.drop(columns="trial").itertuples(index=False, name=None)) == expected


def test_people_may_arrive_and_leave():
    hands = sheet("AB BC DA", playing=["A, B, C", "A, B, C and D", "D & A"])
    assert tables(cs.read_night(hands, SEATING)) == "BCA CDAB AD"


def test_with_lives_a_playing_list_holds_until_the_next():
    hands = sheet("AB CA AC BA BC DA", playing=["A, B, C", "", "", "", "A, B, C, D", ""])
    assert tables(cs.read_night(hands, SEATING, lives=1)) == "BCA AC BCA AB CDAB ABD"


def test_a_new_date_restarts_the_deal_and_the_game():
    hands = sheet("AB BC DD AA", date=["1 May 20:00", "1 May 20:05", "8 May", ""])
    assert cs.read_night(hands, SEATING).date.unique().tolist() == ["1 May", "8 May"]
    hands = sheet("AB CA AD BA", date=["1 May", "1 May", "8 May", "8 May"])
    assert tables(cs.read_night(hands, SEATING, lives=1)) == "BCDA DAC BCDA CAB"


@pytest.mark.parametrize("hands", ["AC CC CB BA", "AC AB AC"])
def test_a_deal_that_does_not_rotate_is_a_full_table_but_no_tally(hands):
    assert (cs.read_night(sheet(hands), SEATING).players == 4).all()
    with pytest.raises(ValueError, match=r"not go evenly round.*read_night"):
        cs.read_table(sheet(hands), seating=SEATING)


@pytest.mark.parametrize(
    ("hands", "lives", "message"),
    [
        (sheet("AB BA BC"), None, "(?s)cell A4 .*skips C.*lives="),
        (sheet("AB CB"), 1, "cell B3 .*B is out by then, with lives=1"),
        (sheet("AB CA"), 2, "cell A3 .*skips B"),
        (sheet("AB", playing="A, C"), None, "B is not listed as playing"),
        (sheet("AB BA", playing=["A, B", ""]), None, "cell C3 .*empty"),
        (sheet("AB BC CA", game=[1, 2, 3]), 1, "numbers single hands, head it hand"),
        (sheet("ABB"), None, "cell B2 .*once each"),
        (sheet("AB"), 0, "lives must be"),
        (pd.DataFrame({"seat": list("ABCD"), "losses": 1}), None, "dealer and loser"),
    ],
)
def test_a_sheet_that_contradicts_itself_is_refused(hands, lives, message):
    with pytest.raises(ValueError, match=message):
        cs.read_night(hands, SEATING, lives=lives)


def test_one_size_of_table_can_be_read_as_a_tally():
    night = cs.read_night(sheet("AB CA DC AA BC DB"), SEATING, lives=1)
    np.testing.assert_array_equal(cs.read_table(night, where={"players": 4}).counts, [1, 0, 0, 1])
