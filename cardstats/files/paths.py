"""Users' paths, and reading what is at one."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from os.path import expanduser
from pathlib import Path
from typing import BinaryIO

from cardstats.mistakes import BadType, BadValue

AnyPath = str | PathLike[str]


def as_path(path: AnyPath) -> Path:
    """Return the path, with ``~`` as the home folder."""
    if not isinstance(path, str | PathLike):
        raise BadType(f"path must be a file's name, not {path!r:.80}")
    # Unlike Path.expanduser, this leaves alone a name such as ~$scores.xlsx.
    return Path(expanduser(path))  # noqa: PTH111


def contents(source: AnyPath | BinaryIO, most_bytes: int) -> bytes:
    """Read a file or a pipe whole. A file that is too large is refused unread."""
    if hasattr(source, "read"):
        if len(data := source.read(most_bytes + 1)) <= most_bytes:
            return data
    elif as_path(source).stat().st_size <= most_bytes:
        with as_path(source).open("rb") as file:
            return contents(file, most_bytes)
    raise BadValue(f"it is too large: the limit is {most_bytes / 1e6:,.0f} MB")


@contextmanager
def about(source: object) -> Iterator[None]:
    """Begin any refusal with the name of the file, if it is about one."""
    try:
        yield
    except BadValue as error:
        if isinstance(source, str | PathLike):
            raise BadValue(f"{source}: {error}") from None
        raise
