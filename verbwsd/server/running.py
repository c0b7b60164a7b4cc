"""Load the models, and serve them until a signal comes."""

import gc
import os
import signal
import socket
import sys
from collections.abc import Sequence
from pathlib import Path

import uvicorn

from verbwsd.errors import InputError
from verbwsd.parallel import one_thread
from verbwsd.parallel.pools import cores
from verbwsd.progress import log
from verbwsd.server import answers
from verbwsd.server.app import create_app
from verbwsd.tagging.tagger import Tagger

CONNECTIONS = 1000
SECONDS_TO_FINISH = 120  # so that a client that never reads its answer cannot keep the server alive


def serve(models: Sequence[str], host: str, port: int, threads: int | None) -> None:
    """On SIGTERM or Ctrl-C it stops listening, and finishes the requests that it has accepted."""
    with _bound(host, port) as listener:
        app = create_app(_loaded(models), threads or cores())
        config = uvicorn.Config(
            app, log_level="warning", limit_concurrency=CONNECTIONS, timeout_graceful_shutdown=SECONDS_TO_FINISH
        )
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # uvicorn passes the signal on once it has finished.
        gc.freeze()  # Scanning the loaded models again would stall the request that sets it off.
        listener.listen(config.backlog)
        address, port = listener.getsockname()[:2]
        log.info("Serving %s at http://%s:%d/", ", ".join(models), f"[{address}]" if ":" in address else address, port)
        with one_thread():
            uvicorn.Server(config).run([listener])


def _bound(host: str, port: int) -> socket.socket:
    """Bound before the models load, so that a port in use is known at once."""
    try:
        family, kind, protocol, _, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))  # IPv4 first
        listener = socket.socket(family, kind, protocol)  # Only with TCP named does asyncio turn Nagle's delay off.
        if os.name == "posix":
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind(address)
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", error)
        raise InputError(f"cannot listen on {host}, port {port}: {cause}; choose another --host or --port") from None
    return listener


def _loaded(models: Sequence[str]) -> dict[str, Tagger]:
    """Clients know a folder by its last name. Each model answers once, so that no request waits for its parts."""
    taggers = {}
    for model in dict.fromkeys(models):
        if (name := Path(os.path.abspath(model)).name) in taggers:
            raise InputError(f"two models would be served as {name!r}; rename a folder")
        taggers[name] = Tagger(model)
        answers.tagged(taggers[name], ["They keep running."], 1, 0.0)
        answers.predicted(taggers[name], ["They [keep] running."], 1)
    return taggers
