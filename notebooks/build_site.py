"""Turn the executed notebooks into a static site that needs no network. ``make site`` runs this."""

import sys
from html import escape
from pathlib import Path

import nbformat
from nbconvert import HTMLExporter
from nbconvert.filters import markdown2html
from pygments.formatters import HtmlFormatter

HERE = Path(__file__).parent
PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="style.css">
</head>
<body>
<nav>{links}</nav>
<main>{body}</main>
<nav>{links}</nav>
</body>
</html>
"""
INDEX = """<h1>Does my seat matter?</h1>
<p>Essays on Chase the Ace and Old Maid, made with cardstats. They grew from Jim Mackin's 2015 post
<a href="http://www.jsmackin.co.uk/games/chase-the-ace-the-curse-of-the-dealer/">on the curse of
the dealer</a>.</p>
<ol>{entries}</ol>
"""


def build(site):
    """Write a page for each notebook, an index and a style sheet."""
    paths = sorted(HERE.glob("*.ipynb"))
    notebooks = {f"{path.stem}.html": nbformat.read(path, 4) for path in paths}
    # A notebook opens with its title, and then a paragraph that gives its answer.
    openings = {page: book.cells[0].source.split("\n\n") for page, book in notebooks.items()}
    titles = {page: escape(opening[0].removeprefix("# ")) for page, opening in openings.items()}
    exporter = HTMLExporter(
        template_name="basic",
        exclude_input_prompt=True,
        exclude_output_prompt=True,
        exclude_anchor_links=True,
    )
    site.mkdir(parents=True, exist_ok=True)
    for page, following in zip(notebooks, [*list(notebooks)[1:], None], strict=True):
        links = '<a href="index.html">All essays</a>'
        if following:
            links += f'<a href="{following}">Next: {titles[following]}</a>'
        body, _ = exporter.from_notebook_node(notebooks[page])
        text = PAGE.format(title=titles[page], links=links, body=body)
        (site / page).write_text(text, encoding="utf-8")
    entries = "".join(
        f'<li><a href="{page}">{titles[page]}</a>{markdown2html(opening[1])}</li>'
        for page, opening in openings.items()
    )
    index = PAGE.format(title="cardstats", links="", body=INDEX.format(entries=entries))
    (site / "index.html").write_text(index, encoding="utf-8")
    colours = HtmlFormatter().get_style_defs(".highlight")
    (site / "style.css").write_text(colours + "\n" + (HERE / "site.css").read_text())


if __name__ == "__main__":
    build(Path(sys.argv[1]))
