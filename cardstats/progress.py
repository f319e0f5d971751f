"""Progress bars, shown by default only on long work that someone is watching."""

import sys
from typing import Any

from cardstats import checks

QUIET_SECONDS = 1.0


class NotebookLine:
    """A line of a notebook that a bar rewrites. Standard error would leave a pink strip."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self._shown: Any = None

    def write(self, text: str) -> None:
        """Show the bar as it now stands, or nothing once tqdm has written blanks over it."""
        from IPython.display import display

        if not text.strip("\r\n"):
            return
        content = {"text/plain": text.strip()} if text.strip() else {}
        if self._shown is not None:
            self._shown.update(content, raw=True)
        elif content:
            self._shown = display(content, raw=True, display_id=True)


def progress_bar(progress: bool | None, **options: Any) -> Any:
    """Return a tqdm bar: always, never, or (for None) when worth showing."""
    from tqdm import tqdm

    in_notebook = type(sys.stderr).__module__.startswith("ipykernel")
    if in_notebook:
        options["file"] = NotebookLine()
    if progress is None:
        watched = in_notebook or (sys.stderr is not None and sys.stderr.isatty())
        # Leaving `disable` unset lets the environment's TQDM_DISABLE have its say.
        shown = {"delay": QUIET_SECONDS, "leave": False} if watched else {"disable": True}
        return tqdm(**shown, **options)
    return tqdm(disable=not checks.flag("progress", progress), **options)
