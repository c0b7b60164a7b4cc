"""Write a user's output whole, and never over an input.

Whatever opens a user's file calls `note_input`, and whatever writes one goes through `atomic_file`. Files are told
apart by inode, so links, other spellings of a path and the file on stdin are all recognised.
"""

import os
import stat
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from verbwsd.errors import InputError
from verbwsd.storage.bundles import MANIFEST, is_bundle_file
from verbwsd.storage.files import replacing
from verbwsd.storage.model_folders import is_model

# Device and inode; and size and time of change, since a long-lived process sees inodes reused.
_Identity = tuple[int, int, int, int]
_REMEMBERED = 100_000


@dataclass
class _Record:
    inputs: deque[_Identity] = field(default_factory=lambda: deque(maxlen=_REMEMBERED))
    # Reading our own output back does not stop us from writing it again, as when a notebook's cell is rerun.
    written: deque[_Identity] = field(default_factory=lambda: deque(maxlen=_REMEMBERED))
    # What the running command will write, by device and inode. Outside a command no output is known beforehand.
    outputs: dict[tuple[int, int], str] | None = None


_record = _Record()


def _identity(file: Path | int) -> _Identity | None:
    """None for what cannot be overwritten: a pipe, a device, or nothing."""
    with suppress(OSError):
        status = os.stat(file)
        if stat.S_ISREG(status.st_mode) and status.st_ino:
            return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns
    return None


def _also_an_input(output: object) -> InputError:
    return InputError(f"{output}: is also an input; name another file for the output")


@contextmanager
def one_command() -> Iterator[None]:
    """Keep a record for one command alone, so that an input that is one of its outputs is refused on sight."""
    global _record
    outputs = {}
    with suppress(OSError, ValueError):  # Stdout may be no file at all.
        if redirected := _identity(sys.stdout.fileno()):
            outputs[redirected[:2]] = "the file that stdout is sent to"
    before, _record = _record, _Record(outputs=outputs)
    try:
        yield
    finally:
        _record = before


def note_input(file: Path | int) -> None:
    """Protect a file, given by its path or its open descriptor, from being written over."""
    if identity := _identity(file):
        _record.inputs.append(identity)  # First, so that the file is safe even from a caller that carries on.
        if _record.outputs and identity[:2] in _record.outputs:
            raise _also_an_input(_record.outputs[identity[:2]])


def check_output(path: Path | None) -> None:
    """Refuse a folder, an input or a model's own file. Call it before long work, to fail early; writing does too."""
    if path is None or str(path) == "-":
        return
    if path.is_dir():
        raise InputError(f"{path}: is a folder; name a file")
    target = path.resolve()
    if (target.name.lower() == MANIFEST or is_bundle_file(target)) and is_model(target.parent):
        raise InputError(f"{path}: is part of a model; name another file for the output")
    if identity := _identity(path):
        if identity in _record.inputs and identity not in _record.written:
            raise _also_an_input(path)
        if _record.outputs is not None:
            _record.outputs[identity[:2]] = str(path)


@contextmanager
def atomic_file(path: Path) -> Iterator[IO[bytes]]:
    """Write to `path` so that it holds either its old content or all of the new."""
    check_output(path)
    if path.exists() and not path.is_file():  # A pipe or a device must not be replaced.
        with path.open("wb") as stream:
            yield stream
        return
    old = _identity(path)
    with replacing(path.resolve()) as stream:
        yield stream
        check_output(path)  # A streamed output is opened before its inputs are.
    if new := _identity(path):
        _record.written.append(new)
    if old and _record.outputs:
        _record.outputs.pop(old[:2], None)  # That inode is free now, and may come back as any file.


def write_file(path: Path, content: str | bytes) -> None:
    with atomic_file(path) as stream:
        stream.write(content.encode() if isinstance(content, str) else content)
