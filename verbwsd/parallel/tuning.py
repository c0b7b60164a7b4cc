"""Settings of the whole process that we change for a task, and put back as the caller had them."""

import gc
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from typing import Any


@contextmanager
def without_collector() -> Iterator[None]:
    """Pause Python's cycle collector for one bounded task; it would scan the growing parse trees over and over."""
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


class _BlasLimit:
    """Threads may enter and leave in any order, so the last one out lifts the limit."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._users = 0
        self._limited: Any = None
        self._undo = ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if (libraries := _thread_pools(len(sys.modules))) is not self._limited:
                self._undo.enter_context(libraries.limit(limits=1, user_api="blas"))
                self._limited = libraries
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._limited = None
                self._undo.close()


_blas_limit = _BlasLimit()


def one_thread() -> _BlasLimit:
    """Hold BLAS to one thread: small products run faster so, and sums do not depend on the cores."""
    return _blas_limit


@lru_cache(maxsize=1)
def _thread_pools(_modules_loaded: int) -> Any:
    # Finding the pools is slow, and only an import can bring a new one.
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
