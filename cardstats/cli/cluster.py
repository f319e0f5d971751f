"""``--scheduler``: playing on a Dask cluster."""

import logging
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any

import click

from cardstats.mistakes import BadValue

CONNECT_SECONDS = 10


@contextmanager
def playing_on(scheduler: str | None, workers: int | None) -> Iterator[dict[str, Any]]:
    """Yield `simulate`'s `executor` and `workers`, for a cluster or for this machine."""
    if scheduler is None:
        yield {"workers": workers}
        return
    try:
        from distributed import Client, KilledWorker
        from distributed.client import ClosedClientError
    except ImportError:
        raise BadValue('--scheduler needs Dask: pip install ".[cluster]" in a clone') from None
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # Faults are told below.
    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS)
    except OSError:
        raise BadValue(f"no Dask scheduler answers at {scheduler}") from None
    with client:
        if not client.nthreads():
            click.echo(f"Waiting for a worker to join {scheduler}", err=True)
            client.wait_for_workers(1)
        threads = sum(client.nthreads().values())
        # Twice the threads leaves room for delays on the network, and for workers that join late.
        try:
            yield {"executor": client.get_executor(pure=False), "workers": workers or 2 * threads}
        except (CancelledError, ClosedClientError, KilledWorker):
            raise BadValue(
                f"the cluster at {scheduler} dropped the work; with --save, the same command "
                "carries on from the last save"
            ) from None
