"""Replacing a file in one step."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def _draft_for(path: Path) -> Iterator[Path]:
    """Lend a name beside `path`, on the same disk, and make any error speak of `path` itself."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".cardstats-", dir=path.resolve().parent) as folder:
            yield Path(folder, "draft")
    except OSError as trouble:
        raise OSError(trouble.errno, f"cannot be written ({trouble.strerror})", str(path)) from None


def check_writable(path: Path) -> None:
    """Fail now, before any long work, if `write_atomically` would."""
    with _draft_for(path) as draft:
        draft.write_bytes(b"\n")


def write_atomically(path: Path, text: str) -> None:
    """Write `text` so that a crash or a full disk leaves either the old file or the new, whole."""
    with _draft_for(path) as draft:
        with draft.open("w", encoding="utf-8", newline="\n") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path.resolve())
