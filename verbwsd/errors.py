"""The errors that verbwsd raises for problems a user can fix."""

import re
from collections.abc import Iterable, Sequence

# What a terminal would obey and not show: control characters but tab and newline, and changes of writing direction.
_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    r"""The text with its control characters escaped.

    >>> print(printable("runs\x1b[2J"))
    runs\x1b[2J
    """
    return _CONTROL.sub(lambda control: ascii(control[0])[1:-1], text)


class VerbWSDError(Exception):
    """Base class; the message names the file, the place and the cause."""

    def __str__(self) -> str:
        return printable(super().__str__())  # Messages quote users' files.


class InputError(VerbWSDError, ValueError):
    """A corpus, key, sentence or option is malformed."""


class ModelError(VerbWSDError):
    """A model cannot be saved or loaded."""


class ResourceError(VerbWSDError):
    """A download, data set or optional package is not available."""


def unknown_name(kind: str, name: str, known: Iterable[str]) -> InputError:
    from difflib import get_close_matches

    choices = sorted(known)
    close = get_close_matches(name, choices, n=1)
    hint = f" Did you mean {close[0]!r}?" if close else ""
    return InputError(f"unknown {kind} {name!r}.{hint} Choose from: {preview(choices, 50) or '(none)'}")


def missing_extra(purpose: str, extra: str) -> ResourceError:
    return ResourceError(f"{purpose} needs the {extra!r} extra: run pip install '.[{extra}]' in the verbwsd checkout")


def preview(items: Sequence[str], most: int = 5) -> str:
    rest = f" and {len(items) - most} more" if len(items) > most else ""
    return ", ".join(items[:most]) + rest
