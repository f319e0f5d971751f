"""Sharing work among the cores. Kernels release the GIL, so threads are enough."""

import os
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, wait
from functools import partial
from queue import SimpleQueue
from typing import Any

WAKE_SECONDS = 0.5  # On Windows, Ctrl-C is noticed only between waits.


def cores() -> int:
    """Count the cores that this process may use, which a scheduler may have limited."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_threads(function: Callable[[Any], Any], items: Iterable[Any], most: int) -> Iterator[Any]:
    """Do as `map` on up to `most` threads. Ctrl-C does not wait for them to finish."""
    yield from DaemonPool(min(cores(), most)).map(function, items)


class DaemonPool(Executor):
    """Threads that let the program end, since a user's compiled code may never return."""

    def __init__(self, workers: int) -> None:
        self._unstarted, self._calls = workers, SimpleQueue[Any]()
        weakref.finalize(self, self._calls.put, None)

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        """Call a function once a thread is free."""
        future: Future[Any] = Future()
        self._calls.put((future, partial(function, *args, **kwargs)))
        if self._unstarted:
            self._unstarted -= 1
            threading.Thread(target=_work, args=[self._calls], daemon=True).start()
        return future


def _work(calls: SimpleQueue[Any]) -> None:
    """Make calls until a None says that their pool has gone, and pass that to its next thread."""
    for future, call in iter(calls.get, None):
        try:
            if future.set_running_or_notify_cancel():
                future.set_result(call())
        except BaseException as error:
            future.set_exception(error)
    calls.put(None)


def interruptibly(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call compiled code that may never return, from a thread that Ctrl-C can still reach."""
    future = DaemonPool(1).submit(function, *arguments)
    while not future.done():
        wait([future], WAKE_SECONDS)
    return future.result()


class ThisThread(Executor):
    """No threads, for Python code. They would not speed it up, and here Ctrl-C reaches it."""

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        """Call a function now."""
        future: Future[Any] = Future()
        future.set_result(function(*args, **kwargs))
        return future
