"""Our parallel maps leave the calling program as it was."""

import os
import signal
import subprocess
import sys
import threading
import time
from functools import partial
from itertools import count

import numpy  # noqa: F401  (loads a BLAS)
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from verbwsd.errors import ResourceError
from verbwsd.parallel import Runtime, one_thread

OURS = """
from verbwsd.parallel import Runtime
def ours(_=None):
    return list(Runtime(jobs=2).map(abs, [-1, -2, -3], "Testing"))
"""
LOOPBACK = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_port": 0, "protocol": "tcp", "processes": False}
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs fork and signals")


def run(script):
    done = subprocess.run([sys.executable, "-c", OURS + script], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.strip()


def test_the_callers_joblib_works_after_and_between_our_calls():
    script = """
from joblib import Parallel, delayed
print([ours() + Parallel(2)(delayed(abs)(-number) for number in (4, 5)) for _ in range(2)])"""
    assert run(script) == str([[1, 2, 3, 4, 5]] * 2)


@posix_only
@pytest.mark.parametrize("pool", ["fork.Pool(1)", "ProcessPoolExecutor(1, fork)"])
def test_a_map_runs_inside_the_callers_worker(pool):
    script = f"""
import multiprocessing, warnings
from concurrent.futures import ProcessPoolExecutor
warnings.simplefilter("ignore", DeprecationWarning)
fork = multiprocessing.get_context("fork")
ours()
with {pool} as pool:
    print(*pool.map(ours, [0]), ours())"""
    assert run(script) == "[1, 2, 3] [1, 2, 3]"


@posix_only
@pytest.mark.parametrize("then", ["list(results)", "time.sleep(600)"], ids=["in our code", "in the caller's"])
def test_ctrl_c_ends_the_program_and_its_workers(then):
    script = f"""{OURS}
import signal, time
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job inherits it ignored.
results = Runtime(jobs=2).map(time.sleep, [0, 600, 600, 600], "Testing")
print(next(results), flush=True)
{then}"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], start_new_session=True, **pipes) as program:
        try:
            program.stdout.readline()
            os.killpg(program.pid, signal.SIGINT)
            try:
                program.wait(2)
            except subprocess.TimeoutExpired:
                os.killpg(program.pid, signal.SIGINT)
            program.communicate(timeout=30)  # The pipes close only when the workers have gone too.
        finally:
            program.kill()
    assert program.returncode == -signal.SIGINT


def test_new_workers_take_over_after_one_dies():
    with pytest.raises(ResourceError, match="a worker process died"):
        list(Runtime(jobs=2).map(os._exit, [1, 1], "Testing"))
    assert list(Runtime(jobs=2).map(abs, [-1, -2], "Testing")) == [1, 2]


def test_workers_see_a_changed_setting(monkeypatch):
    for size in ("1", "2"):
        monkeypatch.setenv("VERBWSD_CACHE_MB", size)
        assert list(Runtime(jobs=2).map(os.getenv, ["VERBWSD_CACHE_MB"] * 2, "Testing")) == [size] * 2


def test_threads_work_at_once_in_order_and_read_only_a_little_ahead():
    both, tasks = threading.Barrier(2), count()

    def work(number):
        if number < 2:
            both.wait(30)
        return number

    results = Runtime(jobs=2).map(work, tasks, "Testing", threads=True)
    assert [next(results) for _ in range(50)] == list(range(50))
    assert next(tasks) < 70


def test_one_job_answers_a_task_before_it_reads_the_next():
    tasks = count()
    assert (next(Runtime(jobs=1).map(str, tasks, "Testing")), next(tasks)) == ("0", 1)


def test_overlapping_users_give_the_caller_its_blas_threads_back():
    def blas_threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    with threadpool_limits(2, "blas"):
        before = blas_threads()
        (first := one_thread()).__enter__()
        with one_thread():
            first.__exit__(None, None, None)
            assert blas_threads() <= {1}
        assert blas_threads() == before


def test_a_cluster_without_workers_is_reported(monkeypatch, caplog):
    distributed = pytest.importorskip("distributed", reason="the dask extra is not installed")
    monkeypatch.setattr("verbwsd.parallel.cluster.NO_WORKER_SECONDS", 0)
    with distributed.LocalCluster(n_workers=0, **LOOPBACK) as cluster:
        runtime = Runtime(scheduler=cluster.scheduler_address)
        with pytest.raises(ResourceError, match="has no worker; start one"):
            list(runtime.map(abs, [-1], "Testing"))
        assert "waiting" in caplog.text
        cluster.scale(1), cluster.wait_for_workers(1)
        assert list(runtime.map(abs, [-1, -2], "Testing")) == [1, 2]


def test_a_cluster_is_sent_the_function_once_and_shares_out_the_tasks():
    distributed = pytest.importorskip("distributed", reason="the dask extra is not installed")

    class Heavy:
        packed = 0

        def __reduce__(self):
            Heavy.packed += 1
            return float, ()

    def work(_heavy, _task):
        time.sleep(0.05)
        return distributed.get_worker().address

    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **LOOPBACK) as cluster:
        runtime = Runtime(scheduler=cluster.scheduler_address)
        workers = list(runtime.map(partial(work, Heavy()), range(40), "Testing"))
    assert len(set(workers)) == 2
    assert Heavy.packed < 10
