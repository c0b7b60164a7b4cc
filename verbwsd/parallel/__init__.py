"""Ordered, bounded parallel maps, on threads, on local processes or on a Dask cluster."""

from verbwsd.parallel.runtime import Runtime, batches, tapering
from verbwsd.parallel.tuning import one_thread, without_collector

__all__ = ["Runtime", "batches", "one_thread", "tapering", "without_collector"]
