"""Turn the essays and the manual into a site that needs no network. ``make site`` runs this."""

import base64
import re
import shutil
import sys
from html import escape
from pathlib import Path

import mistune
import nbformat
from nbconvert import HTMLExporter
from pygments.formatters import HtmlFormatter

ROOT = Path(__file__).parents[1]
MANUAL = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), ROOT / "CHANGELOG.md"]
MANUAL.append(ROOT / "data" / "README.md")
ESSAYS = sorted(ROOT.glob("notebooks/*.ipynb"))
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
<ol class="essays">{essays}</ol>
<h2>The manual</h2>
<ul class="manual">{manual}</ul>
"""
LINKS = '<a href="index.html">Essays</a><a href="cardstats.html">Manual</a>'
as_html = mistune.create_markdown(plugins=["table"])


def page_for(path):
    """Name the page that is made from a file."""
    return f"{path.stem}.html" if path.stem != "README" else f"{folder_name(path)}.html"


def folder_name(path):
    return "cardstats" if path.parent == ROOT else path.parent.name


def relinked(body, source):
    """Point links at the site's pages. A link to a file that the site lacks becomes plain text."""

    def link(found):
        target = (source.parent / found["path"]).resolve()
        if target in MANUAL or target in ESSAYS:
            return f'<a href="{page_for(target)}{found["anchor"]}">{found["words"]}</a>'
        return found["words"]

    pattern = r'<a href="(?!http|#)(?P<path>[^"#]+)(?P<anchor>[^"]*)">(?P<words>.*?)</a>'
    return re.sub(pattern, link, body, flags=re.DOTALL).replace('src="docs/', 'src="')


def with_anchors(body):
    """Give each heading the id that links to it use."""

    def anchored(found):
        name = re.sub(r"<[^>]*>|&\w+;|[^\w -]", "", found[2]).lower().replace(" ", "-")
        return f'<h{found[1]} id="{name}">{found[2]}</h'

    return re.sub(r"<h(\d)>(.*?)</h", anchored, body)


def write(site, page, title, body):
    text = PAGE.format(title=escape(title), links=LINKS, body=body)
    (site / page).write_text(text, encoding="utf-8")


def add_essay(site, path):
    """Write an essay's page and picture, and return its entry in the index."""
    book, page, picture = nbformat.read(path, 4), page_for(path), f"{path.stem}.png"
    # An essay opens with its question, and then a paragraph about the answer.
    title, opening, *_ = book.cells[0].source.removeprefix("# ").split("\n\n")
    exporter = HTMLExporter(
        template_name="basic",
        exclude_input_prompt=True,
        exclude_output_prompt=True,
        exclude_anchor_links=True,
    )
    write(site, page, title, relinked(exporter.from_notebook_node(book)[0], path))
    (cover,) = [cell for cell in book.cells if "cover" in cell.metadata.get("tags", ())]
    (image,) = [
        out.data["image/png"] for out in cover.outputs if "image/png" in out.get("data", ())
    ]
    (site / picture).write_bytes(base64.b64decode(image))
    words = f'<a href="{page}">{escape(title)}</a>{relinked(as_html(opening), path)}'
    return f'<li><a href="{page}"><img src="{picture}" alt=""></a><div>{words}</div></li>'


def add_manual_page(site, path):
    """Write a page of the manual, and return its entry in the index."""
    text = path.read_text("utf-8")
    title = text.splitlines()[0].removeprefix("# ")
    write(site, page_for(path), title, with_anchors(relinked(as_html(text), path)))
    return f'<li><a href="{page_for(path)}">{escape(title)}</a></li>'


def build(site):
    """Write every page, an index and a style sheet."""
    shutil.copytree(ROOT / "docs" / "gallery", site / "gallery", dirs_exist_ok=True)
    essays = "".join(add_essay(site, path) for path in ESSAYS)
    manual = "".join(add_manual_page(site, path) for path in MANUAL)
    write(site, "index.html", "cardstats", INDEX.format(essays=essays, manual=manual))
    colours = HtmlFormatter().get_style_defs(".highlight")
    (site / "style.css").write_text(colours + "\n" + (ROOT / "notebooks" / "site.css").read_text())


if __name__ == "__main__":
    build(Path(sys.argv[1]))
