"""Workers on this machine. The processes are ours alone: joblib's shared ones belong to the caller."""

import atexit
import gc
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib import import_module
from typing import Any, NamedTuple

from verbwsd.errors import ResourceError

_IDLE_SECONDS = 300
_ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)
# glibc would hand each batch's arrays back to the system, and the next batch would fault their pages in again.
_KEEP_PAGES = {"MALLOC_MMAP_THRESHOLD_": str(16 << 20), "MALLOC_TRIM_THRESHOLD_": str(64 << 20)}


class Pool(NamedTuple):
    submit: Callable[[Callable[[Any], Any], Any], Callable[[], Any]]  # starts a task; what it returns awaits the result
    workers: int


def cores() -> int:
    """The cores that this process may use, a container's quota included."""
    from joblib import cpu_count

    return int(cpu_count())


def may_start_processes() -> bool:
    """A worker of `multiprocessing.Pool` or of Dask may not."""
    from multiprocessing import current_process

    return not current_process().daemon


@contextmanager
def threads(workers: int) -> Iterator[Pool]:
    from concurrent.futures import ThreadPoolExecutor

    executor = ThreadPoolExecutor(workers, "verbwsd")
    try:
        yield Pool(lambda function, task: executor.submit(function, task).result, workers)
    finally:
        executor.shutdown(wait=False, cancel_futures=True)


@dataclass
class _Kept:
    """Processes that stay between calls, with their parsers loaded."""

    started_with: object
    executor: Any
    users: int = 0


_kept: _Kept | None = None
_keeping = threading.RLock()  # Re-entrant, since the collector may close an abandoned map at any point.


@contextmanager
def processes(workers: int) -> Iterator[Pool]:
    from concurrent.futures import BrokenExecutor

    with _keeping:
        kept = _ready(workers)
        kept.users += 1
    unfinished: set[Any] = set()

    def submit(function: Callable[[Any], Any], task: Any) -> Any:
        unfinished.add(future := kept.executor.submit(function, task))
        future.add_done_callback(unfinished.discard)
        return future.result

    try:
        yield Pool(submit, workers)
    except BrokenExecutor:
        _stop(kept)
        raise ResourceError("a worker process died, perhaps for lack of memory; try fewer --jobs") from None
    finally:
        with _keeping:
            kept.users -= 1
            if unfinished and not kept.users:  # After Ctrl-C or an error, nobody should wait for the rest.
                _stop(kept)


def warm_up(workers: int, module: str) -> None:
    """Nothing is awaited: a failure shows when the first real task meets it."""
    from concurrent.futures import BrokenExecutor

    with _keeping, suppress(BrokenExecutor):
        for _ in range(workers):
            _ready(workers).executor.submit(_import, module)


def _import(module: str) -> None:
    import_module(module)


def _ready(workers: int) -> _Kept:
    """The kept processes, or new ones if those would see another folder, path or setting than the caller does."""
    from multiprocessing.util import Finalize

    # loky's executor, because the generator of joblib.Parallel has no back-pressure.
    from joblib.externals.loky import ProcessPoolExecutor

    global _kept
    settings = {name: value for name, value in os.environ.items() if name.startswith(("VERBWSD_", "HF_", "NLTK_"))}
    started_with = workers, os.getpid(), os.getcwd(), list(sys.path), settings
    if _kept is None or _kept.started_with != started_with:
        executor = ProcessPoolExecutor(
            workers,
            timeout=_IDLE_SECONDS,
            env=_ONE_THREAD | _KEEP_PAGES,
            initializer=_follow_parent,
            initargs=(os.getpid(),),
        )
        _kept = _Kept(started_with, executor)  # The old ones end once their last user lets go.
        # A child of multiprocessing, and a Python interrupted as it exits, would wait for idle workers.
        Finalize(None, lambda: _stop(_kept) if _kept else None, exitpriority=20)
    return _kept


def release() -> None:
    """End the kept processes if nothing is using them, and so free what they have loaded."""
    with _keeping:
        if _kept and not _kept.users:
            _stop(_kept)


def _stop(kept: _Kept) -> None:
    global _kept
    if _kept is kept:
        _kept = None
    kept.executor.shutdown(kill_workers=True)


def _follow_parent(parent: int) -> None:
    """Leave Ctrl-C to the main process, and do not outlive it when it is killed."""
    import signal

    from joblib.externals.loky import process_executor

    # loky takes a loaded spaCy pipeline for a memory leak, and would restart the worker again and again.
    process_executor._MAX_MEMORY_LEAK_SIZE = sys.maxsize

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(100_000)  # Imports and pipelines make many lasting objects and little garbage.
    atexit.register(gc.freeze)  # Collecting a pipeline that is about to vanish takes half a second.
    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()
