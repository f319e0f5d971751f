"""Sphinx's settings for ``make site``. Its sources are the repository's own files, where they lie.

The pages stay plain Markdown and the essays plain notebooks, so the hooks here add what only a site
needs: the menu, the reference, the wheel, and the page of ``cardstats explore`` at the front.
"""

import re
import sys
from pathlib import Path
from string import Template

import cardstats

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
sys.path.insert(0, str(HERE))

project = "cardstats"
release = cardstats.__version__
root_doc = "docs/index"
include_patterns = [
    "README.md",
    "CHANGELOG.md",
    "data/README.md",
    "docs/*.md",
    "docs/reference/*.rst",
    "notebooks/*.ipynb",
]
exclude_patterns = [".*", "build", "site"]  # So that the virtual environment is not searched.
extensions = [
    "myst_nb",
    "numpydoc",
    "sphinx.ext.autodoc",
    "sphinx.ext.autosummary",
    "sphinx.ext.mathjax",
    "sphinx-mathjax-offline",
    "essays",
    "reference",
]

myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
nb_execution_mode = "off"  # The tests hold the committed outputs to the code.

smartquotes_action = "qe"  # Curl the quotes, but leave the dashes of an --option.
default_role = "py:obj"
autodoc_typehints = "none"  # The docstrings give the types, in words.
autosummary_generate = False
numpydoc_show_class_members = False
toc_object_entries_show_parents = "hide"

templates_path = ["templates"]
html_theme = "furo"
html_title = "cardstats"
html_static_path = ["static"]
html_css_files = ["site.css"]
html_copy_source = False
html_show_copyright = False


def add_menu(app, name, source):
    """Make each list of pages in the index a section of the menu. A page in none is a warning."""
    if name != root_doc:
        return
    menu = ""
    for section in source[0].split("\n## ")[1:]:
        caption = section.splitlines()[0]
        entries = re.findall(r"^- \[(.+?)\]\((.+?)\)", section, re.MULTILINE)
        pages = "\n".join(f"{title} <{path}>" for title, path in entries)
        menu += f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n{pages}\n```\n"
    source[0] = source[0].replace("\n## ", f"{menu}\n## ", 1)


def add_wheel(app, name, source):
    """Offer the wheel that ``make`` built: first in the README, and as any page's "Install"."""
    (wheel,) = (ROOT / "build" / "wheel").glob("*.whl")
    section = Template((HERE / "install.md").read_text("utf-8")).substitute(wheel=wheel.name)
    if name == "README":
        source[0] = source[0].replace("\n## ", f"\n{section}\n## ", 1)
    elif from_a_clone := re.search(r"(?s)\n## Install\n.*?(?=\n## )", source[0]):
        source[0] = source[0].replace(from_a_clone[0], f"\n{section}")


def add_front_page(app, error):
    """Put the page that ``make`` had ``cardstats explore`` write at the front, with links."""
    if error:
        return
    page = (ROOT / "build" / "explore.html").read_text("utf-8")
    links = (HERE / "front_links.html").read_text("utf-8")
    Path(app.outdir, "index.html").write_text(page.replace("<body>", f"<body>\n{links}"), "utf-8")


def setup(app):
    app.connect("source-read", add_menu)
    app.connect("source-read", add_wheel)
    app.connect("build-finished", add_front_page)
