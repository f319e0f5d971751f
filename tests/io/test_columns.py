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
from cardstats.errors import InputError
from tests.io.test_read_table import read, workbook

TABLES = Path(__file__).with_name("users_tables")
FRENCH = {"seat": "seat(place)", "count": "loss_count(pertes)", "trials": "trials(parties)"}


@pytest.mark.parametrize(
    ("name", "options", "counts", "trials", "event"),
    [
        ("sum_and_count.csv", {"count": "sum", "trials": "count"}, [70, 40, 28, 22], 160, "loses"),
        ("wins_losses_games.csv", {}, [340, 380, 385, 395], 500, "loses"),
        ("wins_losses_games.csv", {"event": "wins"}, [160, 120, 115, 105], 500, "wins"),
        ("value_counts.csv", {}, [1, 1, 9, 7], None, "loses"),
        ("mean_gene.csv", {}, [10, 40, 12], None, "loses"),
        ("extra_column.csv", {"seat": ["North", "East", "South"]}, [1, 2, 1], 4, "loses"),
        ("merged_cells.xlsx", {"seating": ["North", "East", "South"]}, [2, 1, 1], 3, "loses"),
        ("wins.md", {}, [140, 100, 88, 72], None, "wins"),
        ("winner_column.csv", {"seating": ["red", "green", "blue"]}, [36, 22, 22], 80, "wins"),
        ("row_per_player.csv", {}, [36, 22, 22], 80, "wins"),
        ("other_headings.csv", FRENCH, [340, 290, 270], 900, "loses"),
        ("r_table.csv", {}, [44, 30, 22], None, "loses"),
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


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("sum_and_count.csv", {}, "--count.*headings are 'seat', 'sum', 'count'"),
        ("unequal_starts.csv", {}, "'starts' could be the number of hands.*--trials"),
        ("unequal_starts.csv", {"trials": "starts"}, "different numbers.*equal_rates"),
        ("starter_and_winner.csv", {}, "players and not seats"),
        ("error_cells.xlsx", {}, "cell C5 .*#REF!"),
        ("other_headings.csv", {}, r"--seat.*'seat\(place\)'"),
        ("other_headings.csv", {"seat": "chair"}, "no columns headed 'chair'"),
        ("several_sizes.csv", {}, r"'table_size' \(2, 3\).*--where"),
        ("several_sizes.csv", {"where": {"table_size": 4}}, "holds 2, 3"),
        ("percentages.md", {}, "percentages, and counts are needed"),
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
        ("seat,count,mean\n0,160,0.44\n1,160,0.25\n", "count could be 'count', 'mean'"),
        ("seat,losses,count\n0,70,160\n1,40,160\n", "'count' could be the number of hands"),
        ("player,wins,losses\na,5,5\nb,9,30\n", "add up differently"),
        ("game,players,winner\n1,2,0\n2,3,2\n3,2,1\n4,2,1\n", "a table for each 'players'"),
        ("game,winner,loser\n1,a,b\n2,b,a\n", "both winners and losers"),
        ("game,loser\n1,a\n1,b\n2,a\n", "share a number"),
        ("game,winner\n1,a & b\n2,c\n", "cell B2 .*one name or a tie"),
        ("winner,n\na,5\nb,7\n", "'n' could be the count"),
        ("game,seat,won\n1,a,1\n1,b,0\n2,a,1\n2,c,0\n", "same known seats; use read_games"),
        ("game,seat,won\n1,a,1\n1,b,0\n1,a,1\n", "cell B4 .*twice"),
        ("foo,bar\n2,9\n3,7\n1,1\n0,1\n", "headings are 'foo', 'bar'"),
        ("player,losses\na,10\nb,12\nAverage,40\n", "cell B4 .*average of 11"),
        ("player,losses\na,10\nb,12\nMean Gene,11\n", "a player or the average"),
        ("player,losses\na,10\nb,12\nTotal so far,23\n", "add up to 22"),
        ("seat,losses\n0,1\n1,2\n\nrole,losses\nx,3\ny,4\n", "two tables"),
    ],
)
def test_what_could_be_misread_is_asked_about(text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("player,losses\nTotal Recall,9\nb,12\nc,3\nTotal,24\nMean,8\n", {}, [9, 12, 3]),
        ("player,losses\na,10\nb,11\nTotal for May,21\nAverage for May,10.5\n", {}, [10, 11]),
        ("hand,a,b\n1,1,0\n2,1,0\n3,0,1\nAverage,0.67,33%\n", {}, [2, 1]),
        (",losses\nNorth,3\nSouth,4\n", {}, [3, 4]),
        ("seat losses\n1.0e+00 4.0e+00\n0.0e+00 3.0e+00\n", {}, [3, 4]),
        ("loser\n0\n3\n3\n2\n", {}, [1, 0, 1, 2]),
        ("game,winner\n1,a\n2,draw\n3,a & b\n4,B\n", {}, [2, 2]),
        ("game,loser\n1,a\n1,b\n2,a\n", {"trial": "game"}, [2, 1]),
        ("0,1\n1,0\n0,1\n0,1\n", {"seat": ["0", "1"]}, [1, 2]),
        ("who,x\na,1\nb,2\na,3\n", {"seat": "who"}, [2, 1]),
    ],
)
def test_what_has_one_reading_is_read(text, options, expected):
    assert read(text, **options).counts.tolist() == expected


def test_a_column_that_could_be_the_hands_is_never_passed_over_in_silence():
    with pytest.warns(UserWarning, match="'starts' could be the number of hands"):
        read("seat,losses,starts\n1,60,300\n2,40,300\n", count="losses")
    with pytest.raises(ValueError, match="--trials starts"):
        cs.read_table(TABLES / "unequal_starts.csv", count="losses")


def test_a_row_for_each_seat_is_one_reading_whatever_else_there_is():
    rows = {"trial": [0, 0, 1, 1], "seat": [0, 1, 0, 1], "loses": [True, True, False, True]}
    others = {"lost": [None, 1, None, 1], "hands": [3, 4, 5, 6], "dealer": "x", "count": 2}
    expected = cs.Tally.from_counts([1, 2], 2, joint=[[1, 1], [1, 2]])
    assert cs.read_table(pd.DataFrame(rows | others)) == expected


@pytest.mark.parametrize("text", ["Zoë", "a+AGE-b", "~{<:Ky~}", "BM"])
def test_valid_utf_8_always_reads(text):
    hands = "1,0,\n" * 60_000
    assert read(f"{text},b,notes\n1,0,\n0,1,\n").labels == (text, "b")
    assert read(f"a,b,notes\n{hands}0,1,{text}\n").counts.tolist() == [60_000, 1]


LOG = [["a", "b"], [1, None], [None, 1], [1, None]]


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


# Each makes a frame from a log. Those that are `sure` have one reading, and must be read.
SHAPES = {
    "log": (True, lambda log, event: log),
    "log of booleans": (True, lambda log, event: log.astype(bool).rename_axis("hand")),
    "log of floats": (True, lambda log, event: log.astype(float)),
    "totals": (True, lambda log, event: totals(log, event).to_frame().assign(games=len(log))),
    "shuffled totals": (True, lambda log, event: totals(log, event).sort_values().reset_index()),
    "long": (True, long_form),
    "long by seat": (True, lambda log, event: long_form(log, event).sort_values("seat")),
    "totals across": (False, lambda log, event: totals(log, event).to_frame().T),
    "unnamed totals": (False, lambda log, event: log.sum().to_frame()),
    "names": (False, names),
    "value counts": (
        False,
        lambda log, event: (
            long_form(log, event).query(f"{event} > 0").seat.value_counts().to_frame()
        ),
    ),
    "sum and count": (False, aggregated("sum", "count")),
    "count and mean": (False, aggregated("count", "mean")),
    "described": (
        False,
        lambda log, event: long_form(log, event).groupby("seat")[event].describe(),
    ),
    "margins": (
        False,
        lambda log, event: long_form(log, event).pivot_table(
            event, "game", "seat", "sum", margins=True
        ),
    ),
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


@settings(max_examples=300)
@given(
    st.sampled_from(list(SHAPES)),
    st.sampled_from(list(WRITERS)),
    st.sampled_from([[0, 1, 2], [1, 2], [1, 2, 3, 4], ["North", "Süd", "far end"], ["a", "b"]]),
    st.sampled_from(["losses", "wins"]),
    st.integers(2, 30),
    st.integers(0, 10**6),
)
def test_any_export_gives_the_same_counts_or_a_refusal(shape, writer, seats, event, trials, seed):
    rng = np.random.default_rng(seed)
    log = pd.DataFrame(
        (rng.random((trials, len(seats))) < rng.random(len(seats))) * 1, columns=seats
    )
    sure, make = SHAPES[shape]
    try:
        tally = cs.read_table(WRITERS[writer](make(log, event)))
    except InputError:
        assert not sure
        return
    expected = {str(seat): count for seat, count in log.sum().items()}
    found = dict(zip(tally.labels, tally.counts.tolist(), strict=True))
    assert found.keys() <= expected.keys()
    assert dict.fromkeys(expected, 0) | found == expected
    assert tally.trials in (None, trials)
    if tally.joint is not None:
        marks = log.rename(columns=str)[list(tally.labels)].to_numpy()
        np.testing.assert_array_equal(tally.joint, marks.T @ marks)
