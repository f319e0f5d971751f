"""A report as one HTML page, which needs no other file and no network."""

import base64
import io
import re
from collections.abc import Callable, Iterable, Sequence
from html import escape

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cardstats import __version__
from cardstats.plot import theme
from cardstats.plot._preset import preset
from cardstats.plot._save import SAVING, UNDATED
from cardstats.reports.blocks import (
    Answers,
    Appendix,
    Block,
    Chart,
    Columns,
    Grid,
    Heading,
    Paragraph,
    Report,
    SideBySide,
    Title,
)
from cardstats.results.wording import printable

FIGURE_INCHES = (3.9, 3.2)  # At this size its text can be read on a phone.
PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>
body {{ max-width: 52rem; margin: 1.5rem auto; padding: 0 1rem; color: #222; background: #fff;
  font: 1rem/1.5 system-ui, sans-serif; overflow-wrap: break-word; }}
h1, h2 {{ line-height: 1.2; }}
p {{ max-width: 42rem; }}
h2 {{ margin-top: 2rem; font-size: 1.2rem; }}
img {{ display: block; width: 100%; max-width: 36rem; margin: 1rem auto; }}
.table {{ overflow-x: auto; }}
table {{ border-collapse: collapse; font-size: 0.85rem; font-variant-numeric: tabular-nums; }}
th, td {{ padding: 0.2em 0.4em; text-align: left; }}
td {{ white-space: nowrap; }}
.numbers :is(th, td) + :is(th, td) {{ text-align: right; }}
.answers td {{ white-space: normal; vertical-align: top; }}
th[colspan] {{ text-align: center !important; }}
th {{ vertical-align: bottom; border-bottom: 1px solid #777; }}
tbody tr:nth-child(even) {{ background: #f3f3f3; }}
@media (max-width: 26rem) {{ table {{ font-size: 0.74rem; }} h1 {{ font-size: 1.6rem; }} }}
footer {{ margin-top: 2rem; color: #555; font-size: 0.85rem; }}
</style>
</head>
<body>
{body}
<footer>Made with cardstats {version}.</footer>
</body>
</html>
"""


def as_page(report: Report) -> str:
    """Lay out a report that has a `Title`."""
    title = next(block.text for block in report if isinstance(block, Title))
    return PAGE.format(title=_safe(title), version=__version__, body="\n".join(map(_block, report)))


def _block(block: Block) -> str:
    match block:
        case Title(text):
            return f"<h1>{_safe(text)}</h1>"
        case Heading(text):
            return f"<h2>{_safe(text)}</h2>"
        case Paragraph(text, lead):
            bold = f"<b>{_safe(lead)}:</b> " if lead else ""
            return f"<p>{bold}{_unbroken(text)}</p>"
        case Answers(rows):
            return _table("answers", "", rows)
        case Grid(columns):
            return _numbers([columns])
        case SideBySide(tables):
            spans = (f'<th colspan="{len(t)}">{_safe(name)}</th>' for name, t in tables.items())
            return _numbers(list(tables.values()), f"<tr>{''.join(spans)}</tr>")
        case Chart(draw):
            return _image(draw)
        case Appendix(blocks):
            return "\n".join(map(_block, blocks))


def _numbers(tables: list[Columns], above: str = "") -> str:
    headings = _row("th", [heading for table in tables for heading in table])
    columns = [column for table in tables for column in table.values()]
    return _table("numbers", above + headings, zip(*columns, strict=True))


def _table(kind: str, head: str, rows: Iterable[Sequence[str]]) -> str:
    """Make a table that scrolls sideways if it must."""
    body = "\n".join(_row("td", row) for row in rows)
    table = f'<table class="{kind}"><thead>{head}</thead><tbody>{body}</tbody></table>'
    return f'<div class="table">{table}</div>'


def _row(tag: str, cells: Sequence[str]) -> str:
    return f"<tr>{''.join(f'<{tag}>{_unbroken(cell)}</{tag}>' for cell in cells)}</tr>"


def _image(draw: Callable[..., Axes]) -> str:
    """Draw a figure into the page, with its title as the text for those who cannot see it."""
    drawn = io.BytesIO()
    with preset("page"), theme.settings(SAVING | {"svg.fonttype": "path"}):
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
