"""The words round a figure: its title, subtitle, key, lines' labels, note and source.

They all lie outside the axes, so none can cover the data. They are placed whenever the figure is
laid out or drawn, since only then is the size of the axes known.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.transforms import Bbox, IdentityTransform, ScaledTranslation
from scipy.optimize import isotonic_regression

from cardstats import checks
from cardstats.plot import canvas, theme
from cardstats.plot._preset import CAPTIONED
from cardstats.plot.canvas import Entry
from cardstats.plot.subtitles import SOURCE

# Lines' labels may take these parts of a panel's width and height. Past that they become a key.
LABELS_ACROSS, LABELS_DOWN = 0.22, 0.45


def caption(
    ax: Axes,
    *,
    title: str | None = None,
    subtitle: str | None = None,
    note: str | None = None,
    source: str | None = None,
) -> Axes:
    """Change the words above and beneath a figure, or give them to a figure of your own.

    Parameters
    ----------
    ax : Axes
    title, subtitle, note, source : str, optional
        Each is drawn as typed. ``""`` leaves one out, and one that is not given stays as it is. The
        note, which says such things as what whiskers mean, shares a line with the source.

    Returns
    -------
    Axes

    Examples
    --------
    >>> import cardstats as cs
    >>> ax = cs.plot.seats(cs.datasets.blog())
    >>> cs.plot.caption(ax, title="The curse of the dealer", source="").get_title()
    'The curse of the dealer'
    """
    checks.instance("ax", ax, Axes)
    given = {"title": title, "subtitle": subtitle, "note": note, "source": source}
    words = {part: text for part, text in given.items() if text is not None}
    for part, text in words.items():
        checks.instance(part, text, str)
    captions_of(ax).write(words)
    canvas.lay_out(ax)
    return ax


def finish(
    ax: Axes,
    title: str,
    subtitle: str,
    note: str = "",
    source: str = SOURCE,
    *,
    ends: Sequence[Entry] = (),
    keys: Sequence[Entry] = (),
) -> Axes:
    """Caption a figure, label the lines in `ends` where they end, and explain `keys` above it."""
    captions = captions_of(ax)
    # Labels at the side would take a fifth of a journal's narrow column, and a key takes a line.
    if not (CAPTIONED.get() and captions.label(ends)):
        keys = [*keys, *ends]
    if keys:
        captions.key = _key(ax, keys)
    for label, side in (ax.xaxis.label, 0), (ax.yaxis.label, 1):
        _wrap_to_panel(ax, label, side)
    if not CAPTIONED.get():
        return caption(ax)
    return caption(ax, title=title, subtitle=subtitle, note=note, source=source)


def captions_of(ax: Axes) -> "Captions":
    """Return the captions of some axes, which are added if there are none yet."""
    for artist in ax.artists:
        if isinstance(artist, Captions):
            return artist
    captions = Captions(ax)
    ax.add_artist(captions)
    return captions


class Captions(Artist):
    """Places and draws the words round some axes. Their title and legend stay their own."""

    zorder = 2.9  # After the axes' labels have been placed, and before the title is drawn.

    def __init__(self, ax: Axes) -> None:
        super().__init__()
        self.set_clip_on(False)
        self.ax, self.size = ax, min(canvas.tick_size(ax), canvas.largest_type(ax))
        self.words = dict.fromkeys(["subtitle", "note", "source"], "")
        self.title = self._titled(ax.get_title(mpl.rcParams["axes.titlelocation"]))
        self.subtitle = self._text(self.size, theme.muted(ax), va="bottom")
        self.footer = self._text(max(6, 0.8 * self.size), theme.muted(ax), va="top")
        place = ax.get_subplotspec()
        is_only_panel = place is not None and place.get_geometry()[:2] == (1, 1)
        self.fill_the_page = is_only_panel and ax.figure.get_constrained_layout()
        self.fill_the_panel = self.fill_the_page
        self.key: Legend | None = None
        self.ends: list[tuple[Line2D, Text, Line2D]] = []  # A line, its label, and a leader.
        for text in self.subtitle, self.footer:
            _wrap_to_panel(ax, text)

    def _text(self, size: float, colour: Any, **style: Any) -> Text:
        text = Text(color=colour, size=size, usetex=False, parse_math=False, **style)
        text.set(figure=self.ax.figure, transform=IdentityTransform())
        return text

    def _titled(self, words: str) -> Text:
        title = self.ax.set_title(words, y=1, parse_math=True, usetex=False)
        if theme.is_default("axes.titleweight"):
            title.set_fontweight("bold")
        _wrap_to_panel(self.ax, title)
        return title

    def write(self, words: dict[str, str]) -> None:
        """Replace some of the title, subtitle, note and source."""
        self.words |= {part: canvas.as_typed(text) for part, text in words.items()}
        if "title" in words:
            self.title = self._titled(self.words["title"].replace("$", r"\$"))
        self.subtitle.set_text(self.words["subtitle"])
        self.footer.set_text(f"{self.words['note']} {self.words['source']}".strip())

    def label(self, ends: Sequence[Entry]) -> bool:
        """Label some lines at the right, and say whether there was room to."""
        ax, (across, down) = self.ax, canvas.panel_size(self.ax)
        font, room = FontProperties(size=self.size), LABELS_ACROSS * across
        names = [canvas.wrapped(canvas.as_typed(name), font, room) for _, name in ends]
        lines = sum(name.count("\n") + 1 for name in names)
        too_wide = any(canvas.text_width(ax, name) > 1.2 * room for name in names)
        if too_wide or 1.2 * self.size * lines > LABELS_DOWN * down:
            return False
        for (line, _), name in zip(ends, names, strict=True):
            colour = theme.as_text(ax, line.get_color())
            text = self._text(self.size, colour, text=name, va="center")
            leader = Line2D([], [], color=theme.faded(ax, 0.3), linewidth=canvas.line_width() / 2)
            leader.set(figure=ax.figure, transform=IdentityTransform())
            self.ends.append((line, text, leader))
        return True

    def get_children(self) -> list[Artist]:
        """List what is drawn here."""
        return [self.subtitle, self.footer, *(part for _, *parts in self.ends for part in parts)]

    def draw(self, renderer: Any) -> None:
        """Place the words and draw them."""
        self.get_tightbbox(renderer)
        for child in self.get_children():
            child.draw(renderer)

    def get_tightbbox(self, renderer: Any = None) -> Bbox:
        """Place the words, and return the box that a layout must leave for them and the axes."""
        ax, dpi = self.ax, self.ax.figure.dpi
        box, gap = ax.bbox, self.size * dpi / 72
        left, bottom = box.x0, box.y0
        if ax.axison:  # Even an empty label is put beyond the ticks.
            left = min(left, ax.yaxis.label.get_window_extent(renderer).x0)
            bottom = min(bottom, ax.xaxis.label.get_window_extent(renderer).y0)
        right = self._place_labels(renderer, gap)
        across = (right - left) * 72 / dpi
        self.fill_the_panel = self.fill_the_page or across > 0.9 * canvas.panel_size(ax)[0]

        top = box.y1 + 0.7 * gap
        if self.key and self.key is ax.get_legend():
            self.key.set_bbox_to_anchor((left, top), IdentityTransform())
            top += self.key.get_window_extent(renderer).height + 0.5 * gap
        if self.subtitle.get_text():
            self.subtitle.set_position((left, top + 0.2 * gap))
            top = self.subtitle.get_window_extent(renderer).y1 + 0.35 * gap
        if self.title.get_text():  # `set_title` undoes all this, so it is done each time.
            shift = (left - box.x0) / dpi, (top - box.y1) / dpi
            place = ax.transAxes + ScaledTranslation(*shift, ax.figure.dpi_scale_trans)
            size = min(1.15 * canvas.largest_type(ax), float(self.title.get_fontsize()))
            self.title.set(position=(0, 1), transform=place, ha="left", va="bottom", size=size)
            top = self.title.get_window_extent(renderer).y1
        if self.footer.get_text():
            self.footer.set_position((left, bottom - 0.6 * gap))
            bottom = self.footer.get_window_extent(renderer).y0
        return Bbox.from_extents(left, bottom, right, top)

    def _place_labels(self, renderer: Any, gap: float) -> float:
        """Put each label as near its line's end as the others allow, and return the far edge."""
        box = self.ax.bbox
        if not self.ends:
            return box.x1
        lines = (line for line, _, _ in self.ends)
        points = np.array([line.get_transform().transform(line.get_xydata())[-1] for line in lines])
        order = np.argsort(points[:, 1], kind="stable")
        sizes = np.array([self.ends[n][1].get_window_extent(renderer).size for n in order])
        heights = sizes[:, 1] + 0.15 * gap
        # With the room for the labels beneath it taken off, each need only be above the last.
        beneath = heights.cumsum() - heights / 2
        wanted = isotonic_regression(points[order, 1] - beneath).x
        middles = beneath + wanted.clip(box.y0 - gap / 2, box.y1 + gap / 2 - heights.sum())
        for number, middle in zip(order, middles, strict=True):
            (_, text, leader), (x, y) = self.ends[number], points[number]
            text.set_position((box.x1 + 0.8 * gap, middle))
            leader.set_data([min(x, box.x1), box.x1, box.x1 + 0.6 * gap], [y, y, middle])
            leader.set_visible(box.y0 <= y <= box.y1)
        return box.x1 + 0.8 * gap + sizes[:, 0].max()


def _wrap_to_panel(ax: Axes, text: Text, side: int | None = None) -> None:
    # matplotlib wraps text to the figure, and has no public way to wrap it to a panel.
    text._get_wrapped_text = partial(_wrapped, ax, text, side)  # type: ignore[attr-defined]


def _wrapped(ax: Axes, text: Text, side: int | None) -> str:
    """Wrap a text to the width (side 0) or height (1) of the axes, or else to their panel."""
    panel = canvas.panel_size(ax)[side or 0]
    if side is None:
        # One of two widths, so that the lines that are drawn are those that were laid out.
        room = (0.94 if captions_of(ax).fill_the_panel else 0.7) * panel
    else:  # Wrapping leaves the axes less room, so by them alone it could squeeze them to nothing.
        room = max((canvas.width, canvas.height)[side](ax), (0.7, 0.45)[side] * panel)
    return canvas.wrapped(text.get_text(), text.get_fontproperties().copy(), int(room))


def _key(ax: Axes, entries: Sequence[Entry]) -> Legend:
    """Make a legend in as few rows as fit across the panel."""
    themed = FontProperties(size=mpl.rcParams["legend.fontsize"]).get_size_in_points()
    size = canvas.tick_size(ax) if theme.is_default("legend.fontsize") else themed
    size, room = min(size, canvas.largest_type(ax)), 0.85 * canvas.panel_size(ax)[0]
    font = FontProperties(size=size)
    labels = [canvas.wrapped(canvas.as_typed(name), font, room - 3 * size) for _, name in entries]
    style: Any = {"frameon": False, "loc": "lower left", "borderpad": 0, "borderaxespad": 0}
    style |= {"handlelength": 1.4, "handletextpad": 0.5, "columnspacing": 1.2, "fontsize": size}
    for columns in range(min(6, len(labels)), 0, -1):
        legend = ax.legend([mark for mark, _ in entries], labels, ncols=columns, **style)
        for text in legend.get_texts():
            text.set_parse_math(False)
        if legend.get_window_extent().width * 72 / ax.figure.dpi <= room:
            break
    legend.set_in_layout(False)
    return legend
