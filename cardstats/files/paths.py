"""Users' paths, and reading what is at one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import BinaryIO

from cardstats.mistakes import BadType, BadValue

AnyPath = str | PathLike[str]
_IS_SOURCE: dict[tuple[int, ...], bool] = {}


def as_path(path: AnyPath) -> Path:
    """Return the path, with ``~`` as the home folder."""
    if not isinstance(path, str | PathLike) or "\0" in str(path):
        raise BadType(f"path must be a file's name, not {path!r:.80}")
    # Unlike Path.expanduser, this leaves alone a name such as ~$scores.xlsx.
    return Path(os.path.expanduser(path))  # noqa: PTH111


def contents(source: AnyPath | BinaryIO, most_bytes: int) -> bytes:
    """Read a file or a pipe whole. A file that is too large is refused unread."""
    if isinstance(source, str | PathLike):
        with as_path(source).open("rb") as file:
            return contents(file, most_bytes)
    fits = os.fstat(source.fileno()).st_size <= most_bytes
    if fits and len(data := source.read(most_bytes + 1)) <= most_bytes:
        return data
    raise BadValue(f"it is too large: the limit is {most_bytes / 1e6:,.0f} MB")


def source_contents(source: AnyPath | BinaryIO, most_bytes: int) -> bytes:
    """Read a user's own data, and see that no result is later written over it."""
    if isinstance(source, str | PathLike):
        with as_path(source).open("rb") as file:
            return source_contents(file, most_bytes)
    data = contents(source, most_bytes)
    _IS_SOURCE.setdefault(_identity(os.fstat(source.fileno())), True)
    return data


def note_written(status: os.stat_result) -> None:
    """Note a file as this process's own output, which it may read and then write again."""
    _IS_SOURCE[_identity(status)] = False


def is_source(status: os.stat_result) -> bool:
    """Say whether this process read its data from the file, under any name."""
    return _IS_SOURCE.get(_identity(status), False)


def _identity(status: os.stat_result) -> tuple[int, ...]:
    return status.st_dev, status.st_ino, status.st_mtime_ns, status.st_size


@contextmanager
def about(source: object) -> Iterator[None]:
    """Begin any refusal with the name of the file, if it is about one."""
    try:
        yield
    except BadValue as error:
        if isinstance(source, str | PathLike):
            raise BadValue(f"{source}: {error}") from None
        raise
