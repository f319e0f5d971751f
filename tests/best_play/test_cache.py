"""Equilibria are kept, and the cache can only ever save time."""

import gzip
import os
from dataclasses import replace
from pathlib import Path

import pytest

import cardstats as cs
from cardstats.best_play import built_in, cache

GAME = cs.ChaseTheAce.le_her()


@pytest.fixture
def searches(monkeypatch):
    """List the number of players in each search that is run."""
    search, players = built_in.search, []

    def counted(decisions, *arguments):
        players.append(decisions.game.players)
        return search(decisions, *arguments)

    monkeypatch.setattr(built_in, "search", counted)
    return players


def entries():
    return list(Path(os.environ["CARDSTATS_EQUILIBRIA_DIR"]).iterdir())


@pytest.mark.parametrize("watching", [False, True])
@pytest.mark.parametrize("game", [GAME, cs.ChaseTheAce(3, king_blocks=True, kings_shown=True)])
def test_the_second_answer_is_the_first_without_a_search(searches, game, watching):
    first, second = (cs.equilibrium(game, watching=watching) for _ in range(2))
    assert (first, first.advice) == (second, second.advice)
    assert searches == [game.players]


def test_a_whole_game_shares_its_hands_entries(searches):
    cs.equilibrium(cs.ChaseTheAce(3))
    cs.equilibrium(cs.Knockout(cs.ChaseTheAce(4)))
    assert searches == [3, 4, 2]


def test_all_that_can_change_the_answer_has_an_entry_of_its_own(searches):
    changes = {"strategy": cs.Threshold(3)}, {"ties": "last"}, {"deck": cs.Deck(13, 8)}, {}
    for change in changes:
        cs.equilibrium(replace(GAME, **change))
    cs.equilibrium(GAME, watching=True)
    assert not cs.equilibrium(GAME, max_rounds=1).converged
    assert len(searches) == len(entries()) == 6


def test_an_edit_to_the_search_or_to_a_solver_changes_the_name(monkeypatch):
    names = {cache.path_for(["any"]).name}
    read = Path.read_bytes
    monkeypatch.setattr(Path, "read_bytes", lambda p: read(p) + b"#" * (p.name == "newton.py"))
    names.add(cache.path_for(["any"]).name)
    monkeypatch.setattr(cache, "cache_folder", lambda: Path("other_solvers"))
    names.add(cache.path_for(["any"]).name)
    assert len(names) == 3


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-9],
        lambda data: data[:-30] + bytes([data[-30] ^ 1]) + data[-29:],
        lambda data: gzip.compress(b'{"strategy": {"type": "eval"}, "nash_conv": 0}'),
    ],
)
def test_a_damaged_entry_is_a_miss_and_is_then_mended(searches, damage):
    found = cs.equilibrium(GAME)
    (entry,) = entries()
    entry.write_bytes(damage(entry.read_bytes()))
    assert cs.equilibrium(GAME) == cs.equilibrium(GAME) == found
    assert len(searches) == 2


def test_with_nowhere_to_write_the_answer_is_the_same(monkeypatch):
    found = cs.equilibrium(GAME)
    Path("file").touch()  # Nothing can be made inside a file, even by root.
    monkeypatch.setenv("CARDSTATS_EQUILIBRIA_DIR", "file/folder")
    assert cs.equilibrium(GAME) == found
    monkeypatch.setattr(cache, "cache_folder", lambda: None)
    assert cs.equilibrium(GAME) == found


def test_only_the_newest_entries_are_kept(monkeypatch):
    monkeypatch.setattr(cache, "MOST_ENTRIES", 2)
    paths = [cache.path_for([question]) for question in range(4)]
    for second, path in enumerate(paths):
        cache.kept([second], list, list)
        os.utime(path, (second, second))  # Some disks' clocks are too coarse to order them.
    assert set(entries()) == set(paths[2:])
