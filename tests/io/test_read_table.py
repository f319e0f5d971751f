import runpy
from pathlib import Path

import numpy as np
import openpyxl
import pytest

import cardstats as cs
from cardstats.io._read_table import MOST_BYTES
from tests.expecting import ROOT

EXAMPLES = ROOT / "data" / "examples"
CHAIRS = ["North", "East", "South", "West"]


def read(text, encoding="utf-8", **options):
    Path("table.csv").write_bytes(text.encode(encoding))
    return cs.read_table("table.csv", **options)


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        page = book.create_sheet(name)
        for row in rows:
            page.append(row)
    book.save("table.xlsx")
    return "table.xlsx"


def test_the_examples_are_what_their_script_makes():
    for name, lines in runpy.run_path(ROOT / "data" / "make_examples.py")["examples"]().items():
        assert (EXAMPLES / name).read_text("utf-8").splitlines() == lines


def test_each_example_gives_back_the_tally_that_it_came_from():
    assert cs.read_table(EXAMPLES / "post_layout.txt", 1e7) == cs.datasets.blog()
    by_seat = cs.read_table(EXAMPLES / "simulated_by_seat.csv")
    assert (
        by_seat.rates.tolist() == cs.simulate(cs.ChaseTheAce.cuckoo(6), 2e4, rng=1).rates.tolist()
    )
    log = cs.read_table(EXAMPLES / "simulated_log.csv")
    night = cs.read_table(EXAMPLES / "simulated_games_night.csv", seating=CHAIRS)
    for tally, hands in (log, 200), (night, 40):
        assert (tally.trials, tally.seats.named) == (hands, False)
        np.testing.assert_array_equal(
            tally.joint, cs.simulate(cs.ChaseTheAce(4), hands, rng=1).joint
        )


@pytest.mark.parametrize(
    "text",
    [
        "seat,losses\n0,1204\n1,980\n",
        "\ufeffSEAT;Losses\r\n0;1.204\r\n\r\n1;980\r\n;\r\nTotal;2.184\r\n",
        'Our table, May\n\n,Seat ,Losses\n,1 (dealer),980\n,0,"1,204"\n',
        "seat\tlosses\tshare\n0\t1\xa0204\t55,1%\n1\t980\t44,9%\n",
        "seat\tlosses\tshare\n0\t1.204\t55,1%\n1\t980\t44,9%\n",
        "seat,losses\n0.0,1204.0\n1.0,980.0\n\nSource: our own simulator\n",
        "| seat | losses |\n|---|---:|\n| 0 | 1'204 |\n| 1 | 980 |\n",
        "Position 0 1 Total\nLoses 1204 980 2184\n% Loses 55.13 44.87\n",
        "Position      0     1  Total\nLoses     1,204   980  2,184\n% Loses   55.13 44.87\n",
        "seat,losses\n0,1204\ndealer,980\nTotal losses,2184\nAverage,1092\n\n,Played in May\n",
        "seat,losses\n0,1204\n1,980\nSource: our simulator, version 2\n",
        "Position 0 1\nLoses 1204 980\nLoses % 55.13 44.87\n",
        "  seat losses\n1    0   1204\n2    1    980\n",
        "seat losses\n0 1,204\n1 980\n",
        "|seat|losses|\n|--|:-:|\n|0|1204|\n|1|980|\n",
        "A title in words\nAnd more such words\nAnd still more words\nseat,losses\n0,1204\n1,980",
        "position;0;1\n% loses;55,13;44,87\nlosses;1204;980\n",
    ],
)
def test_files_as_people_save_them_read_like_a_clean_one(text):
    assert read(text) == cs.Tally.from_counts([1204, 980])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_names_survive_their_encoding(encoding):
    tally = read("Seat,Losses,Hands\nCôté nord,3,1e1\nCôté fenêtre,4,10\nTotal,7,20\n", encoding)
    assert (tally.labels, tally.trials) == (("Côté nord", "Côté fenêtre"), 10)


@pytest.mark.parametrize("name", ["José", "Zoë", "Björn", "Søren", "Inés", "João", "Åsa", "Seán"])
def test_one_accent_survives_a_windows_file(name):
    assert read(f"player,losses\r\nb,3\r\n{name},4\r\n", "cp1252").labels == ("b", name)


@pytest.mark.parametrize(
    "text",
    [
        "0,1,2\n1,0,0\n0,1,1\n1,1,0\n",
        "players,3\nseed,1\nhand,0,1,2,tie\n1,1,0,0,0\n2,0,1,1,1\n3,1,1,0,1\n",
        'date,hand,0,1,2,notes\nMay,1,1,,,"two\nlines"\nMay,2,,1,1\nMay,3,1,1\n,Total,2,2,1\n',
        "```\n0,1,2\n1.0e+00,0.0,0\nno,Yes,1\n1,1,0\n```\n",
        "0.0,1e+00,2.0\n1,0,0\n0,1,1\n1,1,0\n",
        ",2,1,0\n0,0,0,1\n1,1,1,0\n2,0,1,1\n",
        "Log\nHand;0;1;2;Total\n1;1;0;0;1\n2;0;1;1;2\n\n3;1;1;0;2\nTOTAL;2;2;1;5\n",
        "0,1,2\nTRUE,FALSE,FALSE\nFALSE,TRUE,TRUE\nTRUE,TRUE,FALSE\n",
    ],
)
def test_a_log_gives_pair_counts(text):
    assert read(text) == cs.Tally.from_counts([2, 2, 1], 3, joint=[[2, 1, 0], [1, 2, 1], [0, 1, 1]])


def test_a_log_with_both_blanks_and_0s_loses_the_hands_with_a_blank():
    with pytest.warns(UserWarning, match="Left out 1 game with a blank"):
        assert read("0,1,2\n1,,\n1,0,0\n0,1,0\n").trials == 2


def test_a_labelled_totals_row_is_never_a_hand():
    assert read("date,hand,0,1\nMay,1,1,0\nMay,2,0,1\n,Total,1,1\n").trials == 2


def test_numpys_output_is_a_log_once_it_has_headings():
    lost = np.random.default_rng(1).integers(0, 2, (2000, 10))
    np.savetxt("log.txt", lost, header=" ".join(map(str, range(10))), comments="")
    np.testing.assert_array_equal(cs.read_table("log.txt").joint, lost.T @ lost)


def test_a_test_result_exports_as_one_row():
    result = cs.stats.compare(cs.datasets.blog(), 8, 9)
    heading, row = cs.write_table(result, "test.csv").read_text("utf-8").splitlines()
    assert dict(zip(heading.split(","), row.split(","), strict=True))["low"] == str(result.low)


def test_a_long_log_is_counted_in_full():
    lost = (np.random.default_rng(1).random((140_000, 3)) < 0.3).astype(int)
    np.savetxt("log.csv", lost, "%d", ",", header="1,2,3", comments="")
    np.testing.assert_array_equal(cs.read_table("log.csv").joint, lost.T @ lost)


@pytest.mark.parametrize(
    "text",
    [
        "dealer,loser\nNorth,North\nEast,South and west\n",
        'Date;Loser;DEALER\n1 May; north ;North\n1 May;"South, West";East\nTotal;3;\n',
        "Hand No,dealer,loser,notes\n# 1,North,North\n# 2,East,South,a tie\n# 2,East,West\n",
        "dealer,loser,second loser\nNorth,North,\nEast,South,West\n",
        "dealer,loser 1,loser 2\nNorth,North,\nEast,South,West\n",
        "hand,dealer,loser\n1,North,North\n2,East,South\n2,East,West\n",
    ],
)
def test_at_a_games_night_people_are_not_seats(text):
    tally = read(text, seating=CHAIRS)
    assert (tally.counts.tolist(), tally.trials, tally.joint[0, 1]) == ([1, 1, 0, 1], 2, 1)


def test_a_workbook_reads_like_text_and_names_its_own_cells():
    rows = [["Results"], [], [None, "Seat", "Losses"], [None, 0, 1204], [None, 1, "980"]]
    assert cs.read_table(workbook(notes=[["Hello"]], counts=rows)).counts.tolist() == [1204, 980]
    with pytest.raises(ValueError, match=r"cell C6 .*whole number"):
        cs.read_table(workbook(counts=[*rows, [None, 2, 1.204]]))
    with pytest.raises(ValueError, match="choose one"):
        cs.read_table(workbook(may=rows, june=rows))
    assert cs.read_table("table.xlsx", sheet="june").players == 2


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("seat,losses\n0,5\n1,-2\n", {}, "cell B3 .*'-2'.*whole number from 0"),
        ("seat,losses\n0,5\n\n1,2.5\n", {}, "cell B4 .*whole number"),
        ("seat,losses\n0,1.234\n1,2\n", {}, "cell B2 .*thousands or a fraction"),
        ("seat;losses\n0;1,234\n1;2\n", {}, "cell B2 .*thousands or a fraction"),
        ("seat,losses\n0,1.33E+06\n1,2\n", {}, "cell B2 .*rounded"),
        ("seat,losses\n0,1,234\n1,2\n2,3\n", {}, "cell C2 .*no heading"),
        ("seat,losses\n0,5\n1,\n2,4\n", {}, "cell B3 .*empty"),
        ("seat,losses\nNorth,5\nnorth,2\n", {}, "cell A3 .*twice"),
        ("seat,losses\n1,5\n01,2\n", {}, "cell A3 .*twice"),
        ("seat,losses\n0,5\n", {}, "at least 2"),
        ("seat,losses,hands\n0,5,4\n1,2,4\n", {}, "cell B2 .*cannot be so, in 4 hands"),
        ("seat,losses,hands\n0,1,4\n1,2,5\n", {}, r"separate games.*\[4, 5\]"),
        (
            "seat,losses,hands\n0,1,4\n1,2,4\n",
            {"trials": 9},
            "cell C2 .*--trials or another column disagrees",
        ),
        ("seat,losses\n0,5\n1,2\nTotal,8\n", {}, "cell B4 .*add up to 7"),
        ("Position 0 1 Total\nLoses 5 2 8\n", {}, "cell D2 .*add up to 7"),
        ("0,1,2\n0,1,0\n0,2,0\n1,0,0\n", {}, "cell B3 .*0 or 1"),
        ("0,1,2\n0,1,0\n1,0,0\n5,5,5\n", {}, "cell A4 .*0 or 1"),
        ("hand,,1,2\n" + "7,0,1,0\n" * 5, {}, "headings are 'hand', '1', '2'"),
        ("0,,2\n" + "0,1,0\n" * 5, {}, "headings are '0', '2'"),
        ("0,1,2\n0,1,0\n", {"trials": 5}, "has 1 rows of hands"),
        ("game,winner\n1,Lee, Jo\n2,Al\n", {}, "cell C2 .*no heading"),
        ("seat,losses,\n0,1,234\n1,2,\n", {}, "cell C2 .*no heading"),
        ('hand,a,b,notes\n1,1,0,"unlucky\n2,0,1,\n3,0,1,\n', {}, "cell D2 .*quotation mark"),
        ('hand,a,b,notes\n1,1,0,"\n2,0,1,"\n3,0,1,\n', {}, "cell D2 .*quotation mark"),
        ("seat,losses\n0,10\n1,20\nGesamt,30\n", {}, "cell A4 .*not one of them"),
        ("seat,losses\nNorth,10\nSouth,20\nHands,25\n", {}, "cell A4 .*name or number"),
        ("seat,losses\nNorth,40\nSouth,20\nGesamt,60\n", {}, "cell A4 .*sum of the others"),
        ("seat,losses\n0 (dealer),30\n1,10\n2,20\n", {}, "cell A2 .*plays last"),
        ("seat,losses\nNorth,1\nBy the far window\nSouth,2\n", {}, "cell B3 .*empty"),
        ("dealer,loser\nNorth,East\n", {}, "order in which people sit"),
        ("dealer,loser\nNorth,Est\n", {"seating": CHAIRS}, "cell B2 .*seating order"),
        ("dealer,loser\nNorth,\nEast,West\n", {"seating": CHAIRS}, "cell B2 .*empty"),
        ("dealer,loser\nNorth,East\n", {"seating": ["North", "north"]}, "different names"),
        ("", {}, "found no table"),
        ("Dear reader, hello\n", {}, "found no table"),
    ],
)
def test_what_is_ambiguous_or_impossible_is_named(text, options, message):
    with pytest.raises(ValueError, match=f"table.csv: .*{message}"):
        read(text, **options)


def test_too_large_a_file_is_refused_unread():
    with Path("huge.csv").open("wb") as file:
        file.truncate(MOST_BYTES + 10**6)
    with pytest.raises(ValueError, match="the limit is 250 MB"):
        cs.read_table("huge.csv")


@pytest.mark.parametrize("name", ["noise.csv", "noise.xlsx"])
def test_a_file_that_is_no_table_gets_a_message(name):
    Path(name).write_bytes(np.random.default_rng(1).bytes(3000))
    with pytest.raises(ValueError, match=name):
        cs.read_table(name)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("t.csv", ["'=1+1,12345678,", "$a|b_<i>$,"]),
        ("t.md", [r"\$a\|b\_&lt;i&gt;\$"]),
        ("t.html", ["$a|b_&lt;i&gt;$"]),
        ("t.tex", [r"\$a\textbar{}b\_\textless{}i\textgreater{}\$", r"\begin{tabular}{lrr}"]),
    ],
)
def test_exported_labels_stay_text(name, expected):
    tally = cs.Tally.from_counts([12345678, 2], labels=["=1+1", "$a|b_<i>$"])
    text = cs.write_table(tally, name).read_text("utf-8")
    assert all(part in text for part in expected)
