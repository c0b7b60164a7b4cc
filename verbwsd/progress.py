"""Progress bars and notes. Both go to stderr, so that stdout holds results alone."""

import logging
import sys
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, TypeVar

from verbwsd.errors import printable

if TYPE_CHECKING:
    from tqdm import tqdm

T = TypeVar("T")
log = logging.getLogger("verbwsd")


def _escape_controls(record: logging.LogRecord) -> bool:
    record.msg, record.args = printable(record.getMessage()), ()
    return True


log.addFilter(_escape_controls)


def bar(label: str, total: int | None, **options: Any) -> "tqdm[Any]":
    """A bar that shows only on a terminal, and only once the work has taken a second."""
    from tqdm import tqdm

    return tqdm(desc=printable(label), total=total, disable=None, leave=False, delay=1, **options)


def track(items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    if not (sys.stderr and sys.stderr.isatty()):  # No bar would show, so tqdm need not be loaded.
        yield from items
        return
    with bar(label, total) as shown:
        for item in items:
            yield item
            shown.update()
