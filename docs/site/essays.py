"""A Sphinx extension that shows a notebook as an essay.

It hides the asserts, gives each figure the ``alt`` text in its cell's metadata, marks the printed
output that must not wrap, and links to the notebook itself, which is left as it was.
"""

import ast
import re
from pathlib import Path

import nbformat


def without_asserts(code):
    """Remove the asserts, and any loop or ``if`` that holds nothing else."""

    def only_asserts(node):
        if isinstance(node, ast.For | ast.If):
            return all(map(only_asserts, node.body + node.orelse))
        return isinstance(node, ast.Assert)

    hidden = {
        number
        for node in ast.walk(ast.parse(code))
        if only_asserts(node)
        for number in range(node.lineno, node.end_lineno + 1)
    }
    lines = [line for number, line in enumerate(code.splitlines(), 1) if number not in hidden]
    return "\n".join(lines).strip()


def prints_columns(cell):
    """Say whether a cell's printed output is lined up with spaces, as a table is."""
    printed = "".join(output.get("text", "") for output in cell.outputs)
    return bool(re.search(r"\S  +\S", printed))


def as_essay(app, name, source):
    path = Path(app.env.doc2path(name))
    if path.suffix != ".ipynb":
        return
    notebook = nbformat.reads(source[0], as_version=4)
    for cell in notebook.cells:
        if cell.cell_type != "code":
            continue
        cell.source = without_asserts(cell.source)
        if not cell.source:
            cell.metadata.setdefault("tags", []).append("remove-input")
        if prints_columns(cell):
            cell.metadata.setdefault("tags", []).append("columns")
        if "alt" in cell.metadata:
            cell.metadata["mystnb"] = {"image": {"alt": cell.metadata["alt"]}}
    title, _, rest = notebook.cells[0].source.partition("\n")
    link = f"{{download}}`Download this essay as a notebook <{path.name}>`"
    notebook.cells[0].source = f"{title}\n\n{link}\n{rest}"
    source[0] = nbformat.writes(notebook)


def setup(app):
    app.connect("source-read", as_essay)
