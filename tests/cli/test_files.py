import json
import shutil
from pathlib import Path

import pytest

import cardstats as cs
from tests.expecting import ROOT


@pytest.fixture(autouse=True)
def examples(in_a_scratch_folder_with_no_display):
    shutil.copytree(ROOT / "data" / "examples", ".", dirs_exist_ok=True)


def test_a_table_gets_intervals_tests_and_a_figure(command):
    status, out, _ = command("test post_layout.txt --trials 1e7 --format pdf")
    assert status == 0
    assert "13.231% to 13.273%" in out
    assert "219,789.6" in out
    assert "seat 8 loses most often" in out
    assert sorted(path.suffix for path in Path("results").iterdir()) == [
        ".csv",
        ".md",
        ".pdf",
        ".tex",
    ]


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
    assert "Nobody wins" in command("test all.json")[1]
    status, _, err = command("merge all.json 1.json")
    assert (status, "1.json: the tallies share trials" in err) == (2, True)


def test_save_replaces_a_different_run_only_when_told_to(command):
    command("simulate old-maid -n 100 --save run.json")
    status, _, err = command("simulate old-maid --players 3 -n 100 --save run.json")
    assert (status, "--overwrite" in err, cs.load("run.json").players) == (2, True, 4)
    command("simulate old-maid --players 3 -n 100 --save run.json --overwrite")
    assert cs.load("run.json").players == 3
