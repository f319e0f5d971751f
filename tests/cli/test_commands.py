import json
from pathlib import Path

import pandas as pd
import pytest

import cardstats as cs


def test_reproduce_finds_the_studys_facts_and_gives_plain_answers_first(command):
    status, out, _ = command("reproduce --out study")
    lines = out.splitlines()
    assert status == 0
    assert max(map(len, lines)) <= 100
    text = " ".join(out.split())
    parts = (" ".join(part.split()) for part in out.split("\n\n"))
    opening, posts_table, dealer, last_two, always, script, tests = parts
    assert all(part in opening for part in ["Chase the Ace", "lowest card loses", "http://"])
    assert "Yes. Under the post's stated rules the dealer loses 13.01% of hands" in dealer
    assert "dealer 1,325,231 11.047 " in posts_table
    assert "11.047% of the losses, lost 13.25% of the hands" in posts_table
    assert "agrees with the exact answer (p = 0.215)" in dealer
    assert "furthest for the dealer, by 2.8 standard errors" in dealer
    assert "Yes. Under those rules it loses 13.16% of hands" in last_two
    assert "dealer is the worse of the two if everyone swaps only up to 1, 2, 3 or 4," in always
    assert "-0.123 +0.020 +0.101 +0.150" in always
    assert "only just show" in last_two
    assert "0.430 to 0.477 percentage points from the stated rules, and at most 0.045" in script
    assert "the post +0.033 (+0.001 to +0.065) 0.0446" in tests
    assert "script, long run at most 0.045 0.0269" in tests
    assert "probably" not in text
    table = pd.read_csv("study/curse_table.csv")
    assert table.post_losses.tolist() == cs.datasets.blog().counts.tolist()
    assert (
        table.stated_losses.tolist() == cs.simulate(cs.ChaseTheAce(), 1e7, rng=2015).counts.tolist()
    )
    assert len(list(Path("study").glob("*.png"))) == 3


@pytest.mark.slow
def test_verdicts_follow_the_numbers_when_hands_are_few(command):
    _, out, _ = command("reproduce --hands 12 --format svg --preset column")
    assert "In 12 new hands" in " ".join(out.split())
    assert "stated rules at most" in " ".join(out.split())


def test_options_mirror_the_games_fields(command):
    _, out, _ = command(
        "simulate chase-the-ace -n 1,000 --seed 3 --start 1e3 --players 3 --threshold 4,5,6 "
        "--keep-equal --king-blocks --deck-king-blocks --ties last --ranks 10 --suits 2 --json"
    )
    strategy = cs.Threshold([4, 5, 6], keep_equal=True)
    game = cs.ChaseTheAce.cuckoo(3, strategy=strategy, ties="last", deck=cs.Deck(10, 2))
    tally, printed = cs.simulate(game, 1000, rng=3, start=1000), json.loads(out)
    assert printed["joint"] == tally.joint.tolist()
    assert printed["rates"] == tally.rates.tolist()
    assert (printed["seed"], printed["runs"], printed["game"]) == (3, [[3, 1000, 2000]], str(game))


def test_simulate_prints_its_seed_and_verdicts(command):
    _, out, _ = command("simulate blog-script -n 1e5 --seed 7")
    assert "Losses in 100,000 hands of BlogScript(), seed 7" in out
    assert "Cochran's Q" in out


def test_no_seat_is_named_unless_the_seats_differ(command):
    _, out, _ = command("simulate chase-the-ace -n 30 --seed 1")
    assert "could still differ" in " ".join(out.split())
    assert "most often" not in " ".join(out.split())


def test_solve_prints_fractions_and_pairs(command):
    assert "619/1275" in command("solve chase-the-ace --players 2 --fractions --joint")[1]
    printed = json.loads(command("solve chase-the-ace --players 2 --fractions --json")[1])
    assert printed["fractions"] == ["619/1275", "9629/16575"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("simulate chase-the-ace --players 1", "players"),
        ("simulate chase-the-ace --ranks 5 --suits 2", "need at least 11 cards"),
        ("simulate chase-the-ace -n 0", "trials"),
        ("simulate chase-the-ace -n 2.5", "not 2.5"),
        ("simulate chase-the-ace -n 1,5", "'1,5' is not a number"),
        ("simulate chase-the-ace -n 10.000", "write 10000"),
        ("simulate chase-the-ace -n snan", "trials"),
        ("simulate chase-the-ace --scheduler bad://x", "no Dask scheduler"),
        ("simulate chase-the-ace -n nan", "trials"),
        ("simulate chase-the-ace -n 1e999999", "trials"),
        ("simulate chase-the-ace --threshold 6,7", "lists 2 seats"),
        ("simulate chase-the-ace --threshold low", "threshold"),
        ("simulate chase-the-ace --ties split", "ties"),
        ("solve old-maid --hands 3,7,Q/3,9/7,9 --players 4", "3 hands for 4 players"),
        ("solve chase-the-ace --players 3 --names a,b,c --ranks 13", "3 names for 13 ranks"),
        ("simulate poker", "poker"),
        ("simulate blog-script --players 4", "--players"),
        ("solve blog-script", "use simulate"),
        ("reproduce --hands 0", "hands"),
        ("reproduce --seed -1", "seed"),
        ("reproduce --hands 1e15 --out file", "cannot write to --out file"),
        ("reproduce --hands 1e15 --out file/inside", f"--out {Path('file/inside')}:"),
    ],
)
def test_a_mistake_gets_one_line_and_status_2(command, line, message):
    Path("file").touch()
    status, out, err = command(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


@pytest.mark.parametrize(
    ("line", "game"),
    [
        (
            "old-maid --players 3 --odd-card joker --pairs color --first-draw 1 --draw-from left",
            cs.OldMaid(3, odd_card="joker", pairs="colour", first_draw=1, draw_from="left"),
        ),
        (
            "knockout --players 3 --lives 2 --no-rotate --all-out redeal --event first-out",
            cs.Knockout(
                cs.ChaseTheAce(3), lives=2, rotate=False, all_out="redeal", event="first_out"
            ),
        ),
    ],
)
def test_every_game_is_simulated_and_solved_alike(command, line, game):
    simulated = json.loads(command(f"simulate {line} -n 500 --seed 1 --json")[1])
    assert simulated["mean_length"] == cs.simulate(game, 500, rng=1).mean_length
    assert command(f"solve {line}")[1].startswith(f"{cs.solve(game)}\n\nDoes the seat matter?")


def test_strategy_prints_a_card_for_each_seat(command):
    _, out, _ = command("strategy --players 4 --out cards")
    assert "seat 0: swap a 6 or lower. Loses 20.023% of hands" in out
    assert "0.620 points less than by that rule" in " ".join(out.split())
    assert "31.463% of hands, the same as by that rule" in out
    assert "seat 3 (dealer): swap a 7 or lower; if handed a card" in out
    assert Path("cards/strategy.png").exists()
    assert json.loads(command("strategy --players 3 --json")[1])["converged"]


def test_strategy_can_answer_the_posts_rule(command):
    printed = json.loads(command("strategy --players 3 --against threshold --json")[1])
    assert printed["responses"][1]["probability"] == pytest.approx(0.372859297565)


@pytest.mark.parametrize("bug", [ValueError, TypeError, EOFError])
def test_a_bug_is_not_called_a_users_mistake(command, monkeypatch, bug):
    def broken(*arguments, **options):
        raise bug("a bug")

    monkeypatch.setattr(cs, "solve", broken)
    with pytest.raises(bug, match="a bug"):
        command("solve old-maid")


@pytest.mark.parametrize("count", ["1000000", "1,000,000", "1.000.000", "1e6", "1.000e6"])
def test_a_count_may_be_written_in_any_way_that_has_one_reading(command, count):
    assert json.loads(command(f"simulate chase-the-ace -n {count} --json")[1])["trials"] == 10**6


def test_each_player_can_have_their_own_lives_and_threshold(command):
    _, out, _ = command("solve knockout --lives 2,2,3 --strategies 4,7,J --json")
    game = cs.Knockout(lives=[2, 2, 3], strategies=map(cs.Threshold, [4, 7, 11]))
    assert json.loads(out)["probabilities"] == cs.solve(game).probabilities.tolist()
    for options, message in {
        "--players 10 --lives 2,2,3": "each of 10 players",
        "--players 3 --threshold 4,7,7": "--strategies",
        "--threshold 4 --strategies 4,7": "not both",
    }.items():
        status, _, error = command(f"solve knockout {options}")
        assert status
        assert message in error


def test_solve_gives_the_fair_rate_and_a_verdict(command):
    said = " ".join(command("solve chase-the-ace")[1].split())
    assert "Yes. At a fair table each seat would lose in 12.068% of hands." in said
    assert "highest for seat 8 (13.164%), and lowest for seat 0 (8.272%)" in said
    assert "No: all seats are alike." in command("solve chase-the-ace --threshold 0")[1]


def test_a_missing_game_is_named_as_the_mistake(command):
    status, _, err = command("solve --players 6")
    assert (status, err.split("as in: ")[1]) == (2, "cardstats solve chase-the-ace --players 6\n")
