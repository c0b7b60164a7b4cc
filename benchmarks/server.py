"""Start `verbwsd serve` on loopback, send it single sentences, and report throughput, latency and memory.

python benchmarks/server.py [MODEL] [--requests 100000] [--clients 8] [--rate 200] [--seconds 600]

Without --rate, each client sends its next request when the last is answered. With it, requests fall due at even
intervals, and a request's latency counts from when it was due. The clients share the cores with the server.
"""

import argparse
import asyncio
import contextlib
import json
import re
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from pathlib import Path

import psutil
from speed import brown_text
from timing import resident_megabytes, users_environment

WARM_UP = 200  # requests that are not counted


def bodies() -> list[bytes]:
    """The Brown corpus's sentences, some 50,000 different ones."""
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        text = Path(brown_text(1_000_000)).read_text("utf-8")
    return [json.dumps({"text": sentence}).encode() for sentence in re.split(r"(?<=[a-z][.?!]) (?=[A-Z])|\n\n", text)]


async def post(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, body: bytes) -> int:
    """Bare HTTP, since a client library would take as much of the cores as the server does."""
    head = b"POST /tag HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n"
    writer.write(head % len(body) + body)
    answer = (await reader.readuntil(b"\r\n\r\n")).lower()
    await reader.readexactly(int(answer.partition(b"content-length:")[2].split()[0]))
    return int(answer.split()[1])


async def load(server: psutil.Process, port: int, sentences: list[bytes], options: argparse.Namespace) -> bool:
    """Prints the figures, and returns whether every request succeeded."""
    connections = [await asyncio.open_connection("127.0.0.1", port) for _ in range(options.clients)]
    for number in range(WARM_UP):
        await post(*connections[number % options.clients], sentences[-1 - number])
    numbers = iter(range(options.requests))
    latencies: list[float] = []
    statuses: Counter[int] = Counter()
    started = time.perf_counter()

    async def client(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        for number in numbers:
            due = started + number / options.rate if options.rate else time.perf_counter()
            await asyncio.sleep(due - time.perf_counter())
            if time.perf_counter() - started > options.seconds:
                break
            status = await post(reader, writer, sentences[number % len(sentences)])
            statuses[status] += 1
            latencies.append(1000 * (time.perf_counter() - due))
            if len(latencies) % max(1, options.requests // 10) == 0:
                print(f"{len(latencies):9,} requests: {resident_megabytes(server):5.0f} MB", flush=True)
        writer.close()

    print(f"{0:9} requests: {resident_megabytes(server):5.0f} MB")
    await asyncio.gather(*(client(*connection) for connection in connections))
    rate = len(latencies) / (time.perf_counter() - started)
    percentiles = statistics.quantiles(latencies, n=100, method="inclusive")
    print(f"{len(latencies):,} requests from {options.clients} clients: {rate:.0f} a second; statuses {dict(statuses)}")
    print(f"median {percentiles[49]:.1f} ms, 99th percentile {percentiles[98]:.1f} ms, slowest {max(latencies):.0f} ms")
    return set(statuses) == {200}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("model", nargs="?", default="wordnet")
    parser.add_argument("--requests", type=int, default=100_000)
    parser.add_argument("--clients", type=int, default=8)
    parser.add_argument("--rate", type=float, help="requests a second")
    parser.add_argument("--seconds", type=float, default=600, help="stop after this long in any case")
    options = parser.parse_args()
    sentences = bodies()
    command = [sys.executable, "-m", "verbwsd", "serve", options.model, "--port", "0"]
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True, env=users_environment()) as server:
        try:
            for line in server.stderr:
                if ready := re.match(r"Serving .*:(\d+)/$", line):
                    threading.Thread(target=sys.stderr.writelines, args=[server.stderr], daemon=True).start()
                    sys.exit(not asyncio.run(load(server, int(ready[1]), sentences, options)))
                print(line, end="", file=sys.stderr)
            sys.exit("the server did not start")
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
