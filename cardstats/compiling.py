"""The ``@kernel`` decorator: numba, with a disk cache that is never stale and never required.

numba notices an edit only in a kernel's own file, although callees and constants from other files
are compiled into it, and it raises an error where nothing is writable. So kernels are cached in a
folder named after all the source that can reach one, or not at all if that folder is unwritable.
"""

import hashlib
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
import platformdirs

_PACKAGE = Path(__file__).parent


@cache
def _cache_folder() -> Path | None:
    sources = [Path(__file__), *_PACKAGE.glob("streams/*.py"), *_PACKAGE.glob("games/**/*.py")]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(sources))).hexdigest()
    folder = Path(numba.config.CACHE_DIR or platformdirs.user_cache_dir("cardstats"), digest[:16])
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder


def kernel(function: Callable[..., Any], **options: Any) -> Any:
    """Compile `function` on first use, to run without the GIL."""
    folder = _cache_folder()
    # numba reads this setting while decorating, so other packages' kernels are unaffected.
    previous, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        return numba.njit(
            function, nogil=True, error_model="numpy", cache=folder is not None, **options
        )
    finally:
        numba.config.CACHE_DIR = previous


def inlined(function: Callable[..., Any]) -> Any:
    """Compile `function`, which may make no arrays, into its callers.

    A loop that calls it can then be vectorised. It also skips numba's reference counting, whose
    atomic operations on every row that is passed or sliced can cost more than the row's own loop.
    """
    return kernel(function, forceinline=True, _nrt=False)
