"""``--scheduler``: playing on a Dask cluster."""

import logging
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import contextmanager, suppress
from typing import Any

import click

from cardstats.errors import BadValue

CONNECT_SECONDS, CLOSE_SECONDS = 10, 2


@contextmanager
def playing_on(scheduler: str | None, workers: int | None) -> Iterator[dict[str, Any]]:
    """Yield `simulate`'s `executor` and `workers`, for a cluster or for this machine."""
    if scheduler is None:
        yield {"workers": workers}
        return
    try:
        from distributed import Client, KilledWorker
        from distributed.client import ClosedClientError
        from distributed.comm import CommClosedError
    except ImportError:
        raise BadValue('--scheduler needs Dask: pip install ".[cluster]" in a clone') from None
    logging.disable()  # Dask would log pages of traceback for faults that are told below.
    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS)
    except (OSError, ValueError):  # Nothing listens there, or it is not an address.
        raise BadValue(f"no Dask scheduler answers at {scheduler}") from None
    try:
        if not client.nthreads():
            click.echo(f"Waiting for a worker to join {scheduler}", err=True)
            client.wait_for_workers(1)
        threads = sum(client.nthreads().values())
        # Twice the threads leaves room for delays on the network, and for workers that join late.
        yield {"executor": client.get_executor(), "workers": workers or 2 * threads}
    except (BrokenExecutor, CancelledError, ClosedClientError, CommClosedError, KilledWorker):
        raise BadValue(
            f"the cluster at {scheduler} dropped the work; with --save, the same command carries "
            "on from where it stopped"
        ) from None
    finally:
        with suppress(OSError):
            client.close(timeout=CLOSE_SECONDS)
