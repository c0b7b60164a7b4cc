"""Choose where tasks run, and feed them there a few at a time."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import TypeVar

from verbwsd.errors import InputError
from verbwsd.parallel import pools
from verbwsd.parallel.cluster import cluster
from verbwsd.progress import track

T = TypeVar("T")
R = TypeVar("R")
_TAPER = 8  # A slice holds at most this part of what is left, and at least this part of the largest.


@dataclass(frozen=True)
class Runtime:
    """How work is run. No field changes a result."""

    jobs: int | None = None  # None: all cores
    cache: bool = True
    scheduler: str | None = None  # the address of a Dask scheduler

    def __post_init__(self) -> None:
        if self.jobs is not None and self.jobs < 1:
            raise InputError(f"jobs must be 1 or more, not {self.jobs}")

    def inline(self) -> "Runtime":
        """The runtime for work that already runs inside a worker."""
        return replace(self, jobs=1, scheduler=None)

    def map(
        self,
        function: Callable[[T], R],
        tasks: Iterable[T],
        label: str | None,
        *,
        threads: bool = False,
        total: int | None = None,
    ) -> Iterator[R]:
        """Yield results in order, with only a few tasks in flight so that memory stays flat.

        Args:
            function: What to do with one task. Unless it runs on threads, it and the tasks are pickled.
            tasks: Read ahead of the results, unless there is one job.
            label: The title of the progress bar, or None for no bar.
            threads: The function is thread-safe and mostly releases the GIL, so threads can share one loaded model.
            total: The number of tasks, for the bar, if they have no length.
        """
        total = len(tasks) if isinstance(tasks, Sized) else total
        results = self._results(function, iter(tasks), threads)
        return track(results, label, total) if label else results

    def warm_up(self, module: str) -> None:
        """Have this machine's workers start and import `module`, while the caller gets their tasks ready."""
        if not self.scheduler and pools.may_start_processes() and (workers := self.jobs or pools.cores()) > 1:
            pools.warm_up(workers, module)

    def _results(self, function: Callable[[T], R], tasks: Iterator[T], threads: bool) -> Iterator[R]:
        if self.scheduler:
            return _in_order(cluster(self.scheduler, threads), function, tasks)
        if self.jobs == 1 or not (threads or pools.may_start_processes()):
            return map(function, tasks)
        first = list(islice(tasks, 2))
        if len(first) < 2 or (workers := self.jobs or pools.cores()) == 1:
            return map(function, chain(first, tasks))
        return _in_order((pools.threads if threads else pools.processes)(workers), function, chain(first, tasks))


def _in_order(
    opened: AbstractContextManager[pools.Pool], function: Callable[[T], R], tasks: Iterator[T]
) -> Iterator[R]:
    pending: deque[Callable[[], R]] = deque()
    with opened as pool:
        for task in tasks:
            pending.append(pool.submit(function, task))
            if len(pending) > 4 * pool.workers:
                yield pending.popleft()()
        while pending:
            yield pending.popleft()()


def batches(items: Iterable[T], size: float, weigh: Callable[[T], float] = lambda _: 1) -> Iterator[list[T]]:
    """Group consecutive items until their weight reaches `size`.

    >>> list(batches("abcde", 2))
    [['a', 'b'], ['c', 'd'], ['e']]
    """
    batch: list[T] = []
    weight = 0.0
    for item in items:
        batch.append(item)
        weight += weigh(item)
        if weight >= size:
            yield batch
            batch, weight = [], 0
    if batch:
        yield batch


def tapering(items: Sequence[T], size: int) -> list[Sequence[T]]:
    """Slices of at most `size` items that shrink towards the end, so that workers finish together.

    They do not depend on the number of workers, so results cannot either. What fits in one slice is not cut.

    >>> [len(part) for part in tapering(range(200), 64)], len(tapering(range(64), 64))
    ([25, 21, 19, 16, 14, 13, 11, 10, 8, 8, 8, 8, 8, 8, 8, 8, 7], 1)
    """
    parts, start = [], 0
    while left := len(items) - start:
        count = size if len(items) <= size else min(size, max(left, size) // _TAPER)
        parts.append(items[start : start + count])
        start += len(parts[-1])
    return parts
