"""Figures follow the user's theme, colours and layout."""

from functools import partial
from io import BytesIO

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pytest
import seaborn as sns
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.text import Text

import cardstats as cs
from cardstats.plot._preset import PRESETS
from tests.plot.examples import FIGURES, TALLY, words
from tests.plot.overlaps import overlaps

CROWDED = {
    "51 seats": partial(cs.plot.seats, cs.simulate(cs.ChaseTheAce(51), 1e5, rng=1)),
    "51 names": partial(
        cs.plot.seats, cs.Tally.from_counts(range(51), labels=[f"Chair {n}" for n in range(51)])
    ),
}
every_figure = pytest.mark.parametrize("name", FIGURES)


@pytest.fixture(autouse=True)
def with_the_settings_put_back():
    with mpl.rc_context():
        yield


def shows(ax, colour):
    """Say whether a colour is among the saved figure's pixels."""
    picture = BytesIO()
    ax.figure.savefig(picture, format="rgba", dpi=70)
    pixels = np.frombuffer(picture.getvalue(), np.uint8).reshape(-1, 4)[:, :3] / 255
    return (np.abs(pixels - to_rgb(colour)).max(axis=1) < 0.15).any()


@every_figure
def test_a_figure_keeps_to_its_panel(name):
    figure, settings = Figure((9, 3.5)), dict(mpl.rcParams)
    ours, other = figure.subplots(1, 2)
    assert FIGURES[name](ax=ours) is ours
    figure.draw_without_rendering()
    assert not other.has_data()
    for part in filter(None, [ours.title, ours.get_legend()]):
        box = part.get_window_extent()
        assert figure.bbox.count_contains(box.corners()) == 4
        assert not box.overlaps(other.get_tightbbox())
    assert (figure.get_figwidth(), dict(mpl.rcParams)) == (9, settings)


def test_panels_that_the_user_placed_stay_put():
    figure = Figure((8, 3))
    ours, _ = figure.subplots(1, 2, gridspec_kw={"wspace": 0.5})
    place = ours.get_position().bounds
    assert cs.plot.seats(TALLY, ax=ours).get_position().bounds == place


@pytest.mark.parametrize(
    ("name", "preset"),
    [(name, "column") for name in FIGURES] + [(name, size) for name in CROWDED for size in PRESETS],
)
def test_nothing_is_clipped_and_no_labels_overlap(name, preset):
    with cs.plot.preset(preset):
        ax = (FIGURES | CROWDED)[name]()
    assert overlaps(ax.figure) == []


@every_figure
def test_a_dark_theme_with_its_own_palette_font_and_tex_is_followed(name):
    plt.style.use("dark_background")
    sns.set_palette(["lime", "magenta", "yellow", "red"])
    mpl.rcParams.update({"font.family": "serif", "text.usetex": True})
    ax = FIGURES[name]()
    written = [text for text in ax.figure.findobj(Text) if text.get_text()]
    assert not any(text.get_usetex() for text in written)
    assert {text.get_fontfamily()[0] for text in written} == {"serif"}
    assert all(to_rgb(line.get_color()) != (0, 0, 0) for line in ax.lines)
    mpl.rcParams["text.usetex"] = False
    assert shows(ax, "lime")
    assert not shows(ax, "#0072B2")


@every_figure
def test_a_colour_can_be_given(name):
    ax = FIGURES[name](color="lime")
    assert shows(ax, "lime")
    assert not shows(ax, "#0072B2")


def test_a_palette_can_go_by_label():
    ax = FIGURES["several"](palette={"solved": "red", "simulated": "lime"})
    assert [marks.lines[0].get_color() for marks in ax.containers] == ["lime", "red"]
    with pytest.raises(ValueError, match="no colour for 'solved'"):
        FIGURES["several"](palette={"simulated": "lime"})


@pytest.mark.parametrize(
    ("options", "ticks"),
    [
        ({"first_seat": 1}, ["1", "2", "3", "4", "5 dealer"]),
        ({"labels": list("ABCDE")}, ["A", "B", "C", "D", "E dealer"]),
        ({"labels": list("ABCDE"), "dealer": 1}, ["A", "B dealer", "C", "D", "E"]),
    ],
)
def test_the_dealer_is_marked_under_any_labels(options, ticks):
    ax = cs.plot.seats(TALLY, **options)
    assert words(ax.get_xticklabels()) == ticks


def test_a_preset_keeps_its_size_whatever_the_saving_settings():
    mpl.rcParams.update({"savefig.bbox": "tight", "savefig.pad_inches": 1, "text.usetex": True})
    with cs.plot.preset("column"):
        ax = cs.plot.seats(TALLY)
    assert plt.imread(cs.plot.save(ax, "seats.png", dpi=100)).shape[:2] == (280, 340)


def test_a_preset_undoes_only_its_own_settings():
    """Jupyter turns `interactive` on as the first figure opens, and needs it to show the rest."""
    with cs.plot.preset("slides"):
        mpl.rcParams["interactive"] = True
    assert mpl.rcParams["interactive"]
    assert mpl.rcParams["font.size"] == mpl.rcParamsDefault["font.size"]


def test_four_panels_of_an_ordinary_figure_keep_room_for_their_data():
    figure, panels = plt.subplots(2, 2)
    for name, ax in zip(["bars", "round_table", "seats", "several"], panels.flat, strict=True):
        FIGURES[name](ax=ax)
    figure.draw_without_rendering()
    for ax in panels.flat:
        assert ax.bbox.height > figure.bbox.height / 6
    assert overlaps(figure) == []
