"""The ready networks by name, or others from a folder."""

import os
import threading
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from verbwsd.encoders.base import SenseNetwork
from verbwsd.encoders.weights import FORMAT, READY, read_weights
from verbwsd.errors import ModelError
from verbwsd.storage import read_manifest

if TYPE_CHECKING:
    from verbwsd.encoders.student import Student

NAMES = ("student", "teacher")
_loading = threading.Lock()


def is_network(folder: str | os.PathLike[str]) -> bool:
    """Whether `folder` holds a student or a teacher, sound or not."""
    try:
        manifest = read_manifest(Path(folder))
    except (OSError, ValueError):
        return False
    return manifest.get("format") == FORMAT and manifest.get("kind") in NAMES


def load_network(name: str | os.PathLike[str] = "student", encoder: str | None = None) -> SenseNetwork:
    """A network, loaded once in a process.

    `name` is "student", "teacher", or a folder that the recipe wrote. `encoder` is a folder with a teacher's
    pretrained encoder, to use in place of the hub's; `VERBWSD_ENCODER` can name it too.
    """
    folder = READY / name if name in NAMES else Path(name).absolute()
    with _loading:
        return _load(folder, encoder or os.environ.get("VERBWSD_ENCODER"))


def load_student(name: str | os.PathLike[str] = "student") -> "Student":
    """The network that finds verbs: the shipped one, or that in the folder `name`."""
    from verbwsd.encoders.student import Student

    if not isinstance(network := load_network(name), Student):
        raise ModelError(f"{name}: only a student network finds verbs")
    return network


@cache
def _load(folder: Path, encoder: str | None) -> SenseNetwork:
    manifest, arrays = read_weights(folder)
    if manifest["kind"] == "student":
        from verbwsd.encoders.student import Student

        return Student(folder, manifest, arrays)
    if manifest["kind"] == "teacher":
        from verbwsd.encoders.teacher import Teacher

        return Teacher(folder, manifest, arrays, encoder)
    raise ModelError(f"{folder}: holds neither a student nor a teacher")
