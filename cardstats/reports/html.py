"""A report as HTML, which needs no other file and no network."""

import base64
import io
import re
from collections.abc import Callable, Sequence
from html import escape

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cardstats import __version__
from cardstats.plot import canvas, theme
from cardstats.plot._preset import preset
from cardstats.plot._save import SAVING, UNDATED
from cardstats.reports.blocks import Block, Chart, Grid, Heading, Paragraph, Report, Tests
from cardstats.results.escaping import printable

FIGURE_INCHES = (3.9, 3.2)  # At this size its text can be read on a phone.
# Every rule is within one class, so that a report in a notebook restyles nothing else.
STYLE = """
.cardstats { max-width: 44rem; margin: auto; padding: 1rem; color: #222; background: #fff;
  font: 1rem/1.5 system-ui, sans-serif; overflow-wrap: break-word; }
.cardstats :is(h1, h2) { line-height: 1.2; break-after: avoid; }
.cardstats h2 { margin-top: 2.2rem; font-size: 1.25rem; }
.cardstats p { text-align: left; }
.cardstats a { color: #0b5cad; overflow-wrap: anywhere; }
.cardstats img { display: block; width: 100%; max-width: 36rem; margin: 1rem auto; }
.cardstats .table { overflow-x: auto; }
.cardstats table { width: 100%; border-collapse: collapse; table-layout: auto; color: inherit;
  font-size: 0.85rem; font-variant-numeric: tabular-nums; }
.cardstats :is(th, td) { padding: 0.2em 0.4em; text-align: left; vertical-align: top; }
.cardstats td:first-child { min-width: 4em; overflow-wrap: anywhere; }
.cardstats tr { break-inside: avoid; }
.cardstats .tests tbody th { break-after: avoid; }
.cardstats thead th { vertical-align: bottom; border-bottom: 1px solid #777; }
.cardstats table :is(thead, tbody) tr { background: #fff; }
.cardstats .numbers tbody tr:nth-child(even), .cardstats .tests tbody th { background: #f1f1f1; }
.cardstats .numbers :is(th, td) + :is(th, td) { text-align: right; }
.cardstats footer { margin-top: 2rem; color: #555; font-size: 0.85rem; }
@media print, (min-width: 44rem) {
  .cardstats :is(.numbers td + td, .tests td + td:not(:last-child)) { white-space: nowrap; }
}
@media (max-width: 26rem) {
  .cardstats table { font-size: 0.7rem; }
  .cardstats :is(th, td) { padding: 0.2em; }
  .cardstats h1 { font-size: 1.6rem; }
}
"""
PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:,">
</head>
<body style="margin: 0; background: #fff">
{body}
</body>
</html>
"""


def as_page(report: Report) -> str:
    """Lay out a report, whose first heading is its title."""
    title = next(block.text for block in report if isinstance(block, Heading))
    return PAGE.format(title=_safe(title), body=as_article(report))


def as_article(report: Report) -> str:
    """Lay out a report to stand within a page, such as a notebook."""
    footer = f"<footer>Made with cardstats {__version__}.</footer>"
    body = "\n".join([f"<style>{STYLE}</style>", *map(_block, report), footer])
    return f'<article class="cardstats tex2jax_ignore mathjax_ignore">{body}</article>'


def _block(block: Block) -> str:
    match block:
        case Heading(text, level):
            return f"<h{level}>{_safe(text)}</h{level}>"
        case Paragraph(text, lead, link):
            bold = f"<b>{_safe(lead)}:</b> " if lead else ""
            anchor = f' <a href="{_safe(link)}">{_safe(link)}</a>' if link else ""
            return f"<p>{bold}{_unbroken(text)}{anchor}</p>"
        case Tests(groups):
            rows = []
            for name, group in groups.items():
                rows.append(f'<tr><th colspan="{len(Tests.HEADINGS)}">{_safe(name)}</th></tr>')
                rows += [_row(row) for row in group]
            return _table("tests", Tests.HEADINGS, rows)
        case Grid(columns):
            rows = [_row(row) for row in zip(*columns.values(), strict=True)]
            return _table("numbers", list(columns), rows)
        case Chart(draw):
            return _image(draw)


def _table(kind: str, headings: Sequence[str], rows: list[str]) -> str:
    """Make a table that scrolls sideways if it must."""
    cells = (f"<th>{'<br>'.join(map(_safe, each.splitlines()))}</th>" for each in headings)
    parts = f"<thead><tr>{''.join(cells)}</tr></thead><tbody>{''.join(rows)}</tbody>"
    return f'<div class="table"><table class="{kind}">{parts}</table></div>'


def _row(cells: Sequence[str]) -> str:
    return f"<tr>{''.join(f'<td>{_unbroken(cell)}</td>' for cell in cells)}</tr>"


def _image(draw: Callable[..., Axes]) -> str:
    """Draw a figure into the page, with its title as the text for those who cannot see it."""
    drawn = io.BytesIO()
    with preset("page"), theme.settings(SAVING), canvas.missing_letters():
        figure = Figure(FIGURE_INCHES, layout="constrained")
        ax = draw(ax=figure.add_subplot())
        figure.savefig(drawn, format="svg", metadata=UNDATED["svg"])
    source = f"data:image/svg+xml;base64,{base64.b64encode(drawn.getvalue()).decode()}"
    title = ax.get_title().replace(r"\$", "$")
    return f'<img alt="{_safe(title)}" src="{source}">'


def _unbroken(text: str) -> str:
    """Escape some text, and keep a number such as 8e-47 on one line."""
    return re.sub(r"\de-\d+", r'<span style="white-space: nowrap">\g<0></span>', _safe(text))


def _safe(text: str) -> str:
    return escape(printable(text))
