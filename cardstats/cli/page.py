"""A report as one HTML page, which needs no other file and no network."""

import base64
import io
import re
from collections.abc import Callable, Iterable
from html import escape
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from cardstats.io._write_table import table_text
from cardstats.io.files import write_atomically
from cardstats.plot import theme
from cardstats.plot._preset import preset
from cardstats.plot._save import SAVING, UNDATED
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
body {{ max-width: 42rem; margin: 1.5rem auto; padding: 0 1rem; color: #222; background: #fff;
  font: 1rem/1.5 system-ui, sans-serif; overflow-wrap: break-word; }}
h1, h2 {{ line-height: 1.2; }}
h2 {{ margin-top: 2rem; font-size: 1.2rem; }}
img {{ display: block; width: 100%; max-width: 36rem; margin: 1rem auto; }}
.table {{ overflow-x: auto; }}
table {{ border-collapse: collapse; font-size: 0.85rem; font-variant-numeric: tabular-nums; }}
th, td {{ padding: 0.2em 0.4em; text-align: left; }}
td {{ white-space: nowrap; }}
th {{ vertical-align: bottom; border-bottom: 1px solid #777; }}
tbody tr:nth-child(even) {{ background: #f3f3f3; }}
@media (max-width: 26rem) {{ table {{ font-size: 0.74rem; }} h1 {{ font-size: 1.6rem; }} }}
footer {{ margin-top: 2rem; color: #555; font-size: 0.85rem; }}
</style>
</head>
<body>
<h1>{title}</h1>
{body}
<footer>Made with cardstats.</footer>
</body>
</html>
"""


def heading(words: str) -> str:
    """Make a section's heading."""
    return f"<h2>{_safe(words)}</h2>"


def paragraph(words: object, lead: str = "") -> str:
    """Make a paragraph, perhaps with a few words in bold before it."""
    text = re.sub(r"\de-\d+", r'<span style="white-space: nowrap">\g<0></span>', _safe(words))
    return f"<p>{f'<b>{_safe(lead)}:</b> ' * bool(lead)}{text}</p>"


def table(frame: Any, **options: Any) -> str:
    """Make a table that scrolls sideways if it must."""
    return f'<div class="table">{table_text(frame, "html", **options)}</div>'


def figure(draw: Callable[..., Any]) -> str:
    """Draw a figure into the page, with its title as the text for those who cannot see it."""
    drawn = io.BytesIO()
    with preset("page"), theme.settings(SAVING | {"svg.fonttype": "path"}):
        ax = draw(ax=Figure(FIGURE_INCHES, layout="constrained").add_subplot())
        ax.figure.savefig(drawn, format="svg", metadata=UNDATED["svg"])
    source = f"data:image/svg+xml;base64,{base64.b64encode(drawn.getvalue()).decode()}"
    title = ax.get_title().replace(r"\$", "$")
    return f'<img alt="{_safe(title)}" src="{source}">'


def write(path: Path, title: str, parts: Iterable[str]) -> None:
    """Write the page."""
    write_atomically(path, PAGE.format(title=_safe(title), body="\n".join(parts)).encode())


def _safe(words: object) -> str:
    return escape(printable(words))
