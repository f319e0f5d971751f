import json
import shutil
import signal
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import given, settings

import cardstats as cs
from cardstats.experiments import _simulate
from cardstats.io import saved_runs as game_records
from cardstats.streams.philox import DEALING_VERSION
from tests.generating import hands, knockouts, old_maids, seeds
from tests.io.own_games import GAMES as OWN_GAMES

# Written by the first release of each format. Never rewrite these files.
FORMAT_1 = sorted(Path(__file__).with_name("format_1").glob("*.json"))
FORMAT_2 = sorted(Path(__file__).with_name("format_2").glob("*.json"))
FORMAT_3 = sorted(Path(__file__).with_name("format_3").glob("*.json"))
RUN = cs.simulate(cs.OldMaid(3), 1000, rng=1)


@settings(max_examples=40)
@given(hands(players=6) | knockouts(players=4) | old_maids(), seeds)
@pytest.mark.slow
def test_any_run_comes_back_whole(game, seed):
    tally = cs.simulate(game, 20, rng=seed)
    cs.save(tally, "run.json", overwrite=True)
    assert cs.load("run.json") == tally


@pytest.mark.parametrize(
    "path", FORMAT_1 + FORMAT_2 + FORMAT_3, ids=lambda path: f"{path.parent.name}/{path.stem}"
)
def test_an_old_file_opens_whole_and_its_seeds_still_deal_the_same_cards(path):
    tally, record = cs.load(path), json.loads(path.read_text("utf-8"))
    cs.save(tally, "again.json")
    again = json.loads(Path("again.json").read_text("utf-8"))
    event = record.get("event") or (record["game"] or {}).get("event", "loses")
    added = {"event": event, "cardstats": cs.__version__, "ordered": True}
    assert again == record | {"version": 3} | added
    if record["game"] and not isinstance(tally.game, cs.OwnGame):
        runs = (cs.simulate(tally.game, b - a, rng=seed, start=a) for seed, a, b in tally.runs)
        assert sum(runs) == tally


@pytest.mark.parametrize("name", ["blog_script", "knockout", "old_maid"])
def test_a_file_of_format_1_extends_to_the_counts_of_one_long_run(name):
    shutil.copy(FORMAT_1[0].with_stem(name), "run.json")
    old = cs.load("run.json")
    ((seed, start, _),) = old.runs
    longer = cs.simulate(old.game, old.trials + 500, start=start, checkpoint="run.json")
    assert (
        longer == cs.load("run.json") == cs.simulate(old.game, longer.trials, rng=seed, start=start)
    )


def high_card(chance):
    cards = chance.deal(chance.players)
    return [seat for seat in range(chance.players) if cards[seat] == max(cards)]


def long_walk(chance):
    return sum(chance.below(2) for _ in range(150)) % 2


@pytest.mark.parametrize("play", [high_card, long_walk])
def test_an_own_game_with_the_older_fingerprint_extends_and_merges(play):
    shutil.copy(FORMAT_2[0].with_stem(play.__name__), "run.json")
    old = cs.load("run.json")
    game = cs.OwnGame(play, old.players, event="wins")
    longer = cs.simulate(game, old.trials + 20, checkpoint="run.json")
    assert longer == old + cs.simulate(game, 20, rng=old.seed, start=old.trials)
    assert longer == cs.load("run.json")
    assert cs.load("run.json").game.known.digest == game.known.digest


@pytest.mark.skipif(sys.version_info[:2] != (3, 11), reason="The runs were saved by Python 3.11")
@pytest.mark.parametrize("name", OWN_GAMES)
def test_an_own_game_of_format_3_extends_and_merges_without_being_played_again(name):
    shutil.copy(FORMAT_3[0].with_name("own") / f"{name}.json", "run.json")
    old, game = cs.load("run.json"), OWN_GAMES[name]
    with mock.patch.object(_simulate, "count_block", wraps=_simulate.count_block) as counting:
        longer = cs.simulate(game, 150, checkpoint="run.json")
    assert min(call.args[-2] for call in counting.call_args_list) == old.trials
    cs.save(cs.simulate(game, 50, rng=1, start=100), "rest.json")
    assert longer == old + cs.load("rest.json") == cs.simulate(game, 150, rng=1)


def test_the_older_fingerprint_does_not_let_a_rare_edit_through():
    def edited(chance):
        cards = chance.deal(3)
        return [] if cards == [13] * 3 else [seat for seat in range(3) if cards[seat] == max(cards)]

    shutil.copy(FORMAT_2[0].with_stem("high_card"), "run.json")
    with pytest.raises(ValueError, match="now gives other counts"):
        cs.simulate(cs.OwnGame(edited, 3, event="wins"), 6000, checkpoint="run.json")
    assert Path("run.json").read_bytes() == FORMAT_2[0].with_stem("high_card").read_bytes()


def test_cards_that_an_old_position_kept_apart_stay_apart():
    old = cs.load(FORMAT_2[0].with_name("migrated") / "q_and_Q.json")
    assert old.game.hands == (("3", "Q", "q'"), ("3", "7"), ("7", "q'"))
    assert cs.simulate(old.game, old.trials, rng=old.seed) == old


def test_a_later_field_is_saved_only_where_it_is_used(monkeypatch):
    monkeypatch.setitem(game_records.FIRST_FIELDS, "OldMaid", {"players"})
    for game in cs.OldMaid(3), cs.OldMaid(3, pairs="colour"):
        record = game_records.as_record(game)
        assert ("pairs" in record) == (game.pairs == "colour")
        assert game_records.from_record(record) == game


def test_a_null_strategy_is_not_the_default_one():
    record = json.loads(FORMAT_1[0].with_stem("chase_the_ace").read_text())
    record["game"]["strategy"] = None
    Path("run.json").write_text(json.dumps(record))
    with pytest.raises(ValueError, match="damaged: ChaseTheAce has no value for strategy"):
        cs.load("run.json")


def test_counts_past_32_bits_and_past_a_floats_precision_are_kept():
    tally = cs.Tally.from_counts([2**53 + 1, 2**32], 2**53 + 3)
    cs.save(tally, "big.json")
    assert cs.load("big.json").counts.tolist() == [2**53 + 1, 2**32]


def test_another_dealing_opens_but_never_mixes():
    cs.save(replace(RUN, dealing=DEALING_VERSION + 1), "old.json")
    with pytest.raises(ValueError, match="dealing versions"):
        cs.load("old.json") + cs.simulate(RUN.game, 10, rng=2)
    with pytest.raises(ValueError, match="dealing version"):
        cs.simulate(RUN.game, 2000, checkpoint="old.json")


def test_saving_replaces_only_what_the_new_run_contains():
    cs.save(RUN, "run.json")
    longer = cs.simulate(RUN.game, 2000, rng=1)
    cs.save(longer, "run.json")
    Path("notes.txt").write_text("mine")
    for tally, path in (RUN, "run.json"), (cs.datasets.blog(), "run.json"), (RUN, "notes.txt"):
        with pytest.raises(ValueError, match=r"choose another file$"):
            cs.save(tally, path)
    assert (cs.load("run.json"), Path("notes.txt").read_text()) == (longer, "mine")
    cs.save(RUN, "run.json", overwrite=True)
    assert cs.load("run.json") == RUN


def test_a_write_that_runs_out_of_room_leaves_the_last_good_file():
    resource = pytest.importorskip("resource")  # Windows has none.
    cs.save(RUN, "run.json")
    longer, limits = cs.simulate(RUN.game, 2000, rng=1), resource.getrlimit(resource.RLIMIT_FSIZE)
    assert signal.getsignal(signal.SIGXFSZ) == signal.SIG_IGN
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        with pytest.raises(OSError, match=r"cannot be written.*run\.json"):
            cs.save(longer, "run.json")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert cs.load("run.json") == RUN
    assert [path.name for path in Path().iterdir()] == ["run.json"]


@pytest.mark.skipif(sys.platform == "win32", reason="It needs POSIX permissions and links")
def test_saving_keeps_a_files_permissions_and_links():
    cs.save(RUN, "run.json")
    Path("run.json").chmod(0o640)
    Path("link.json").symlink_to("run.json")
    cs.save(cs.simulate(RUN.game, 2000, rng=1), "link.json")
    assert (cs.load("run.json").trials, Path("run.json").stat().st_mode & 0o777) == (2000, 0o640)


def test_a_file_cut_off_anywhere_is_refused():
    cs.save(RUN, "run.json")
    text = Path("run.json").read_text().rstrip()
    for length in range(0, len(text), 7):
        Path("cut.json").write_text(text[:length])
        with pytest.raises(ValueError, match=r"cut\.json is cut short"):
            cs.load("cut.json")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda run: run.clear(), "not a run saved by cardstats"),
        (lambda run: run.update(version=4, extra=1), "needs a newer cardstats"),
        (lambda run: run.update(trials=999), "damaged"),
        (lambda run: run.update(runs=[[1, 0, 500]]), "runs cover 500"),
        (lambda run: run.update(runs=[[1, 0, 500], [1, 0, 500]]), "share trials"),
        (lambda run: run.update(counts=run["counts"][::-1]), "diagonal"),
        (lambda run: run.update(counts=["1", "2", "3"]), "counts.0"),
        (lambda run: run.update(joint=None), "joint"),
        (lambda run: run.update(lengths=None), "lengths are missing"),
        (lambda run: run["lengths"].append(1), "lengths add up"),
        (lambda run: run["game"].update(players=4), "3 counts for a game of 4"),
        (lambda run: run["game"].update(type="Poker"), "no game or part called 'Poker'"),
        (lambda run: run["game"].pop("pairs"), "damaged: OldMaid has no value for pairs"),
        (lambda run: run["game"].update(jokers=2), "needs a newer cardstats.* jokers"),
        (lambda run: run.update(event="wins"), "event must be one of 'loses'"),
        (lambda run: run.update(version=1), "damaged: event"),
        (lambda run: run.update(game=run["game"]["deck"]), "must be a game"),
    ],
)
def test_a_foreign_newer_or_contradictory_file_gets_a_clear_message(change, message):
    cs.save(RUN, "run.json")
    record = json.loads(Path("run.json").read_text())
    change(record)
    Path("run.json").write_text(json.dumps(record))
    with pytest.raises(ValueError, match=message):
        cs.load("run.json")


def test_names_in_no_known_order_stay_so():
    cs.save(cs.Tally.from_counts(Counter(red=3, blue=2, green=1)), "run.json")
    assert not cs.load("run.json").ordered
