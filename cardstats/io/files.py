"""Reading users' files, and replacing a file in one step. Every read and write comes here."""

import errno
import os
import shutil
import stat
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4

from cardstats.errors import BadType, BadValue

AnyPath = str | PathLike[str]
# By a file's identity, which holds under any name: True if this process read a user's data from it,
# and False if it is this process's own output, which may be read and then written again.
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
    data = contents(source, most_bytes)
    file = as_path(source) if isinstance(source, str | PathLike) else source.fileno()
    _IS_SOURCE.setdefault(_identity(os.stat(file)), True)  # noqa: PTH116 (it may be a descriptor)
    return data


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


RETRY_SECONDS = (0.02, 0.1, 0.4)  # A virus scanner or an indexer soon lets go of a file.
LOCK_SECONDS = 60


class InUse(PermissionError):
    """Another program has the file open, which on Windows forbids replacing it."""


@contextmanager
def _draft_for(path: Path) -> Iterator[Path]:
    """Lend a name beside `path`, on the same disk, and make any error speak of `path` itself.

    `tempfile` is not used, because on Windows it retries without end in an unwritable folder.
    """
    draft = path.resolve().parent / f".cardstats-{uuid4().hex}"
    try:
        if path.exists():
            _check_replaceable(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        yield draft
    except OSError as trouble:
        reason = f"cannot be written ({trouble.strerror})"
        raise type(trouble)(trouble.errno, reason, str(path)) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def _check_replaceable(path: Path) -> None:
    """Refuse to replace a pipe, a device, a folder, a read-only file or a table that was read."""
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise OSError(errno.EINVAL, "it is not a regular file", str(path))
    if not (status.st_mode & 0o222 and os.access(path, os.W_OK)):
        raise PermissionError(errno.EACCES, "it is read-only", str(path))
    if _IS_SOURCE.get(_identity(status)):
        raise FileExistsError(errno.EEXIST, "it is the file that was read", str(path))


def check_writable(path: Path) -> None:
    """Fail now, before any long work, if `write_atomically` would."""
    with _draft_for(path) as draft:
        draft.write_bytes(b"\n")


def write_atomically(path: Path, data: bytes | Iterable[bytes]) -> None:
    """Write so that a crash or a full disk leaves either the old file or the new, whole."""
    with _draft_for(path) as draft:
        with draft.open("xb") as file:
            file.writelines([data] if isinstance(data, bytes) else data)
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):  # The file may be new, or on a share that has no permissions.
            shutil.copymode(path, draft)
        for pause in (*RETRY_SECONDS, 0):
            with suppress(PermissionError):
                draft.replace(path.resolve())
                _IS_SOURCE[_identity(path.stat())] = False
                return
            time.sleep(pause)
        raise InUse(errno.EACCES, "another program may have it open")


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other processes from saving to `path` between a look at it and a write."""
    from filelock import FileLock, Timeout

    name = path.resolve().with_name(f".cardstats-{path.resolve().name[:200]}.lock")
    lock = FileLock(name, timeout=LOCK_SECONDS)  # The system lets go of it if we are killed.
    check_writable(path)
    try:
        lock.acquire()
    except Timeout:
        raise InUse(errno.EACCES, "another process is saving to it", str(path)) from None
    except (OSError, NotImplementedError):
        pass  # Some network disks have no locks. Saving without one is better than not saving.
    try:
        yield
    finally:
        with suppress(OSError):
            name.unlink()  # filelock tries again if the file that it waited for has gone.
        lock.release()
