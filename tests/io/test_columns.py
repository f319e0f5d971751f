"""Tables in the shapes that users have: each is read rightly, or the user is asked."""

import re
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cardstats as cs
from tests.io.test_read_table import read, workbook

TABLES = Path(__file__).with_name("users_tables")
SUMS = {"count": "sum", "trials": "count", "event": "loses"}
CHAIRS = {"seat": ["North", "East", "South"], "event": "loses"}
FRENCH = {"seat": "seat(place)", "count": "loss_count(pertes)", "trials": "trials(parties)"}


@pytest.mark.parametrize(
    ("name", "options", "counts", "trials", "event"),
    [
        ("sum_and_count.csv", SUMS, [70, 40, 28, 22], 160, "loses"),
        ("wins_losses_games.csv", {}, [340, 380, 385, 395], 500, "loses"),
        ("wins_losses_games.csv", {"event": "wins"}, [160, 120, 115, 105], 500, "wins"),
        ("value_counts.csv", {}, [1, 1, 9, 7], None, "loses"),
        ("mean_gene.csv", {"seating": ["Ann", "Mean Gene", "Bob"]}, [10, 40, 12], None, "loses"),
        ("extra_column.csv", CHAIRS, [1, 2, 1], 4, "loses"),
        ("merged_cells.xlsx", {"seating": ["North", "East", "South"]}, [2, 1, 1], 3, "loses"),
        ("wins.md", {}, [140, 100, 88, 72], None, "wins"),
        ("winner_column.csv", {"seating": ["red", "green", "blue"]}, [36, 22, 22], 80, "wins"),
        ("row_per_player.csv", {}, [36, 22, 22], 80, "wins"),
        ("other_headings.csv", FRENCH, [340, 290, 270], 900, "loses"),
        ("r_table.csv", {"seat": "Var1", "event": "loses"}, [44, 30, 22], None, "loses"),
        ("several_sizes.csv", {"where": {"table_size": 3}}, [380, 330, 290], 1000, "loses"),
    ],
)
def test_a_users_table_gives_its_counts(name, options, counts, trials, event):
    tally = cs.read_table(TABLES / name, **options)
    assert (tally.counts.tolist(), tally.trials, tally.event) == (counts, trials, event)


@pytest.mark.parametrize("event", ["wins", "loses"])
def test_wins_and_losses_of_the_same_games_give_one_verdict(event):
    tally = cs.read_table(TABLES / "wins_losses_games.csv", event=event)
    assert round(cs.stats.equal_seats(tally).pvalue, 4) == 0.0029


def test_draws_count_among_the_games():
    assert read("seat,wins,draws,losses\nwhite,50,20,30\nblack,30,20,50\n").trials == 100


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("sum_and_count.csv", {}, "headings are 'seat', 'sum', 'count'"),
        ("sum_and_count.csv", SUMS | {"event": None}, "under 'sum' win or lose"),
        ("unequal_starts.csv", {}, "'starts' could be each seat's number of games"),
        ("unequal_starts.csv", {"count": "losses"}, "give trials='starts'"),
        ("unequal_starts.csv", {"trials": "starts"}, r"equal_rates\(\[60, 60, 40, 20\], \[300"),
        ("starter_and_winner.csv", {"players": 2}, "do not say what it holds"),
        ("error_cells.xlsx", CHAIRS, "cell C5 .*#REF!"),
        ("extra_column.csv", {}, "headings are 'hand', 'North', 'East', 'South', 'redeal'"),
        ("other_headings.csv", {}, r"headings are 'seat\(place\)'"),
        ("other_headings.csv", {"seat": "chair"}, "no columns headed 'chair'"),
        ("several_sizes.csv", {}, "a table for each 'table_size'"),
        ("several_sizes.csv", {"where": {"table_size": 4}}, "only '2', '3'"),
        ("percentages.md", {}, "percentages cannot be tested"),
        ("two_tables.md", {}, "two tables"),
        ("wins.md", {"event": "loses", "count": "Wins"}, "cannot be counted as loses"),
    ],
)
def test_a_users_table_that_leaves_a_doubt_is_refused(name, options, message):
    with pytest.raises(ValueError, match=message):
        cs.read_table(TABLES / name, **options)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("seat,count,mean\n0,160,0.44\n1,160,0.25\n", "headings are 'seat', 'count', 'mean'"),
        ("player,wins,losses\na,5,5\nb,9,30\n", "do not fit one set of games"),
        ("game,players,winner\n1,2,0\n2,3,2\n3,2,1\n4,2,1\n", "a table for each 'players'"),
        ("game,winner,loser\n1,a,b\n2,b,a\n", "win or lose"),
        ("game,loser\n1,a\n2,b\n1,a\n", "rows share a 'game'"),
        ("game,winner\n1,a & b\n2,c\n", "cell B2 .*one name or a tie"),
        ('winner\n"Lee, Jo"\n"Lee, Al"\n', "cell A2 .*one name or a tie"),
        ("game,winner\n1,a\n2,c\n3,a/b\n", "cell B4 .*write a tie with &"),
        ("game,winner\n1,a\n2,b\n3,NA\n", "cell B4 .*a name or a blank"),
        ("game,winner\n1,\n2,\n", "nobody is named under 'winner'"),
        ("seat,win_rate\n1,30\n2,70\n", "percentages cannot be tested"),
        ("winner,n\na,5\nb,7\n", "headings are 'winner', 'n'"),
        ("result,wins\nwhite,5\nblack,7\nremis,2\n", "how many seats"),
        ("game,seat,won\n1,a,1\n1,b,0\n2,a,1\n2,c,0\n", "same known seats; use read_games"),
        ("game,seat,won\n1,a,1\n1,b,0\n1,a,1\n", "cell B4 .*twice"),
        ("foo,bar\n2,9\n3,7\n1,1\n0,1\n", "headings are 'foo', 'bar'"),
        ("hand,0,1,host\n1,1,0,0\n2,0,0,1\n", "headings are 'hand', '0', '1', 'host'"),
        ("player,losses\na,10\nb,12\nTotal so far,23\n", "cell A4 .*a name, or a total"),
        ("seat,losses\n0,1\n1,2\n\nrole,losses\nx,3\ny,4\n", "two tables"),
        ("1,0,0\n0,1,1\n1,1,0\n", "no row of headings, add one"),
        ("0,1\n1,0\n0,1\n", "no row of headings, add one"),
        ("red\nblue\nred\n", "no row of headings, add one"),
        ("North,44\nSouth,30\n", "no row of headings, add one"),
    ],
)
def test_what_could_be_misread_is_asked_about(text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("player,losses\nSumi,9\nAll Blacks,12\nc,3\nTotal,24\nMean,8\n", {}, [9, 12, 3]),
        ("player,losses\na,10\nb,11\nTotal for May,21\nAverage for May,10.5\n", {}, [10, 11]),
        ("player,wins\nNan,9\nNA,12\nNull,3\n", {}, [9, 12, 3]),
        ("hand,0,1\n1,1,0\n2,1,0\n3,0,1\nAverage,0.67,33%\n", {}, [2, 1]),
        ("seat,wins,\na,5,\nb,4,\n,,checked\n", {}, [5, 4]),
        ("game,winner,,\n1,a,,a won\n2,b,,twice\n3,a,,\n", {}, [2, 1]),
        ("winner\nNA\nb\nNA\n", {"seating": ["NA", "b"]}, [2, 1]),
        ('winner\n"Lee, Jo"\nAl\n', {"seating": ["Al", "Lee, Jo", "Jo"]}, [1, 1, 0]),
        (",losses\nNorth,3\nSouth,4\n", {}, [3, 4]),
        ("seat losses\n1.0e+00 4.0e+00\n0.0e+00 3.0e+00\n", {}, [3, 4]),
        ("loser\n0\n3\n3\n2\n", {}, [1, 0, 1, 2]),
        ("game,winner\n1,a\n2,draw\n3,a & b\n4,B\n", {}, [2, 2]),
        ("game,loser\n1,a\n1,b\n2,a\n", {"trial": "game"}, [2, 1]),
        ("0,1\n1,0\n0,1\n0,1\n", {"seat": ["0", "1"]}, [1, 2]),
        ("who,x\na,1\nb,2\na,3\n", {"seat": "who", "event": "wins", "players": 2}, [2, 1]),
    ],
)
def test_what_has_one_reading_is_read(text, options, expected):
    assert read(text, **options).counts.tolist() == expected


@pytest.mark.parametrize(
    ("text", "options", "unused"),
    [
        ("seat,wins\na,1\nb,2\n", {"trials": "wins", "trial": "seat"}, "trial"),
        ("game,seat,won\n1,a,1\n1,b,0\n", {"players": 2}, "players"),
        ("a,b\n1,0\n", {"seat": ["a", "b"], "seating": ["b", "a"]}, "seating"),
        ("a,b\n1,0\n", {"seat": ["a", "b"], "count": "a"}, "count"),
        ("game,winner\n1,a\n", {"trial": "game", "separate": True}, "trial"),
        ("dealer,loser\na,b\n", {"seating": ["a", "b"], "draw": "x"}, "draw"),
    ],
)
def test_an_option_that_the_shape_does_not_use_is_an_error(text, options, unused):
    with pytest.raises(ValueError, match=f"no use for '{unused}'"):
        read(text, **options)


@pytest.mark.parametrize(
    "cell", ['"a;b;c;d"', '"a\tb\tc"', '"a|---|b"', '"one; two\n;3;4;\n;5;"', '"a ""b"" ;c;d;"']
)
def test_a_delimiter_within_a_quoted_cell_is_not_the_files(cell):
    assert read(f"winner,notes\nx,{cell}\ny,{cell}\nx,{cell}\n").counts.tolist() == [2, 1]


def test_a_row_for_each_seat_is_one_reading_whatever_else_there_is():
    rows = {"trial": [0, 0, 1, 1], "seat": [0, 1, 0, 1], "loses": [True, True, False, True]}
    others = {"lost": [None, 1, None, 1], "hands": [3, 4, 5, 6], "dealer": "x", "count": 2}
    expected = cs.Tally.from_counts([1, 2], 2, joint=[[1, 1], [1, 2]])
    assert cs.read_table(pd.DataFrame(rows | others)) == expected


@pytest.mark.parametrize("text", ["Zoë", "a+AGE-b", "~{<:Ky~}", "BM"])
def test_valid_utf_8_always_reads(text):
    hands, options = "1,0,\n" * 60_000, {"seat": [text, "b"], "event": "wins"}
    assert read(f"{text},b,notes\n1,0,\n0,1,\n", **options).labels == (text, "b")
    assert read(f"0,1,notes\n{hands}0,1,{text}\n").counts.tolist() == [60_000, 1]


LOG = [["seat0", "seat1"], [1, None], [None, 1], [1, None]]


def test_a_formula_counts_by_its_value_and_is_refused_without_one():
    with pytest.raises(ValueError, match=r"cell B5 .*no value"):
        cs.read_table(workbook(log=[*LOG, [None, "=B3"]]))
    with zipfile.ZipFile("table.xlsx") as unworked, zipfile.ZipFile("saved.xlsx", "w") as saved:
        for name in unworked.namelist():
            saved.writestr(
                name, re.sub(rb"</f><v ?/?>(</v>)?", b"</f><v>1</v>", unworked.read(name))
            )
    assert cs.read_table("saved.xlsx").counts.tolist() == [2, 2]


def test_a_hidden_sheet_is_read_only_when_named():
    book = openpyxl.load_workbook(workbook(old=LOG[:3], new=LOG))
    book["old"].sheet_state = "hidden"
    book.save("table.xlsx")
    assert (
        cs.read_table("table.xlsx").trials,
        cs.read_table("table.xlsx", sheet="old").trials,
    ) == (3, 2)


def test_with_a_sheet_named_no_other_is_loaded():
    with (
        zipfile.ZipFile(workbook(other=LOG, mine=LOG)) as whole,
        zipfile.ZipFile("cut.xlsx", "w") as cut,
    ):
        for name in whole.namelist():
            cut.writestr(name, whole.read(name)[: -40 if name.endswith("sheet2.xml") else None])
    assert cs.read_table("cut.xlsx", sheet="mine").trials == 3
    with pytest.raises(ValueError, match="not a readable workbook"):
        cs.read_table("cut.xlsx")


def long_form(log, event):
    return log.rename_axis(index="game", columns="seat").stack().rename(event).reset_index()


def names(log, event):
    who = {"losses": "loser", "wins": "winner"}[event]
    cells = [
        " & ".join(str(seat) for seat in log.columns[row > 0]) or "nobody" for row in log.to_numpy()
    ]
    return pd.DataFrame({who: cells}).rename_axis("game")


def totals(log, event):
    return log.sum().rename_axis("seat").rename(event)


def aggregated(*functions):
    return lambda log, event: long_form(log, event).groupby("seat")[event].agg(list(functions))


def told(**options):
    """Give these options, and the event."""
    return lambda seats, event: options | {"event": EVENTS[event]}


def as_a_log(seats, event):
    return {"seat": seats, "event": EVENTS[event]}


def nothing(seats, event):
    return {}


def with_the_seats(seats, event):
    return {"seating": seats, "event": EVENTS[event]}


def value_counts(log, event):
    counts = long_form(log, event).groupby("seat")[event].sum()
    return counts[counts > 0].sort_values().rename("count").to_frame()


def described(log, event):
    return long_form(log, event).groupby("seat")[event].describe()


def margins(log, event):
    return long_form(log, event).pivot_table(event, "game", "seat", "sum", margins=True)


EVENTS = {"losses": "loses", "wins": "wins"}
# Each shape makes a frame from a log, and has one result. It is read with the options that a
# function gives, or else it is asked about, in these words.
SHAPES = {
    "log": (lambda log, event: log, as_a_log),
    "log of booleans": (lambda log, event: log.astype(bool).rename_axis("hand"), as_a_log),
    "log of floats": (lambda log, event: log.astype(float), as_a_log),
    "totals": (lambda log, event: totals(log, event).to_frame().assign(games=len(log)), nothing),
    "shuffled totals": (lambda log, event: totals(log, event).sort_values().reset_index(), nothing),
    "long": (long_form, nothing),
    "long by seat": (lambda log, event: long_form(log, event).sort_values("seat"), nothing),
    "totals across": (lambda log, event: totals(log, event).to_frame().T, nothing),
    "unnamed totals": (lambda log, event: log.sum().to_frame(), "do not say what it holds"),
    "names": (names, with_the_seats),
    "value counts": (value_counts, with_the_seats),
    "sum and count": (aggregated("sum", "count"), told(count="sum", trials="count")),
    "count and mean": (aggregated("count", "mean"), "do not say what it holds"),
    "described": (described, "do not say what it holds"),
    "margins": (margins, as_a_log),
}
WRITERS = {
    "frame": lambda frame: frame,
    "csv": lambda frame: frame.to_csv("t.csv") or "t.csv",
    "german": lambda frame: (
        frame.to_csv("t.csv", sep=";", decimal=",", encoding="utf-8-sig") or "t.csv"
    ),
    "unicode text": lambda frame: frame.to_csv("t.txt", sep="\t", encoding="utf-16") or "t.txt",
    "quoted": lambda frame: frame.to_csv("t.csv", quoting=1, lineterminator="\r\n") or "t.csv",
    "markdown": lambda frame: frame.to_markdown("t.md") or "t.md",
    "workbook": lambda frame: frame.to_excel("t.xlsx", startrow=2, startcol=1) or "t.xlsx",
}


@pytest.mark.parametrize("shape", SHAPES)
@settings(max_examples=15)
@given(
    st.sampled_from(list(WRITERS)),
    st.sampled_from([[0, 1, 2], [1, 2], [1, 2, 3, 4], ["North", "Süd", "far end"], ["a", "b"]]),
    st.sampled_from(["losses", "wins"]),
    st.integers(2, 30),
    st.integers(0, 10**6),
)
def test_any_export_gives_its_shapes_one_result(shape, writer, seats, event, trials, seed):
    rng = np.random.default_rng(seed)
    log = pd.DataFrame(
        (rng.random((trials, len(seats))) < rng.random(len(seats))) * 1, columns=seats
    )
    log.iloc[0, 0] = 1
    make, result = SHAPES[shape]
    source = WRITERS[writer](make(log, event))
    if isinstance(result, str):
        with pytest.raises(ValueError, match=result):
            cs.read_table(source)
        return
    tally = cs.read_table(source, **result(seats, event))
    expected = {str(seat): count for seat, count in log.sum().items()}
    found = dict(zip(tally.labels, tally.counts.tolist(), strict=True))
    assert (found, tally.event) == (expected, EVENTS[event])
    assert tally.trials in (None, trials)
    if tally.joint is not None:
        marks = log.rename(columns=str)[list(tally.labels)].to_numpy()
        np.testing.assert_array_equal(tally.joint, marks.T @ marks)
