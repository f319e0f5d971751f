"""What results look like in Jupyter, and seats numbered from 1 in sentences."""

import re
import sys
from types import SimpleNamespace

import pytest
from IPython.lib.pretty import pretty

import cardstats as cs
from cardstats.progress import progress_bar

POST, EXACT = cs.datasets.blog(), cs.solve(cs.ChaseTheAce(10), joint=True)


def text_of(result):
    return re.sub("<[^>]*>", "", result._repr_html_())


@pytest.mark.slow
def test_a_study_shows_as_its_report():
    study = cs.reproduce(hands=1000)
    assert study._repr_html_().count("<img") == 3
    assert all(
        "Is the second-to-last seat worse" in shown for shown in (str(study), text_of(study))
    )


def test_a_test_shows_its_sentence_once():
    result = cs.stats.compare(POST, 8, 9)
    assert text_of(result) == result.sentence


def test_an_equilibrium_says_what_its_gain_is_measured_against():
    found = cs.equilibrium(cs.ChaseTheAce(3))
    shown = text_of(found)
    assert "no seat can do better by changing alone" in shown
    assert "better than the game" in shown
    assert f"{100 * found.gains[-1]:.2f}" in shown


def test_a_bar_in_a_notebook_stays_off_standard_error_and_then_goes(monkeypatch):
    errors, shown = [], []
    stream = type("Stream", (), {"__module__": "ipykernel.iostream", "write": errors.append})
    handle = SimpleNamespace(update=lambda content, raw: shown.append(content))
    monkeypatch.setattr(sys, "stderr", stream())
    monkeypatch.setattr("IPython.display.display", lambda c, **_: shown.append(c) or handle)
    with progress_bar(True, total=2, leave=False) as bar:
        bar.update()
    assert "0/2" in shown[0]["text/plain"]
    assert (shown[-1], errors) == ({}, [])


@pytest.mark.parametrize(
    ("test", "seat"),
    [
        (lambda **how: cs.stats.compare(POST, 8, 9, **how), 8),
        (lambda **how: cs.stats.highest_seat(POST, **how), 8),
        (lambda **how: cs.stats.lowest_seat(POST, **how), 0),
        (lambda **how: cs.stats.one_seat(1, 9, EXACT, 2, **how), 2),
        (lambda **how: cs.stats.fit(POST, EXACT, **how), 1),
        (lambda **how: cs.settle(EXACT.game, 0, 9, rng=1, **how), 0),
        (lambda **how: cs.stats.seat_effect(cs.records(EXACT.game, 50, rng=1), 3, **how), 3),
    ],
)
def test_sentences_can_be_numbered_as_figures_are(test, seat):
    usual, from_1 = (str(test(first_seat=first)).lower() for first in (0, 1))
    assert f"seat {seat}" in usual
    assert from_1 == usual.replace(f"seat {seat}", f"seat {seat + 1}")


@pytest.mark.parametrize("game", [cs.OldMaid(), cs.Knockout(), cs.OwnGame(lambda chance: 0, 2)])
def test_a_replay_shows_as_it_prints(game):
    played = cs.replay(game, 1, 0)
    assert pretty(played) == str(played)
