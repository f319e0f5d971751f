"""Progress bars, shown by default only on long work that someone is watching."""

import sys
from typing import Any

from cardstats import checks

QUIET_SECONDS = 1.0


def progress_bar(progress: bool | None, **options: Any) -> Any:
    """Return a tqdm bar on standard error: always, never, or (for None) when worth showing."""
    from tqdm import tqdm

    if progress is None:
        watched = (sys.stderr is not None and sys.stderr.isatty()) or "ipykernel" in sys.modules
        # Leaving `disable` unset lets the environment's TQDM_DISABLE have its say.
        shown = {"delay": QUIET_SECONDS, "leave": False} if watched else {"disable": True}
        return tqdm(**shown, **options)
    return tqdm(disable=not checks.flag("progress", progress), **options)
