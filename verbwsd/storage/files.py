"""Where our own files live, and how one is replaced whole."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO


def home() -> Path:
    """The folder for resources and caches."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("VERBWSD_HOME") or user_cache_path("verbwsd")).expanduser().absolute()


def partial_name(path: Path) -> Path:
    """A new, hidden name beside `path`, under which it is written until it is whole."""
    return path.with_name(f".{path.name[:50]}.{os.urandom(4).hex()}.partial")


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Write to `path` so that it holds either its old content or all of the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = partial_name(path)
    try:
        with partial.open("xb") as stream:
            if path.exists():
                partial.chmod(path.stat().st_mode)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(path)
    except OSError as error:
        if error.filename in (None, str(partial)):
            error.filename = str(path)
        raise
    finally:
        partial.unlink(missing_ok=True)
