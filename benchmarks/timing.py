"""Time whole processes, and print one line for each job."""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

Command = list[object]


class Timing(NamedTuple):
    seconds: float
    megabytes: float  # the peak of all its processes' resident sizes, added up
    last_line: str


def resident_megabytes(process: psutil.Process) -> float:
    size = 0
    with suppress(psutil.Error):
        for member in [process, *process.children(recursive=True)]:
            size += member.memory_info().rss
    return float(size / 2**20)


def users_environment() -> dict[str, str]:
    """Without limits on threads or a ban on bytecode files, which would hold back one side more than the other."""
    return {name: value for name, value in os.environ.items() if not name.endswith(("_NUM_THREADS", "WRITEBYTECODE"))}


def _run(command: Command, environment: dict[str, str]) -> Timing:
    sizes, ended = [0.0], threading.Event()
    started = time.perf_counter()
    process = psutil.Popen(
        list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.PIPE, env=users_environment() | environment
    )

    def watch() -> None:
        while not ended.wait(0.2):
            sizes.append(resident_megabytes(process))

    threading.Thread(target=watch, daemon=True).start()
    output, errors = process.communicate()
    seconds = time.perf_counter() - started
    ended.set()
    if process.returncode:
        raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{errors.decode(errors='replace')[-2000:]}")
    return Timing(seconds, max(sizes), output.decode(errors="replace").strip().rpartition("\n")[2])


def timed(*commands: Command, **environment: str) -> Timing:
    """One command after the other."""
    runs = [_run(command, environment) for command in commands]
    return Timing(sum(run.seconds for run in runs), max(run.megabytes for run in runs), runs[-1].last_line)


def median(command: Command, runs: int) -> Timing:
    return sorted(timed(command) for _ in range(runs))[runs // 2]


def cli(*arguments: object) -> Command:
    return [sys.executable, "-m", "verbwsd", *arguments]


def python(code: str) -> Command:
    return [sys.executable, "-c", f"import pathlib, verbwsd; {code}"]


def baseline(script: str, *arguments: object) -> Command:
    return [sys.executable, Path(__file__).resolve().parent / "baselines" / f"{script}.py", *arguments]


def show(job: str, ours: Timing, theirs: Timing | None = None) -> None:
    line = f"{job:58} {ours.seconds:7.2f} s {ours.megabytes:5.0f} MB"
    if theirs:
        line += f"  baseline {theirs.seconds:7.2f} s {theirs.megabytes:5.0f} MB"
        line += f"  {theirs.seconds / ours.seconds:5.1f} times as fast  (baseline: {theirs.last_line})"
    print(line, flush=True)
