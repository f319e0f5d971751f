"""Real results, in the shapes that users have them."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cardstats as cs
from tests.io.test_columns import TABLES
from tests.io.test_read_table import read

SCORES = {"trial": "game", "seat": "seat", "outcome": "score", "wins": "highest"}
STARTER = {"first": "first", "outcome": "winner", "wins": "person"}


def games(text, **options):
    Path("games.csv").write_text(text.replace(" ", "\n").replace("~", " "), "utf-8")
    return cs.read_games("games.csv", **options)


def record(frame):
    table = cs.stats.by_seat(frame)
    return table.observed.tolist(), table.played.tolist()


@pytest.mark.parametrize(
    ("name", "options", "observed", "expected"),
    [
        (
            "starter_flag.csv",
            {"trial": "uuid", "first": "startPlayer", "outcome": "winner"},
            [7, 13],
            [5.83, 14.17],
        ),
        (
            "mixed_sizes.csv",
            {"trial": "game", "seat": "order", "outcome": "place", "wins": "lowest"},
            [11, 11, 11, 3, 1, 1],
            [11, 11, 11, 3, 1, 1],
        ),
        ("points.csv", SCORES | {"outcome": "points"}, [9, 2, 1], [4, 4, 4]),
        (
            "winner_on_each_row.csv",
            SCORES | {"seat": "order", "person": "player", "outcome": "winner", "wins": "person"},
            [2, 2, 2],
            [2, 2, 2],
        ),
        (
            "first_and_winner.csv",
            STARTER | {"first": "first_shooter", "players": 2},
            [20, 4],
            [12, 12],
        ),
        (
            "column_for_each_side.csv",
            {"seat": ["w_result", "b_result"], "wins": "win"},
            [5, 3],
            [4, 4],
        ),
        (
            "coded_draw.csv",
            {"seat": "outcome", "draw": 2, "event": "wins", "players": 2},
            [15, 15],
            [15, 15],
        ),
        ("y_and_n.csv", {}, [3, 3], [3, 3]),
        ("last_never_won.csv", {"players": 4}, [10, 10, 10, 0], [7.5] * 4),
        ("one_column.csv", {}, [3, 2, 1], [2, 2, 2]),
        (
            "my_games.csv",
            {"seat": "color", "outcome": "result", "wins": "win"},
            [6, 15],
            [10.5] * 2,
        ),
    ],
)
def test_a_users_games_give_their_wins(name, options, observed, expected):
    frame = cs.read_games(TABLES / name, **options)
    assert list(frame) == ["trial", "players", "seat", "label", "person", "wins"]
    table = cs.stats.by_seat(frame)
    assert (table.observed.tolist(), table.expected.round(2).tolist()) == (observed, expected)


@settings(max_examples=40)
@given(st.integers(0, 10**6), st.sampled_from(["highest", "lowest"]), st.integers(0, 2))
def test_shuffled_scores_give_what_pandas_does(seed, rule, first_seat):
    rng = np.random.default_rng(seed)
    rows = [
        (f"g{game}", first_seat + seat, f"p{person}", rng.integers(-2, 3))
        for game in range(8)
        for seat, person in enumerate(rng.permutation(7)[: rng.integers(2, 6)])
    ]
    table = pd.DataFrame(rows, columns=["game", "seat", "who", "score"])
    table = table.sample(frac=1, random_state=rng).reset_index(drop=True)
    found = cs.read_games(table, person="who", **SCORES | {"wins": rule})
    scores = table.groupby("game").score
    table = table.assign(
        trial=pd.factorize(table.game)[0],
        players=scores.transform("size"),
        wins=table.score == scores.transform("max" if rule == "highest" else "min"),
    ).sort_values(["trial", "seat"])
    expected = table.assign(seat=table.seat - first_seat, label=table.seat.astype(str))
    assert (
        found.to_numpy().tolist()
        == expected.rename(columns={"who": "person"})[list(found)].to_numpy().tolist()
    )


@pytest.mark.parametrize("marks", ["Y N", "W L", "won lost", "t f", "1.0 0.0", "yes "])
def test_yes_and_no_are_read_however_they_are_written(marks):
    yes, no = marks.split(" ")
    text = f"game,seat,won\n1,1,{yes}\n1,2,{no}\n2,1,{yes}\n2,2,{no}\n3,1,{no}\n3,2,{yes}\n"
    assert read(text).counts.tolist() == [2, 1]


def test_w_and_l_keep_their_meaning_when_losses_are_counted():
    assert read("game,seat,lost\n1,1,W\n1,2,L\n2,1,W\n2,2,L\n").counts.tolist() == [0, 2]


def test_games_with_a_blank_are_left_out_and_counted():
    with pytest.warns(UserWarning, match="Left out 1 game with a blank"):
        assert len(games("game,seat,score 1,1,5 1,2, 2,1,3 2,2,4", **SCORES)) == 2
    with pytest.warns(UserWarning, match="Left out 1 game with a blank"):
        assert read("game,winner\n1,a\n2,\n3,b\n").trials == 2


def test_a_row_with_no_seat_is_left_out_and_its_game_judged_among_the_rest():
    text = "game,seat,score 1,1,5 1,NA,WV 1,2,3 2,,9 2,1,4 2,2,6 3,null, 3,1,1 3,2,2"
    with pytest.warns(UserWarning, match="Left out 3 rows with no seat"):
        frame = games(text, **SCORES)
    assert frame.wins.tolist() == [True, False, False, False, False, True]
    assert (frame.players == 2).all()


def test_a_name_is_never_a_blank():
    text = "game,seat,player,score 1,1,Nan,5 1,2,Null,3 2,1,NA,5 2,2,Nan,9"
    assert games(text, **SCORES).person.tolist() == ["Nan", "Null", "NA", "Nan"]
    assert record(games("game,player,won 1,nan,1 1,dad,0 2,nan,1 2,dad,0"))[0] == [2, 0]
    sides = {"seat": ["w", "b"], "outcome": "winner", "wins": "person"}
    assert record(games("w,b,winner Nan,NA,NA NA,Nan,NA Nan,NA,Nan", **sides))[0] == [2, 1]
    assert record(games("first,winner Nan,Nan Dad,Nan Nan,Nan", players=2, **STARTER))[0] == [2, 1]


def test_games_among_people_are_put_in_the_order_of_play():
    text = "game,seat,player,score 10,1,a,5 10,2,b,3 9,1,c,1 9,2,a,2"
    assert games(text, **SCORES).person.tolist() == list("caab")
    dates = ["2025-03-01 20:00"] * 2 + ["2025-03-08"] * 2
    dated = cs.read_games(pd.read_csv("games.csv").assign(date=dates), **SCORES)
    assert dated.person.tolist() == list("abca")
    assert dated.date.unique().tolist() == ["2025-03-01", "2025-03-08"]


def test_several_values_can_win_or_be_draws():
    text = "w,b,result x,y,1-0 y,x,+/- x,y,0-1 y,x,1/2 x,y,*"
    sides = {"seat": ["w", "b"], "outcome": "result", "draw": ["1/2", "*"]}
    assert record(games(text, wins=["1-0", "+/-"], **sides)) == ([2, 1], [5, 5])
    with pytest.raises(ValueError, match=r"which of '\+/-', '0-1' is the second seat's"):
        games(text, wins="1-0", **sides)


def test_a_mistyped_game_number_is_no_game_that_its_player_won():
    with pytest.warns(UserWarning, match="Left out 1 game with only one player"):
        assert record(games("game,seat,score 1,1,5 1,2,3 11,3,0", **SCORES))[0] == [1, 0]
    with pytest.raises(ValueError, match=r"cell A4 .*number of its trial"):
        games("game,seat,score 1,1,5 1,2,3 NaN,3,0", **SCORES)


def test_a_games_number_may_be_typed_in_several_ways():
    assert record(games("game,seat,score 1,1,5 1.0,2,3 \uff11,3,9", **SCORES))[0] == [0, 0, 1]


def test_a_bg_stats_export_reads_unaided():
    with pytest.warns(UserWarning, match="Left out") as caught:
        frame = cs.read_games(TABLES / "bg_stats.json", where={"game": "Rivals"})
    assert [str(each.message).split()[2] for each in caught] == ["1", "3", "4"]
    effect = cs.stats.seat_effect(frame, 0)
    assert (effect.observed, effect.hands, round(effect.expected, 2)) == (6, 22, 7.67)
    assert frame.person.nunique() == 6


@pytest.mark.filterwarnings("ignore:Left out")
def test_in_an_export_namesakes_differ_and_the_anonymous_are_nobody():
    export = json.loads((TABLES / "bg_stats.json").read_text("utf-8"))
    export["players"][1]["name"], export["players"][2]["isAnonymous"] = "red", True
    Path("plays.json").write_text(json.dumps(export), "utf-8-sig")
    frame = cs.read_games("plays.json")
    assert (frame.person.nunique(), frame.person.isna().sum()) == (5, 12)
    assert cs.stats.equal_seats(frame).pvalue > 0.05
    Path("plays.json").write_text(json.dumps(export)[:-50])
    with pytest.raises(ValueError, match="damaged BG Stats export"):
        cs.read_games("plays.json")


TWO_SEASONS = "year,game,seat,who,score 1,1,1,a,5 1,1,2,b,3 1,2,1,c,1 1,2,2,a,2 2,1,1,b,7 2,1,2,c,4"


def test_where_picks_whole_games():
    text = TWO_SEASONS.replace("2,1,1,b,7 2,1,2", "2,3,1,b,7 2,3,2")
    assert record(games(text, where={"who": "a"}, **SCORES)) == ([1, 1], [2, 2])
    assert record(games(text, where={"who!=": "a"}, **SCORES)) == ([1, 0], [1, 1])
    both = SCORES | {"trial": ["year", "game"]}
    assert record(games(TWO_SEASONS, where={"year": 2}, **both)) == ([1, 0], [1, 1])
    assert record(games(TWO_SEASONS, where={"year!=": [2]}, **both)) == ([1, 1], [2, 2])


def test_a_column_of_players_gives_each_game_its_seats():
    text = "players,winner 2,1 3,3 2,2 4,1"
    assert record(games(text)) == ([2, 1, 1, 0], [4, 4, 2, 1])
    assert record(games(text, where={"players!=": 4})) == ([1, 1, 1], [3, 3, 1])
    scores = games("n,a,b,c 2,5,3, 3,1,2,2", seat=list("abc"), wins="highest", players="n")
    assert record(scores) == ([1, 1, 1], [2, 2, 1])


def test_people_are_known_only_if_all_who_played_are_named():
    text = "first,winner a,a b,a a,draw b,a~&~b"
    assert games(text, players=2, **STARTER).person.tolist() == list("abbaabba")
    frame = games(text, players=3, **STARTER)
    assert (frame.person.isna().all(), record(frame)) == (True, ([2, 2], [4, 8]))
    sides = games(
        "w,b,winner x,y,y y,z,y z,x,draw", seat=["w", "b"], outcome="winner", wins="person"
    )
    assert (sides.person.tolist(), record(sides)) == (list("xyyzzx"), ([1, 1], [3, 3]))


@pytest.mark.parametrize("players", [2, 3])
def test_a_winner_who_never_went_first_is_asked_about(players):
    text, options = "first,winner a,a b,remis a,b", STARTER | {"players": players}
    with pytest.raises(ValueError, match=r"(?s)draw='remis'.*draw='none'"):
        games(text, **options)
    assert record(games(text, draw="remis", **options))[0] == [1, 1]
    assert record(games(text, draw="none", **options))[0] == [1, 2]


def test_a_word_for_a_draw_is_never_the_second_seats_win():
    text = "w,b,result x,y,white y,x,draw x,y,white"
    sides = {"seat": ["w", "b"], "outcome": "result", "wins": "white"}
    with pytest.raises(ValueError, match=r"(?s)draw='none'.*draw='draw'"):
        games(text, **sides)
    assert record(games(text, draw="draw", **sides))[0] == [2, 0]
    assert record(games(text, draw="none", **sides))[0] == [2, 1]


def test_a_number_far_down_the_file_shows_what_a_point_means():
    heats = "".join(f" {n};1;10.200 {n};2;9.951" for n in range(200))
    frame = games(f"game;seat;score{heats} 200;1;10.2 200;2;9.951", **SCORES | {"wins": "lowest"})
    assert record(frame)[0] == [0, 201]


def test_a_last_game_may_equal_the_sum_of_small_scores():
    frame = games("a,b 1,-1 -1,1 1,-1 1,-1", seat=["a", "b"], wins="highest")
    assert record(frame)[0] == [3, 1]


def test_the_first_player_may_be_named_on_each_row():
    text = "game,who,first,won 1,a,b,1 1,b,b,0 2,a,a,1 2,b,a,0 2,c,a,0"
    frame = games(text, trial="game", person="who", first="first", outcome="won")
    assert frame.query("seat == 0").person.tolist() == ["b", "a"]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (TWO_SEASONS, SCORES, r"(?s)cell C6 .*twice.*trial=\['COLUMN', 'game'\]"),
        (TWO_SEASONS, SCORES | {"where": {"year": 2}}, "twice in one game"),
        ("game,seat,score 1,1,5 1,2,DNF", SCORES, "cell C3 .*a number is needed"),
        ("game,seat,score 1,1,5 1,2,3", SCORES | {"wins": None}, "(?s)cell C2 .*wins='highest'"),
        ("game,seat,score 1,1,1 1,2,0", SCORES | {"wins": None}, "win or lose"),
        ("game,seat,score 1,1,5 1,2,3", SCORES | {"wins": "top"}, "no outcome is 'top'"),
        ("game,seat,score 1,1,5 1,2,3", SCORES | {"loses": "lowest"}, "either wins or loses"),
        ("game,seat,score 1,1,5 1,2,3", SCORES | {"wins": "person"}, "person="),
        ("game,seat,score 1,true,5 1,false,3", SCORES, "cell B2 .*a seat's name"),
        ("id,seat,score 1,1,5 1,2,3", SCORES | {"trial": None}, "trial="),
        ("game,seat,won 1,1,1 1,2,0 2,1,1", {}, "Only 1 of 2 are whole"),
        ("game,seat,won 1,1,1 1,2,0 2,1,1 2,2,", {}, "Only 1 of 2 are whole"),
        ("game,seat,won 1,1,1 2,2,0", {}, "separate=True"),
        ("game,seat,name,won 1,1,x,1 1,2,x,0", {}, "(?s)cell C3 .*a person comes twice.*person=''"),
        (
            "game,seat,player,score 1,1,a,c 1,2,b,c",
            SCORES | {"wins": "person"},
            "cell D2 .*someone who played",
        ),
        ("w,b,winner x,y,y y,z,z z,x,x", {}, "headings are 'w', 'b', 'winner'"),
        (
            "w,b,first,winner x,y,x,y",
            {"seat": ["w", "b", "first"], "outcome": "winner", "wins": "person"},
            "a person comes twice",
        ),
        ("first,winner a,b b,b", STARTER, "how many played"),
        ("game,first,winner 1,a,b 1,a,b", STARTER | {"players": 2}, "rows share a 'game'"),
        ("lane,firsts 1,9 2,4", {"seat": "lane", "event": "wins"}, "seems not to name winners"),
        ("players,winner 2,1 2,3 3,2", {}, "cell B3 .*someone who played"),
        ("game,winner 1,a 2,b", {"players": 3}, "seating="),
        ("game,winner 1,a 2,b", {"seat": "winner"}, "how many seats"),
        ("date,winner x,1 x,2 y,3", {"where": {"date": "x"}}, "how many seats"),
        ("players,seat,won 2,1,1 4,4,0", {"seat": "seat", "outcome": "won"}, "each 'players'"),
        ("seat,wins 1,5 2,7", {}, "use read_table"),
        (
            "a,b 5,3 2,8 7,11",
            {"seat": ["a", "b"], "wins": "highest"},
            "cell A4 .*sum of the others",
        ),
        ("game,seat,winner 1,0,1 1,1,1 2,0,0 2,1,0", {}, "(?s)same for everyone.*seat='winner'"),
        ("game,position,won 1,1,1 1,2,0 2,1,1 2,2,0", {}, "is 'position' the seat"),
        ("race,position 1,1 1,2", {"outcome": "position", "wins": "lowest"}, "do not say"),
        ("toss_winner,winner a,a a,b", {}, "do not say what it holds"),
        ("game,winner 1,a 2,? 3,b", {}, "cell B3 .*a seat's name"),
        ("first,loser a,b b,b", STARTER | {"outcome": "loser"}, "cannot be counted as wins"),
    ],
)
def test_games_that_leave_a_doubt_are_refused(text, options, message):
    with pytest.raises(ValueError, match=message):
        games(text, **options)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("mixed_sizes.csv", {"seat": "order", "where": {"place": 1}, "event": "wins"}, "share a"),
        ("unequal_runs.csv", {"seat": "Stall", "count": "Wins"}, "trials='Runs'"),
        ("unequal_runs.csv", {"seat": "Stall", "trials": "Runs"}, "equal_rates"),
        ("separate_games.csv", {"seat": "Role"}, "(?s)one set of games.*separate=True"),
        ("host_deals.csv", {"seating": list("ABCD")}, "not go evenly round"),
        ("unworked_formula.xlsx", {}, "cell B3 .*no value"),
        ("pandas_index.csv", {}, "headings are 'color', 'date', 'moves', 'result'"),
    ],
)
def test_what_is_no_tally_is_refused_for_its_real_cause(name, options, message):
    with pytest.raises(ValueError, match=message):
        cs.read_table(TABLES / name, **options)


def test_wins_have_no_dealer_unless_one_is_named():
    assert "dealer" not in str(cs.read_table(TABLES / "last_never_won.csv"))
    assert "dealer" not in cs.plot.seats(cs.Tally.from_counts([9, 90], event="wins")).get_title()
    told = read("seat,wins\n0,3\n1 (dealer),40\n")
    assert (told.labels, cs.stats.trend(told).slope > 0) == (("0", "1 (dealer)"), True)


def test_named_winners_may_be_people_and_have_no_order():
    tally = cs.read_table(TABLES / "named_winners.csv")
    assert "seat and person cannot be told apart" in str(cs.stats.equal_seats(tally))
    counts = pd.read_csv(TABLES / "named_winners.csv").winner.value_counts()
    for unordered in tally, cs.Tally.from_counts(counts):
        with pytest.raises(ValueError, match="playing order"):
            cs.stats.trend(unordered)
    order = sorted(tally.labels)
    seated = cs.read_table(TABLES / "named_winners.csv", seating=order)
    assert (
        cs.stats.trend(seated).slope
        == cs.stats.trend(cs.Tally.from_counts(counts, 60, labels=order)).slope
    )


def test_one_players_log_is_tested_as_separate_groups():
    log = pd.read_csv(TABLES / "my_games.csv").assign(round=lambda rows: rows.index % 7)
    frame = cs.read_games(log, seat="color", outcome="result", separate=True)
    assert str(cs.stats.equal_seats(frame)) == str(cs.stats.equal_rates([6, 15], [21, 21]))


@pytest.mark.parametrize("top", ["winner", "Game winner", "Results\n\nwinner"])
def test_one_column_is_not_split_at_its_spaces(top):
    assert read(f"{top}\nRed Team\nBlue Team\nRed Team\n").labels == ("Red Team", "Blue Team")


@pytest.mark.parametrize(
    "text",
    ["Winners\nseat wins\n0 2\n1 1\n", "game winner\n1 0\n2 1\n3 0\n", "Losers\n1,2\n1,0\n1,1\n"],
)
def test_a_title_or_two_headings_are_not_one_column(text):
    assert read(text).counts.tolist() == [2, 1]
