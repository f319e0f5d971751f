"""The words round a figure: they are true, they can be changed, and they cover nothing."""

import runpy
from dataclasses import fields, replace
from pathlib import Path

import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

import cardstats as cs
from cardstats.plot.theme import OKABE_ITO
from tests.plot.examples import (
    EXACT,
    FIGURES,
    GAME,
    TALLY,
    footer,
    labels,
    legend,
    picked_out,
    subtitle,
)
from tests.plot.overlaps import overlaps

ROOT = Path(__file__).parents[2]
GALLERY = runpy.run_path(str(ROOT / "docs" / "draw_gallery.py"))
OURS = {name: code for name, code in GALLERY["entries"]().items() if "cs.plot." in code}


@pytest.mark.parametrize("picture", OURS)
@pytest.mark.slow
def test_no_words_in_the_gallery_lie_on_the_data_or_on_other_words(picture, monkeypatch):
    monkeypatch.chdir(ROOT)
    figure = GALLERY["drawn"](OURS[picture])
    assert overlaps(figure) == []
    for ax in figure.axes:
        assert not (ax.get_legend() and ax.get_legend().get_window_extent().overlaps(ax.bbox))


def test_overlaps_are_found():
    ax = Figure().add_subplot(xticks=[], yticks=[])
    ax.plot([0, 1], [0, 1])
    for x, y, words in (0.5, 0.5, "a"), (0, 1, "b"), (0, 1, "c"), (1, 0, "d"), (2, 0, "e"):
        ax.text(x, y, 3 * words, ha="left" if x == 0 else "center", va="center")
    expected = ["'bbb' is on 'ccc'", "'aaa' is on the data", "'eee' is off the page"]
    assert overlaps(ax.figure) == expected


def test_each_caption_can_be_set_or_left_out():
    ax = cs.plot.seats(TALLY)
    assert subtitle(ax) == "Chase the Ace, 5 players, 2,000 hands"
    assert footer(ax).endswith(f"Made with cardstats {cs.__version__}, seed 1.")
    cs.plot.caption(ax, title="$1 or $2", source="Our $club$")
    svg = cs.plot.save(ax, "set.svg").read_text()
    assert all(text in svg for text in ["$1 or $2", "2,000 hands", "intervals. Our $club$"])
    ax.figure.draw_without_rendering()
    before = ax.bbox.height
    cs.plot.caption(ax, title="", subtitle="", note="", source="").figure.draw_without_rendering()
    assert (ax.get_title(), subtitle(ax), footer(ax)) == ("", "", "")
    assert ax.bbox.height > 1.1 * before


def test_set_title_keeps_clear_of_the_subtitle():
    ax = cs.plot.seats(TALLY)
    ax.set_title("A title of my own, which is so long that it has to be wrapped to a second line")
    assert overlaps(ax.figure) == []


def test_lines_that_end_together_get_labels_that_do_not_touch_or_else_a_key():
    ax = cs.plot.seats(dict.fromkeys("abcde", EXACT))
    assert labels(ax) == [*"abcde", "fair table"]
    assert overlaps(ax.figure) == []
    ax = cs.plot.seats({40 * letter: EXACT for letter in "ab"})
    assert (labels(ax), len(legend(ax))) == ([], 3)
    assert overlaps(ax.figure) == []


@pytest.mark.parametrize(("first_seat", "tick"), [(0, "8"), (1, "9")])
def test_the_accent_is_on_the_seat_that_the_title_names(first_seat, tick):
    ax = cs.plot.seats(cs.datasets.blog(), bars=True, first_seat=first_seat)
    assert ax.get_title() == "The second-to-last seat loses most often"
    assert picked_out(ax) == [tick]
    (accented,) = (bar for bar in ax.patches if to_hex(bar.get_facecolor()).upper() == OKABE_ITO[1])
    assert accented.get_center()[0] == pytest.approx(8)
    assert subtitle(ax) == "Chase the Ace, 10 players, 10,000,000 hands"
    assert "Jim Mackin" in footer(ax)


def test_other_seats_or_none_can_be_picked_out():
    assert picked_out(cs.plot.seats(EXACT, highlight=[0, -2])) == ["0", "3"]
    assert picked_out(cs.plot.seats(EXACT, highlight=[])) == []


def test_no_series_has_the_accents_colour():
    ax = cs.plot.seats(dict.fromkeys("abcdef", EXACT))
    assert OKABE_ITO[1] not in {line.get_color() for line in ax.lines}


@pytest.mark.parametrize(
    ("other", "expected", "ticks"),
    [
        (EXACT, "In each case, the dealer loses most often", ["4 dealer"]),
        (cs.solve(replace(GAME, king_blocks=True)), "How often each seat loses", []),
        (cs.solve(replace(GAME, strategy=cs.Threshold(0))), "How often each seat loses", []),
    ],
)
def test_a_title_is_true_of_every_series(other, expected, ticks):
    ax = cs.plot.seats({"first": EXACT, "second": other})
    assert (ax.get_title(), picked_out(ax)) == (expected, ticks)


def test_a_title_is_not_contradicted_by_the_exact_chances():
    counts = cs.Tally.from_counts([900, 100, 100, 100, 100], 1300)
    title = cs.plot.seats(counts, exact=EXACT).get_title()
    assert title == "How often each seat loses"


def test_the_title_of_several_sweeps_or_models_covers_them_all():
    games = {k: [cs.ChaseTheAce(n, strategy=cs.Threshold(k)) for n in (3, 8)] for k in (4, 7, 12)}
    rates = cs.sweep(games)
    title = "Which seat loses most often, by the size of the table"
    assert cs.plot.worst_seats(rates).get_title() == title
    title = "At every one of these tables, the dealer or the second-to-last seat loses most often"
    assert cs.plot.worst_seats(rates[rates.label < 12]).get_title() == title
    assert subtitle(cs.plot.sweep(rates)) == "Chase the Ace, 3 to 8 players, exact"
    assert "swapping a 4 or lower" in subtitle(cs.plot.sweep(rates[rates.label == 4]))
    models = {n: cs.solve(cs.ChaseTheAce(n), joint=True) for n in (2, 3)}
    least, most = sorted(cs.stats.trials_needed(each) for each in models.values())
    assert f"from {least} to {most} hands" in cs.plot.power(models).get_title()


@pytest.mark.parametrize(
    "name", ["hand", "round_table", "power", "strategy", "lengths", "tournament"]
)
def test_a_figure_names_its_game(name):
    assert subtitle(FIGURES[name]()).startswith(("Chase the Ace, ", "Old Maid, "))


def first_seat_loses(chance, limit=1):
    return 0


DECKS = [cs.Deck(10), cs.Deck(13, 8), cs.Deck.named("2 3 4 5 6 7 8 9 10 J Q K A")]
THRESHOLDS = [cs.Threshold(0), cs.Threshold(7, keep_equal=True), cs.Threshold([7, 7, 6])]
VARIANTS = [
    (
        cs.ChaseTheAce(3),
        {
            "players": [4],
            "strategy": [*THRESHOLDS, lambda turn: 0.5, cs.Watching(lambda turn: 0.5)],
            "deck": DECKS,
            "ties": ["first", "last"],
        }
        | {flag: [True] for flag in ["king_blocks", "deck_king_blocks", "deck_king_loses"]}
        | {"pairs_cancel": [True], "kings_shown": []},
    ),
    (
        cs.OldMaid(2),
        {
            "players": [3],
            "odd_card": ["ace", "joker"],
            "pairs": ["colour"],
            "deck": DECKS,
            "first_draw": [1],
            "draw_from": ["left"],
            "event": ["first_out"],
            "hands": [[["3"], ["3", "Q"]]],
        },
    ),
    (
        cs.Knockout(cs.ChaseTheAce(3)),
        {
            "hand": [cs.ChaseTheAce(3, king_blocks=True)],
            "lives": [2, [1, 2, 2]],
            "strategies": [3 * [cs.Threshold(4)], [cs.Threshold(n) for n in (4, 7, 7)]],
            "rotate": [False],
            "all_out": ["redeal"],
            "event": ["first_out"],
        },
    ),
    (
        cs.OwnGame(first_seat_loses, 2),
        {
            "play": [lambda chance: 0],
            "players": [3],
            "deck": DECKS,
            "params": [{"limit": 2}, {"limit": 3}],
            "strategy": [lambda seat, sees: 0],
            "dealer": [],  # It changes only what the last seat is called.
            "event": [],  # The title and the axis say what is counted.
            "compiled": [],
        },
    ),
]


@pytest.mark.parametrize(("game", "changes"), VARIANTS)
def test_every_rule_shows_in_a_games_description(game, changes):
    assert set(changes) == {field.name for field in fields(game)}
    games = [game, *(replace(game, **{name: each}) for name in changes for each in changes[name])]
    assert len({each.description for each in games}) == len(games)


def test_descriptions_are_in_plain_words():
    shown = cs.ChaseTheAce(king_blocks=True, kings_shown=True)
    assert shown.description == ("Chase the Ace", "10 players", "kings block", "kings are shown")
    own = cs.OwnGame(first_seat_loses, 2, params={"limit": 2})
    assert own.as_played().description == ("First seat loses", "2 players", "limit = 2")
