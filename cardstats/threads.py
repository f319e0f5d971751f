"""Sharing work among the cores. Kernels release the GIL, so threads are enough."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from typing import Any

WAKE_SECONDS = 0.5  # On Windows, Ctrl-C is noticed only between waits.


def cores() -> int:
    """Count the cores that this process may use, which a scheduler may have limited."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_threads(function: Callable[[Any], Any], items: Iterable[Any], most: int) -> Iterator[Any]:
    """Do as `map` on up to `most` threads. Ctrl-C does not wait for them to finish compiling."""
    pool = ThreadPoolExecutor(min(cores(), most))
    try:
        yield from pool.map(function, items)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


class DaemonPool(Executor):
    """Threads that let the program end, since a user's compiled code may never return."""

    def __init__(self, workers: int) -> None:
        self._free = threading.Semaphore(workers)

    def submit(
        self, function: Callable[..., Any], /, *arguments: Any, **options: Any
    ) -> Future[Any]:
        """Call a function on a thread of its own, once a worker is free."""
        future: Future[Any] = Future()

        def work() -> None:
            with self._free:
                try:
                    if future.set_running_or_notify_cancel():
                        future.set_result(function(*arguments, **options))
                except BaseException as error:
                    future.set_exception(error)

        threading.Thread(target=work, daemon=True).start()
        return future


def interruptibly(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call compiled code that may never return, from a thread that Ctrl-C can still reach."""
    future = DaemonPool(1).submit(function, *arguments)
    while not future.done():
        wait([future], WAKE_SECONDS)
    return future.result()


class ThisThread(Executor):
    """No threads, for Python code. They would not speed it up, and here Ctrl-C reaches it."""

    def submit(
        self, function: Callable[..., Any], /, *arguments: Any, **options: Any
    ) -> Future[Any]:
        """Call a function now."""
        future: Future[Any] = Future()
        future.set_result(function(*arguments, **options))
        return future
