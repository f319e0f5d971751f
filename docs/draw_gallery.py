"""Draw the pictures in gallery.md from the code beneath each. ``make gallery`` runs this."""

import ast
import re
from pathlib import Path

import matplotlib.pyplot as plt

import cardstats as cs

HERE = Path(__file__).parent
ENTRY = re.compile(r"\]\((gallery/\w+\.png)\)\n\n```python\n(.*?)```", re.DOTALL)


def entries():
    """Return each picture's code, by the picture's path."""
    return dict(ENTRY.findall((HERE / "gallery.md").read_text("utf-8")))


def drawn(code):
    """Run an entry's code, and return the figure of its last line."""
    *steps, last = map(ast.unparse, ast.parse(code).body)
    names = {}
    with cs.plot.preset("blog"):
        exec("\n".join(steps), names)
        return eval(last, names).figure


def main():
    for picture, code in entries().items():
        cs.plot.save(drawn(code), HERE / picture, dpi=90)
        plt.close("all")


if __name__ == "__main__":
    main()
