"""What kernels are made with: numba, with a disk cache that is never stale and never required.

numba notices an edit only in a kernel's own file, although callees and constants from other files
are compiled into it. So kernels are cached in a folder named after all the source that can reach
one, and after the kind of CPU, since several may share a home folder. Anything that goes wrong with
the cache is a miss.
"""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba import types
from numba.core import cgutils
from numba.core.caching import FunctionCache
from numba.core.registry import cpu_target
from numba.extending import intrinsic, register_jitable

_PACKAGE = Path(__file__).parent


class _ForgivingCache(FunctionCache):
    """numba's cache, which would otherwise raise an error for a damaged file or a full disk."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Return the compiled code for these argument types, or None."""
        try:
            found = super().load_overload(sig, target_context)
        except Exception:
            with suppress(OSError):
                self.flush()  # A fresh index lets the code be cached again.
            return None
        # Processes that compile at once can file code for different types under one name.
        return found if found and tuple(found.signature.args) == tuple(sig) else None

    def save_overload(self, sig: Any, data: Any) -> None:
        """Keep the compiled code, if that can be done."""
        with suppress(Exception):
            super().save_overload(sig, data)


@cache
def _cache_folder() -> Path | None:
    folders = (_PACKAGE / name for name in ("streams", "games", "engines", "experiments"))
    sources = [Path(__file__), *(path for folder in folders for path in folder.rglob("*.py"))]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(sources)))
    digest.update(repr(cpu_target.target_context.codegen().magic_tuple()).encode())
    home = numba.config.CACHE_DIR or platformdirs.user_cache_dir("cardstats")
    folder = Path(home, digest.hexdigest()[:16])
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # numba's own check uses `tempfile`, which on Windows never gives up on a locked folder.
        (folder / "writable").write_bytes(b"")
    except OSError:
        return None
    return folder


def kernel(function: Callable[..., Any], **options: Any) -> Any:
    """Compile `function` on first use, to run without the GIL."""
    compiled = numba.njit(function, nogil=True, error_model="numpy", **options)
    if folder := _cache_folder():
        # numba reads this setting while making a cache, so other packages' are unaffected.
        previous, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            with suppress(RuntimeError):  # It found nowhere to write after all.
                compiled._cache = _ForgivingCache(function)
        finally:
            numba.config.CACHE_DIR = previous
    return compiled


def row_kernel(function: Callable[..., Any]) -> Any:
    """Like `kernel`, for a function that makes no arrays, but works in those that it is given.

    It skips numba's reference counting, whose atomic operations on every row that is passed or
    sliced can cost more than the row's own loop. numpy's ways of making arrays are also slow to
    compile.
    """
    return kernel(function, _nrt=False)


def inlined(function: Callable[..., Any]) -> Any:
    """Let kernels call `function`, which may make no arrays, and compile it into them.

    A loop that calls it can then be vectorised.
    """
    return register_jitable(forceinline=True, _nrt=False, error_model="numpy")(function)


def pasted(function: Callable[..., Any]) -> Any:
    """Like `inlined`, for a function that calls several others, and that a kernel calls once.

    numba optimises a function afresh inside each caller, so every level of nesting adds to the wait
    for a first run. This one is pasted into its caller's source, and adds no level.
    """
    return numba.njit(function, inline="always", error_model="numpy")


@intrinsic
def count_bits(context: Any, word: Any) -> Any:
    """Count the set bits of a 64-bit integer."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.uint64), emit


@intrinsic
def lowest_bit(context: Any, word: Any) -> Any:
    """Return the position of the lowest set bit of a 64-bit integer."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], cgutils.false_bit)

    return types.uint64(types.uint64), emit
