import json
from pathlib import Path

import pytest

import cardstats as cs
from tests.cli.running import run


def test_advice_is_against_watchers_unless_a_threshold_is_given(command):
    line = "advise --players 4 --moves swap,keep --held 6 --json"
    best = cs.ChaseTheAce(4, strategy=cs.equilibrium(cs.ChaseTheAce(4), watching=True).strategy)
    for options, game in ("", best), ("--threshold 7", cs.ChaseTheAce(4)):
        printed = json.loads(command(f"{line} {options}")[1])
        assert printed["swap"] == cs.advise(game, 6, moves=["swap", "keep"]).swap


def test_cards_on_the_command_line_go_by_name(command):
    out = command("advise --players 3 --names 7,8,9,10,J,Q,K,A --held 7 --threshold j")[1]
    assert out.startswith("Swap. With a 7 at seat 0")
    assert "The others swap a jack or lower (but keep" in " ".join(out.split())


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("advise --held 14", "one of this pack's cards"),
        ("advise --held 5 --moves swap", "which card was lost"),
        ("advise --held 5 --kings dealer", "seats by number"),
        ("advise --held 5 --players 11", "at most 10 players"),
        ("solve chase-the-ace --watching --threshold 5", "not both"),
        ("solve old-maid --watching", "No such option"),
    ],
)
def test_a_mistake_gets_one_line(command, line, message):
    status, _, error = command(line)
    assert (status, error.count("\n")) == (2, 1)
    assert message in error


def test_the_sheet_is_one_page(command):
    out = command("strategy --watching --players 4 --king-blocks")[1]
    assert "A king in a hand blocks a swap" in " ".join(out.split())
    assert b"/Count 1 " in Path("results/strategy_sheet.pdf").read_bytes()


@pytest.mark.parametrize("watching", ["", "--watching"])
@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("", "swap a 7 or lower (but keep a card that beats the one just lost)"),
        ("--threshold 0", "never swap"),
        ("--threshold J --keep-equal", "a jack or lower (but keep a card that beats or equals"),
    ],
)
def test_the_others_strategy_is_told_in_words(command, watching, options, words):
    out = command(f"strategy --players 3 --against threshold {watching} {options}")[1]
    assert words in " ".join(out.split())
    assert "Threshold" not in out


@pytest.mark.slow
def test_json_is_all_that_is_printed_where_the_optimiser_would_print_too():
    done = run("strategy --watching --players 5 --pairs-cancel --king-blocks --json")
    assert json.loads(done.stdout)["players"] == [5, 4, 3, 2]


def test_strategy_says_what_watching_would_gain(command):
    assert "the seats 1.21 in all" in " ".join(command("strategy --players 4")[1].split())


@pytest.mark.parametrize("option", ["--best-play", "--watching"])
def test_games_can_be_played_at_their_best(command, option):
    found = cs.equilibrium(cs.Knockout(cs.ChaseTheAce(3)), watching=option == "--watching")
    game = cs.Knockout(cs.ChaseTheAce(3, strategy=found.strategy))
    solved = json.loads(command(f"solve knockout --players 3 {option} --json")[1])
    assert solved["probabilities"] == cs.solve(game).probabilities.tolist()
    command(f"simulate knockout --players 3 {option} -n 100 --save run.json")
    assert cs.load("run.json").game == game
