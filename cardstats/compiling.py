"""What kernels are made with: numba, with a disk cache that is never stale and never required.

numba notices an edit only in a kernel's own file, although callees and constants from other files
are compiled into it. So kernels are cached in a folder named after all the source that can reach
one, and after the kind of CPU, since several may share a home folder. Anything that goes wrong with
the cache is a miss.
"""

import atexit
import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba import types
from numba.extending import intrinsic, register_jitable

_PACKAGE = Path(__file__).parent

# LLVM can crash if the program ends while a thread is compiling, as after Ctrl-C. So wait for it.
with suppress(AttributeError):  # The lock is private.
    atexit.register(numba.core.compiler_lock.global_compiler_lock.acquire)


@cache
def _cache_class() -> type:
    from numba.core.caching import FunctionCache

    class ForgivingCache(FunctionCache):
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

    return ForgivingCache


@cache
def cache_folder() -> Path | None:
    """Return the folder for this source and kind of CPU, or None if it cannot be written."""
    from numba.core.registry import cpu_target

    folders = (_PACKAGE / name for name in ("streams", "games", "engines", "experiments"))
    sources = [Path(__file__), *(path for folder in folders for path in folder.rglob("*.py"))]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(sources)))
    digest.update(repr(cpu_target.target_context.codegen().magic_tuple()).encode())
    caches = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or "~/.cache"
    home = numba.config.CACHE_DIR or Path(caches, "cardstats").expanduser()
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
    previous = numba.config.CACHE_DIR
    # There may be nowhere to write, or numba may have changed its cache, which is private.
    with suppress(Exception):
        if folder := cache_folder():
            # numba reads this setting while making a cache, so other packages' are unaffected.
            numba.config.CACHE_DIR = str(folder)
            compiled._cache = _cache_class()(function)
    numba.config.CACHE_DIR = previous
    return compiled


def _without_reference_counts() -> dict[str, bool]:
    """Return numba's private option for that, if it still has it. It only gains speed."""
    with suppress(ImportError):
        from numba.core.cpu import CPUTargetOptions

        if hasattr(CPUTargetOptions, "_nrt"):
            return {"_nrt": False}
    return {}


def row_kernel(function: Callable[..., Any]) -> Any:
    """Like `kernel`, for a function that makes no arrays, but works in those that it is given.

    It skips numba's reference counting, whose atomic operations on every row that is passed or
    sliced can cost more than the row's own loop. numpy's ways of making arrays are also slow to
    compile.
    """
    return kernel(function, **_without_reference_counts())


def inlined(function: Callable[..., Any]) -> Any:
    """Let kernels call `function`, which may make no arrays, and compile it into them.

    A loop that calls it can then be vectorised.
    """
    options = {"forceinline": True, "error_model": "numpy", **_without_reference_counts()}
    return register_jitable(**options)(function)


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


@inlined
def lowest_bit(word: int) -> int:
    """Return the position of the lowest set bit of a 64-bit integer, or 64 if there is none."""
    return numba.uint64(count_bits((word - numba.uint64(1)) & ~word))
