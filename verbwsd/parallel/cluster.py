"""Workers on a Dask cluster."""

import threading
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from verbwsd.errors import ResourceError, missing_extra
from verbwsd.parallel.pools import Pool
from verbwsd.progress import log

NO_WORKER_SECONDS = 60.0  # Time for a cluster that scales with demand, or a worker that restarts.
_worker_turn = threading.Lock()


@contextmanager
def cluster(address: str, thread_safe: bool) -> Iterator[Pool]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise missing_extra("--scheduler", "dask") from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ResourceError(f"cannot reach the Dask scheduler at {address}: {error}") from None

    sent: dict[int, Any] = {}

    def submit(function: Callable[[Any], Any], task: Any) -> Callable[[], Any]:
        # Opaque callables, which Dask does not search for keys. The function may hold a whole model, so it is sent
        # once; as a task's result, and not scattered, so that it is not lost when a worker dies.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            if id(function) not in sent:
                sent[id(function)] = client.submit(partial(_itself, function), pure=False)
            future = client.submit(partial(_run, task, thread_safe), sent[id(function)], pure=False)
        return partial(_result, client, address, future)

    try:
        threads = client.nthreads()
        yield Pool(submit, max(1, sum(threads.values()) if thread_safe else len(threads)))
    except KilledWorker:
        raise ResourceError(f"the workers of {address} keep dying, perhaps for lack of memory") from None
    finally:
        client.close()


def _result(client: Any, address: str, future: Any) -> Any:
    give_up = None
    while not future.done():
        with suppress(TimeoutError):
            future.exception(timeout=1)  # Waits, without fetching the result.
        if future.done() or client.nthreads():
            give_up = None
        elif give_up is None:
            give_up = time.monotonic() + NO_WORKER_SECONDS
            log.warning("The Dask cluster at %s has no worker; waiting %d s for one", address, NO_WORKER_SECONDS)
        elif time.monotonic() > give_up:
            raise ResourceError(f"the Dask cluster at {address} has no worker; start one with: dask worker {address}")
    return future.result()


def _itself(function: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return function


def _run(task: Any, thread_safe: bool, function: Callable[[Any], Any]) -> Any:
    if thread_safe:
        return function(task)
    with _worker_turn:  # A Dask worker may run several threads, but a spaCy pipeline serves one at a time.
        return function(task)
