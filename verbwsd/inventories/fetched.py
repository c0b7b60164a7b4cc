"""Others' text, which an inventory fetches when it is first asked to describe a sense."""

import threading
from collections.abc import Callable
from functools import cache
from typing import TypeVar

from verbwsd.errors import ResourceError
from verbwsd.progress import log

T = TypeVar("T")


def tried_once(what: str, fetch: Callable[[], T]) -> Callable[[], T | None]:
    """Wrap `fetch` so that a process calls it once. If it fails, there is one note and the result is None."""
    lock = threading.Lock()

    @cache
    def attempt() -> T | None:
        try:
            return fetch()
        except (ResourceError, OSError) as error:
            cause = str(error).splitlines()[0].rstrip(":")
            log.warning("%s's definitions are left empty: %s. Offline, see verbwsd setup --from", what, cause)
            return None

    def locked() -> T | None:
        with lock:
            return attempt()

    return locked
