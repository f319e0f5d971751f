"""Running the examples in a Markdown page or a notebook. Run as a script, it does so in the
current folder, with nothing but the standard library and whichever cardstats is installed.
"""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE
    )


def commands(page):
    return [shlex.split(line) for block in blocks(page, "sh") for line in block.splitlines()]


def run_python(page):
    if page.suffix == ".ipynb":
        cells = json.loads(page.read_text("utf-8"))["cells"]
        code = ("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
        exec(compile("\n".join(code), str(page), "exec"), {})
        return
    for block in blocks(page, "python"):
        exec(compile(block, str(page), "exec"), {})


if __name__ == "__main__":
    run_python(Path(sys.argv[1]))
    for command in commands(Path(sys.argv[1])):
        print("$", *command, flush=True)
        subprocess.run(command, check=True)
