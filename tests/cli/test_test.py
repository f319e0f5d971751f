import json
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

import cardstats as cs
from benchmarks import nights
from tests.cli.running import run
from tests.expecting import ROOT
from tests.io.test_columns import TABLES

ON_POSIX = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no /dev")


@pytest.fixture(autouse=True)
def examples(in_a_scratch_folder_with_no_display):
    shutil.copytree(ROOT / "data" / "examples", ".", dirs_exist_ok=True)
    shutil.copytree(TABLES, ".", dirs_exist_ok=True)


def test_a_table_gets_intervals_tests_and_a_figure(command):
    status, out, _ = command("test post_layout.txt --trials 1e7 --format pdf")
    assert status == 0
    assert "13.231% to 13.273%" in out
    assert "8e-47711" in out
    assert "seat 8 loses most often" in out
    assert "| 13.252% |" in Path("results/post_layout_intervals.md").read_text("utf-8")
    endings = sorted(path.suffix for path in Path("results").iterdir())
    assert endings == [".csv", ".html", ".md", ".pdf", ".tex"]


def test_with_no_number_of_hands_it_reports_shares_and_says_so(command):
    _, out, _ = command("test post_layout.txt")
    assert "95% interval of share" in out
    assert "Rates per hand are unknown" in out
    assert json.loads(command("test post_layout.txt --json")[1])["tally"]["rates"] is None


def test_a_games_night_needs_its_seating(command):
    status, _, err = command("test simulated_games_night.csv")
    assert (status, "--seating" in err) == (2, True)
    _, out, _ = command("test simulated_games_night.csv --seating North,East,South,West --json")
    assert json.loads(out)["tally"]["trials"] == 40


def test_an_array_job_merges_into_the_whole_run(command):
    for task in range(3):
        command(
            f"simulate knockout --lives 2 -n 1000 --seed 1 --start {task}000 --save {task}.json"
        )
    assert "Covers trials 0 to 2,999" in command("merge 2.json 0.json 1.json --save all.json")[1]
    assert cs.load("all.json") == cs.simulate(cs.Knockout(lives=2), 3000, rng=1)
    assert json.loads(command("merge 0.json 1.json --json")[1])["runs"] == [[1, 0, 2000]]
    assert "Nobody wins" in command("test all.json")[1]
    status, _, err = command("merge all.json 1.json")
    assert (status, "1.json: the tallies share trials" in err) == (2, True)


def test_save_replaces_a_different_run_only_when_told_to(command):
    command("simulate old-maid -n 100 --save run.json")
    status, _, err = command("simulate old-maid --players 3 -n 100 --save run.json")
    assert (status, "--overwrite" in err, cs.load("run.json").players) == (2, False, 4)
    command("simulate old-maid --players 3 -n 100 --save run.json --overwrite")
    assert cs.load("run.json").players == 3


def test_the_command_says_how_it_read_the_file(command):
    Path("t.csv").write_text(
        "May\n\nn,chair,w,played,mood\n2,a,1,2,x\n3,a,5,9,x\n3,b,4,9,y\n3,Total,9,,\n"
    )
    line = "test t.csv --seat chair --count w --trials played --event wins --where n=3"
    text = " ".join(command(line)[1].split())
    for said in [
        "Skipped row 1",
        "Skipped row 7: totals",
        "no use of 'mood'",
        "The numbers under 'w' are wins",
        "The seat ('a', 'b') comes from 'chair'",
        "2 players, 9 games",
    ]:
        assert said in text
    assert "'mood'" in json.loads(command(f"{line} --json")[1])["reading"][-1]


def test_a_knockout_night_gets_the_dealers_record_the_people_and_a_figure(command):
    line = "test simulated_knockout_night.csv --seating North,East,South,West"
    status, _, err = command(line)
    assert (status, "--lives" in err) == (2, True)
    text = " ".join(command(f"{line} --lives 2")[1].split())
    assert all(said in text for said in ["expected at a fair table", "Under the rules", "West"])
    assert Path("results/simulated_knockout_night_night.png").exists()
    found = json.loads(command(f"{line} --lives 2 --json")[1])
    assert found["expected_under_the_rules"] > found["seat_effect"]["expected"]
    assert sum(each["dealt"] for each in found["people"].values()) == found["seat_effect"]["hands"]


def test_with_one_dealer_the_command_blames_no_seat(command):
    Path("t.csv").write_text("dealer,loser\n" + "a,a\n" * 20 + "a,b\na,c\n")
    assert "cannot be told apart" in " ".join(command("test t.csv --seating a,b,c")[1].split())


@pytest.mark.parametrize("name", ["-", pytest.param("/dev/stdin", marks=ON_POSIX)])
@pytest.mark.slow
def test_a_table_can_come_through_a_pipe(name):
    done = run(f"test {name} --json", input=Path("simulated_log.csv").read_text())
    assert json.loads(done.stdout)["tally"]["trials"] == 200
    assert Path("results/table_seats.png").exists()


def test_records_are_written_as_csv_and_never_over_another_file(command):
    line = "simulate chase-the-ace --players 2 -n 33000 --seed 1 --records all.csv"
    assert command(line)[0] == 0
    expected = cs.records(cs.ChaseTheAce(2), 33_000, rng=1)
    assert Path("all.csv").read_text() == expected.to_csv(index=False, lineterminator="\n")
    assert "--overwrite" not in command(f"{line} --seed 2")[2]
    assert Path("all.csv").read_text() == expected.to_csv(index=False, lineterminator="\n")
    assert "would not fit" in command(f"{line} --overwrite -n 1e16")[2]
    assert command(f"{line} --overwrite -n 5")[0] == 0
    assert cs.read_table("all.csv").trials == 5


def test_old_maid_can_start_from_given_hands(command):
    expected = cs.solve(cs.OldMaid.from_hands([[3, 7, "Q"], [3, 9], [7, 9]]))
    assert command("solve old-maid --hands 3,7,Q/3,9/7,9")[1].startswith(f"{expected}\n")
    assert "left over" in command("simulate old-maid --hands 3,7/3,9")[2]
    assert "2 hands for 5 players" in command("solve old-maid --hands Q/ --players 5")[2]


def said(command, line):
    status, out, _ = command(f"test {line}")
    assert status == 0
    return " ".join(out.split())


def test_every_night_gets_the_whole_answer(command):
    text = said(command, "other_seats_differ.csv --seating A,B,C")
    parts = ["for skill? Yes", "than the others? These results cannot tell.", "0 300 138 100.0"]
    assert all(part in text for part in [*parts, "How each person did", "again and again"])
    line = "test simulated_games_night.csv --seating North,East,South,West --json"
    assert {"equal_seats", "seat_effect", "by_seat", "people"} < set(json.loads(command(line)[1]))


@pytest.mark.parametrize(
    ("line", "test", "pvalue"),
    [
        ("unequal_runs.csv --seat Stall --trials Runs", "equal_rates", 0.999),
        ("separate_games.csv --seat Role --separate", "equal_rates", 0.023),
        ("my_games.csv --seat color --outcome result --wins win", "equal_rates", 0.013),
        ("last_never_won.csv --players 4", "equal_seats", 0.019),
    ],
)
def test_each_file_gets_the_test_that_fits_it(command, line, test, pvalue):
    assert round(json.loads(command(f"test {line} --json")[1])[test]["pvalue"], 3) == pvalue


def test_an_export_can_be_narrowed_and_says_what_was_left_out(command):
    found = json.loads(command("test bg_stats.json --where person!=Red --json")[1])
    assert (found["by_seat"]["played"][0], "Red" in found["people"]) == (8, False)
    assert "Left out 3 games marked as cooperative." in found["reading"]


def test_random_seats_lets_strangers_be_compared(command):
    nights.strangers(np.random.default_rng(1), 3).to_csv("crowd.csv", index=False)
    line = "crowd.csv --trial trial --seat seat --person person --outcome wins --wins True"
    assert "Yes: most clearly, seat 0 wins more" in said(command, f"{line} --random-seats")
