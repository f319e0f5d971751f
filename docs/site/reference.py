"""A Sphinx extension that writes the reference from the public names and the commands.

A name's package decides its page, so a new name needs no entry here.
"""

import dataclasses
import inspect
import re
import shutil
import textwrap
from collections import defaultdict
from pathlib import Path
from types import UnionType

import click
from sphinx import addnodes

import cardstats as cs
from cardstats.cli.main import cardstats

TITLES = {
    "games": "Games and strategies",
    "experiments": "Playing and solving",
    "best_play": "Best play",
    "results": "Results",
    "io": "Files",
    "datasets": "Data sets",
    "stats": "Statistics",
    "plot": "Figures",
}
PAGE_FOR = {"cards": "games", "reports": "experiments"}


def public_names():
    """Yield each public function and class, with the full name by which a user reaches it."""
    for module in cs, cs.datasets, cs.stats, cs.plot:
        for name in module.__all__:
            if callable(thing := getattr(module, name)):
                yield f"{module.__name__}.{name}", thing


def returned_classes(things):
    """Find the classes that these functions return, but that a user never has to name."""
    annotations = [inspect.signature(thing).return_annotation for thing in things]
    unions = [each.__args__ for each in annotations if isinstance(each, UnionType)]
    returned = set(annotations).union(*unions) - set(things)
    return [
        kind
        for kind in returned
        if inspect.isclass(kind) and kind.__module__.startswith("cardstats")
    ]


def package_of(thing):
    package = thing.__module__.split(".")[1]
    return PAGE_FOR.get(package, package)


def heading(title, underline):
    return f"{title}\n{underline * len(title)}\n\n"


def entry(name, thing):
    if not inspect.isclass(thing):
        return f".. autofunction:: {name}\n\n"
    members = ", ".join(members_for_users(thing))
    return f".. autoclass:: {name}\n" + (f"   :members: {members}\n\n" if members else "\n")


def members_for_users(kind):
    """Yield the methods that have an example, and what a result offers.

    A game's other members are its contract with the engines.
    """
    for name, member in vars(kind).items():
        has_example = inspect.isroutine(member) and ">>>" in (member.__doc__ or "")
        of_a_result = isinstance(member, property) and package_of(kind) != "games"
        if (has_example or of_a_result) and not name.startswith("_"):
            yield name
    if hasattr(kind, "to_frame"):
        yield "to_frame"


def page(title, named, returned):
    text = heading(title, "=") + ".. currentmodule:: cardstats\n\n"
    text += ".. autosummary::\n   :nosignatures:\n\n"
    text += "".join(f"   {name.removeprefix('cardstats.')}\n" for name in named) + "\n"
    text += "".join(entry(name, thing) for name, thing in named.items())
    if returned:
        text += heading("What these return", "-")
    for kind in sorted(returned, key=lambda kind: kind.__name__):
        text += entry(f"{kind.__module__}.{kind.__name__}()", kind)
    return text


def command_help(command, name, parent=None):
    """Give a command's ``--help``, and then that of each command beneath it."""
    context = click.Context(command, parent, name, terminal_width=80, **command.context_settings)
    underline = "-" if context.command_path.count(" ") < 2 else "~"
    text = heading(context.command_path, underline) + ".. code-block:: text\n\n"
    text += textwrap.indent(context.get_help(), "   ") + "\n\n"
    for beneath, each in getattr(command, "commands", {}).items():
        text += command_help(each, beneath, context)
    return text


def write_reference(app):
    folder = Path(app.srcdir, "docs", "reference")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    public = dict(public_names())
    named, returned = defaultdict(dict), defaultdict(list)
    for name, thing in public.items():
        named[package_of(thing)][name] = thing
    for kind in returned_classes(public.values()):
        returned[package_of(kind)].append(kind)
    for package in named:
        text = page(TITLES[package], named[package], returned[package])
        (folder / f"{package}.rst").write_text(text, "utf-8")
    text = heading("Commands", "=") + command_help(cardstats, "cardstats")
    (folder / "commands.rst").write_text(text, "utf-8")


def list_pages(app, name, source):
    if name == "docs/api":
        pages = "".join(f"reference/{page}\n" for page in [*TITLES, "commands"])
        contents = f"\n```{{toctree}}\n:maxdepth: 1\n\n{pages}```\n"
        source[0] = source[0].replace("\n## ", f"{contents}\n## ", 1)


def show_defaults(app, what, name, thing, options, signature, returns):
    """Write out the defaults that a dataclass makes afresh, and any that have no readable form."""
    if signature and dataclasses.is_dataclass(thing):
        for field in dataclasses.fields(thing):
            if field.default_factory is not dataclasses.MISSING:
                made = f"{field.name}={field.default_factory()!r}"
                signature = signature.replace(f"{field.name}=<factory>", made)
        return re.sub("<[^>]* object>", "...", signature), returns
    return None


def hide_private_module(app, tree):
    """Show a returned class by its name alone, as nobody imports it."""
    for prefix in list(tree.findall(addnodes.desc_addname)):
        module = prefix.astext().rstrip(".")
        if module not in ("cardstats", "cardstats.datasets", "cardstats.stats", "cardstats.plot"):
            prefix.parent.remove(prefix)


def setup(app):
    app.connect("builder-inited", write_reference)
    app.connect("source-read", list_pages)
    app.connect("autodoc-process-signature", show_defaults)
    app.connect("doctree-read", hide_private_module)
