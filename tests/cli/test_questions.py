"""Every user's table gives its right reading, or a question whose command leads to it."""

import re
import shlex
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

from cardstats.cli.main import main
from cardstats.results.games import Games
from tests.io.test_columns import TABLES

BLANKS = re.compile(r"\b(NAME,NAME|COLUMN,COLUMN|COLUMN|VALUE|NAME|N)\b")
SIDES = "--seat White,Black --outcome Result --wins 1-0"


class Read(Exception):
    """Stops the command once the file is read, with the results and the notes."""


@pytest.fixture
def run(monkeypatch, capsys):
    """Run a command. Give its counts, its event and its notes, or else its question."""

    def stop(results, name, notes, *_, **__):
        raise Read(results, notes)

    def run(line):
        monkeypatch.setattr(sys, "argv", shlex.split(line))
        with pytest.raises((Read, SystemExit)) as stopped:
            main()
        if stopped.type is SystemExit:
            assert stopped.value.code == 2
            return capsys.readouterr().err
        results, notes = stopped.value.args
        is_games = isinstance(results, Games)
        counts = np.bincount(results.groups[0], results.had) if is_games else results.counts
        return counts.astype(int).tolist(), results.event, " ".join(notes)

    shutil.copytree(TABLES, ".", dirs_exist_ok=True)
    monkeypatch.setattr("cardstats.reports.real_results.findings_in", stop)
    return run


def commands_in(question):
    return [line.strip() for line in question.splitlines() if line.startswith("  cardstats")]


# The file and its options; then for each question, words from the right command and what fills its
# blanks; and the counts by seat, which are of wins unless they begin with "loses".
CASES = [
    ("bg_stats.json --where game=Rivals", [], [6, 16]),
    ("blank_lanes.csv", [["--trial race"]], [2, 2, 2]),
    ("chess_results.csv", [["White,Black", "1-0"], ["--draw 1/2-1/2"]], [28, 26]),
    (f"chess_results.csv {SIDES} --draw 1/2-1/2", [], [28, 26]),
    ("chess_results.csv --seat Result --event wins", [["--players 2 --draw 1/2-1/2"]], [26, 28]),
    ("chess_results.csv --seat Result --event wins --players 2", [["--draw 1/2-1/2"]], [26, 28]),
    ("coded_draw.csv", [["--seat outcome", "2"], ["wins"], ["--draw 2"]], [15, 15]),
    ("column_for_each_side.csv", [["--seat w_result,b_result", "win"]], [5, 3]),
    ("did_not_finish.csv", [["--trial race", "grid", "finish", "1"]], [3, 3, 2, 4]),
    (
        "did_not_finish.csv --trial race --seat grid --outcome finish --wins lowest",
        [["--wins 1"]],
        [3, 3, 2, 4],
    ),
    ("extra_column.csv", [["--event loses", "North,East,South"]], ["loses", 1, 2, 1]),
    ("first_and_winner.csv", [["--first first_shooter", "2"]], [20, 4]),
    ("host_deals.csv", [["--seating", "A,B,C,D"]], ["loses", 6, 13, 11, 22]),
    (
        "knockout_night.csv",
        [["--seating", "Ann,Bob,Cy,Di,Ed,Flo"], ["--lives", "1"]],
        ["loses", 28, 30, 16, 12, 10, 4],
    ),
    ("last_never_won.csv --players 4", [], [10, 10, 10, 0]),
    (
        "league.csv",
        [["--seating", ",".join(f"P{n}" for n in range(24))]],
        ["loses", 17, 20, 20, 15],
    ),
    ("mean_gene.csv", [["--seating"]], ["loses", 10, 40, 12]),
    ("merged_cells.xlsx", [["--seating", "North,East,South"]], ["loses", 2, 1, 1]),
    ("mixed_sizes.csv", [["--trial game", "order", "place", "lowest"]], [11, 11, 11, 3, 1, 1]),
    ("my_games.csv", [["--seat color --outcome result --separate"]], [6, 15]),
    ("named_winners.csv", [], [31, 10, 8, 11]),
    ("nan_wins.csv", [], [15, 4, 1]),
    ("notes_at_the_side.xlsx", [["COLUMN,COLUMN", '"A score,B score"', "highest"]], [28, 12]),
    ("one_column.csv", [], [3, 2, 1]),
    (
        "other_headings.csv",
        [["--count", '"seat(place)"', '"loss_count(pertes)"']],
        ["loses", 340, 290, 270],
    ),
    ("other_seats_differ.csv", [["--seating", "A,B,C"]], ["loses", 138, 62, 100]),
    ("pandas_index.csv", [["--separate", "color"]], [1, 1]),
    ("points.csv", [["--outcome points", "highest"]], [9, 2, 1]),
    ("r_table.csv", [["--count", "Var1", "Freq"], ["loses"]], ["loses", 44, 30, 22]),
    (
        "race_in_three_columns.csv",
        [["--trial", "year,event,heat", "place", "lowest"]],
        [4, 6, 3, 5],
    ),
    ("row_per_player.csv", [], [36, 22, 22]),
    ("separate_games.csv", [["--count Wins", "Role"], ["--separate"]], [59, 42]),
    ("several_sizes.csv", [["table_size=3"]], ["loses", 380, 330, 290]),
    ("short_rule.md", [], ["loses", 30, 31, 29]),
    ("starter_and_winner.csv", [["--first starter", "2"]], [65, 15]),
    ("starter_flag.csv", [["--trial uuid --outcome winner --first startPlayer"]], [7, 13]),
    ("sum_and_count.csv", [["--count", "sum"], ["loses"]], ["loses", 70, 40, 28, 22]),
    ("totals_with_draws.csv", [["--event wins"]], [52, 48]),
    ("totals_with_draws.csv --event wins --draw draw", [], [52, 48]),
    ("two_seasons.csv --seat colour --outcome result --wins win", [["--separate"]], [4, 18]),
    ("unequal_runs.csv", [["--count", "Stall"], ["--trials Runs"]], [40, 41, 38, 25, 12]),
    ("unequal_starts.csv", [["--trials starts"]], ["loses", 60, 60, 40, 20]),
    ("value_counts.csv", [], ["loses", 1, 1, 9, 7]),
    ("winner_column.csv", [["--seat winner", "3"]], [22, 22, 36]),
    ("winner_in_spanish.csv --seat vencedor", [["wins"], ["--players 3"]], [40, 12, 8]),
    ("winner_on_each_row.csv", [["--wins person"], ["--person", "order", "player"]], [2, 2, 2]),
    ("wins.md", [], [140, 100, 88, 72]),
    ("wins_losses_games.csv", [], ["loses", 340, 380, 385, 395]),
    (
        "withdrawn_runners.csv --trial race_id --seat draw --outcome finish --wins lowest",
        [["1 DH"]],
        [22, 6, 6, 7],
    ),
    ("y_and_n.csv", [], [3, 3]),
]
# No option can mend these.
FAULTY = {
    "error_cells.xlsx --seat North,East,South --event loses": "cell C5",
    "percentages.md": "counts are needed",
    "two_tables.md": "two tables",
    "unworked_formula.xlsx": "cell B3",
}


def test_every_table_has_a_case():
    tested = {line.split()[0] for line in [*(case[0] for case in CASES), *FAULTY]}
    assert tested == {path.name for path in TABLES.iterdir()}


@pytest.mark.parametrize(("line", "replies", "counts"), CASES)
def test_the_suggested_commands_lead_to_the_right_reading(run, line, replies, counts):
    found = run(f"cardstats test {line}")
    for words, *values in replies:
        commands = commands_in(found)
        for command in commands:  # Those for other cases must at least be understood.
            assert BLANKS.search(command) or "no use for" not in run(command)
        (right,) = [command for command in commands if words in command]
        found = run(BLANKS.sub(lambda _, values=values: values.pop(0), right))
    event, *counts = counts if counts[0] == "loses" else ["wins", *counts]
    assert found[:2] == (counts, event)


@pytest.mark.parametrize(("line", "cause"), FAULTY.items())
def test_a_faulty_table_gets_its_cause_and_no_command(run, line, cause):
    question = run(f"cardstats test {line}")
    assert (cause in question, commands_in(question)) == (True, [])


def test_who_went_first_is_never_offered_as_a_seat(run):
    for heading in "first", "began":
        Path("t.csv").write_text(f"p1,p2,{heading},winner\na,b,a,a\nb,c,c,b\nc,a,c,c\n")
        assert f"p2,{heading}" not in run("cardstats test t.csv")
    Path("t.csv").write_text("p1,p2,winner\na,b,a\nb,c,b\nc,a,a\n")
    (command,) = commands_in(run("cardstats test t.csv"))
    assert run(command)[:2] == ([2, 1], "wins")


def test_a_log_of_named_seats_is_given_its_columns(run):
    Path("t.csv").write_text("hand,Ann,Jo Bo,Cy\n1,1,0,0\n2,0,1,0\n3,1,0,0\n")
    found = [run(command)[:2] for command in commands_in(run("cardstats test t.csv"))]
    assert found == [([2, 1, 0], "loses"), ([2, 1, 0], "wins")]


def test_a_quoted_name_may_have_a_comma(run):
    Path("t.csv").write_text('dealer,loser\n"Lee, Jo",Al\nAl,Al\n')
    assert run("""cardstats test t.csv --seating '"Lee, Jo",Al'""")[0] == [1, 1]
    Path("t.csv").write_text('player,wins\n"Mean, G",3\nMean Al,4\n')
    assert run(commands_in(run("cardstats test t.csv"))[0])[0] == [3, 4]


def test_the_report_says_what_won_what_the_seats_are_and_what_was_left_out(run):
    line = "withdrawn_runners.csv --trial race_id --seat draw --outcome finish --wins 1"
    notes = run(f"cardstats test {line}")[2]
    assert "An outcome of '1' under 'finish' wins, and not '2', '3', '4', 'WV', '1 DH'." in notes
    assert "The seat ('1', '2', '3', '4') comes from 'draw'." in notes
    assert "Left out 14 rows with no seat." in notes
    assert (
        "'1/2-1/2' is a draw." in run(f"cardstats test chess_results.csv {SIDES} --draw 1/2-1/2")[2]
    )
    assert (
        "'2' is a draw."
        in run("cardstats test coded_draw.csv --seat outcome --event wins --players 2 --draw 2")[2]
    )


def test_a_file_with_no_headings_is_only_told_to_add_them(run):
    Path("t.csv").write_text("1,0,0\n0,1,0\n1,0,0\n")
    question = run("cardstats test t.csv")
    assert ("no row of headings, add one" in question, commands_in(question)) == (True, [])


@pytest.mark.parametrize(
    ("text", "options", "replies", "counts"),
    [
        ("home,away,ftr a,b,H b,a,D a,b,A b,a,H", "", [["home,away", "H"], ["--draw D"]], [2, 1]),
        (
            "winner,p,q white,a,b black,b,c draw,c,a white,b,a",
            "",
            [["p,q", "white"], ["--draw draw"]],
            [2, 1],
        ),
        ("game,winner 1,1 2,2 3,0 4,1 5,0", "--players 2", [["--draw 0"]], [2, 1]),
        ("toss_winner,winner a,a a,b b,b", "", [["--seat winner", "2"]], [1, 2]),
        ("game,seat,winner 1,0,1 1,1,1 2,0,0 2,1,0", "", [["--seat winner", "2"]], [1, 1]),
    ],
)
def test_the_right_command_is_among_those_offered(run, text, options, replies, counts):
    Path("t.csv").write_text(text.replace(" ", "\n"))
    test_the_suggested_commands_lead_to_the_right_reading(run, f"t.csv {options}", replies, counts)
