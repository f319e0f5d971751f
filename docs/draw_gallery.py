"""Draw the pictures in gallery.md from the code beneath each. ``make gallery`` runs this."""

import ast
import re
from pathlib import Path

import cardstats as cs

HERE = Path(__file__).parent
ENTRY = re.compile(r"\]\((gallery/\w+\.png)\)\n\n```python\n(.*?)```", re.DOTALL)


def main():
    for picture, code in ENTRY.findall((HERE / "gallery.md").read_text("utf-8")):
        *steps, last = map(ast.unparse, ast.parse(code).body)
        names = {}
        with cs.plot.preset("blog"):
            exec("\n".join(steps), names)
            figure = eval(last, names).figure
        cs.plot.save(figure, HERE / picture, dpi=90)


if __name__ == "__main__":
    main()
