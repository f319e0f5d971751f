import json
from dataclasses import replace
from pathlib import Path

import pytest

import cardstats as cs


def high_card(chance):
    cards = chance.deal(chance.players)
    return cards.index(max(cards))


def test_merged_runs_are_verified():
    parts = (cs.simulate(cs.OldMaid(), 500, rng=seed, start=seed) for seed in (1, 2))
    verdict = cs.verify(tally := sum(parts))
    assert verdict
    assert verdict.tally == tally


def test_a_file_whose_seed_was_edited_is_not_verified(command):
    command("simulate chase-the-ace -n 1000 --seed 12345 --save run.json")
    assert command("verify run.json")[:2] == (0, f"{cs.verify(cs.load('run.json'))}\n")
    Path("run.json").write_text(Path("run.json").read_text().replace("12345", "12346"))
    status, out, _ = command("verify run.json")
    assert (status, out.startswith("NOT verified")) == (3, True)
    assert json.loads(command("verify run.json --json")[1])["matches"] is False


def test_a_saved_game_of_ones_own_needs_its_function():
    game = cs.OwnGame(high_card, 3)
    cs.save(cs.simulate(game, 100, rng=1), "run.json")
    with pytest.raises(ValueError, match="holds no code"):
        cs.verify(cs.load("run.json"))
    with pytest.raises(ValueError, match="different game"):
        cs.verify(cs.load("run.json"), game=replace(game, event="wins"))
    assert cs.verify(cs.load("run.json"), game=game)


def test_what_cannot_be_played_again_is_refused():
    with pytest.raises(ValueError, match="not simulated by cardstats"):
        cs.verify(cs.datasets.blog())
    with pytest.raises(ValueError, match="dealing version 2"):
        cs.verify(replace(cs.simulate(cs.OldMaid(), 10), dealing=2))


def test_a_run_whose_seats_were_renumbered_is_not_verified():
    run = cs.simulate(cs.ChaseTheAce(3), 100, rng=1)
    assert not cs.verify(replace(run, labels=("2", "1", "0"))).matches
