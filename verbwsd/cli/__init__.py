"""Thin Typer commands over the API."""

import atexit
import gc
import logging
import os
import sys

from verbwsd.errors import VerbWSDError, printable


def main() -> None:
    gc.set_threshold(100_000)  # Imports and corpora make many lasting objects and little garbage.
    from verbwsd.cli import experiments, models, serve, text, upkeep  # noqa: F401  (importing registers them)
    from verbwsd.cli.app import app
    from verbwsd.progress import log

    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    log.propagate = False
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    atexit.register(gc.freeze)  # Spares a last, slow collection.
    try:
        app(prog_name="verbwsd")
    except VerbWSDError as error:
        sys.exit(f"Error: {error}")
    except BrokenPipeError:  # as in `verbwsd tag big.txt | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except OSError as error:
        sys.exit(printable(f"Error: {error.filename}: {error.strerror}" if error.filename else f"Error: {error}"))
