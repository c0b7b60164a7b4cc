"""Bundles: folders of plain arrays under a JSON manifest. Writers take a lock; readers need none."""

import hashlib
import io
import json
import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from verbwsd.progress import log
from verbwsd.storage.files import home, replacing

Array = NDArray[Any]
Bundle = tuple[dict[str, Any], dict[str, Array]]
MANIFEST = "manifest.json"
ARRAY_FILE = re.compile(r"[a-z][a-z0-9_.-]*\.[0-9a-f]{16}\.npy")
_LOCK = ".lock"


def digest(data: bytes | memoryview) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def is_bundle_file(path: Path) -> bool:
    """Whether the name is that of an array, the lock, or what a killed save left."""
    return bool(ARRAY_FILE.fullmatch(path.name) or re.fullmatch(r"\..+\.partial", path.name) or path.name == _LOCK)


@contextmanager
def holding(folder: Path) -> Iterator[None]:
    """Keep other writers, in any process or thread, out of a bundle's folder. The holder may itself save there.

    A folder that does not exist has nothing to lose, and is not made.
    """
    from filelock import FileLock, Timeout

    if not folder.is_dir():
        yield
        return
    lock = FileLock(folder.resolve() / _LOCK, is_singleton=True)
    try:
        lock.acquire(timeout=2)
    except Timeout:
        log.info("Waiting for another run that is writing %s", folder)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def write_bundle(folder: Path, manifest: Mapping[str, Any], arrays: Mapping[str, Array]) -> str:
    """Save a bundle, and return its checksum.

    Arrays are named by content and the manifest is replaced last, so a crash keeps the old bundle.
    """
    folder.mkdir(parents=True, exist_ok=True)
    with holding(folder):
        before, files = os.listdir(folder), {}
        sealed = None
        try:
            for name, array in arrays.items():
                files[name] = _write_array(folder, name, array)
            content = {**manifest, "arrays": files}
            checksum = _checksum(content)
            with replacing(folder / MANIFEST) as stream:
                stream.write(sealed := json.dumps({**content, "checksum": checksum}).encode())
        finally:
            # Whichever manifest stands keeps its arrays; the other's go.
            is_new = (folder / MANIFEST).is_file() and (folder / MANIFEST).read_bytes() == sealed
            for path in folder.iterdir():
                if is_bundle_file(path) and path.name not in (*(files.values() if is_new else before), _LOCK):
                    with suppress(PermissionError):  # Windows keeps a mapped file; a later save removes it.
                        path.unlink()
    return checksum


def _write_array(folder: Path, name: str, array: Array) -> str:
    buffer = io.BytesIO()
    np.save(buffer, array, allow_pickle=False)
    path = folder / f"{name}.{digest(buffer.getbuffer())}.npy"
    if not ARRAY_FILE.fullmatch(path.name):
        raise ValueError(f"{name!r} cannot name an array: use lower-case letters, digits and _ . -")
    if not (path.is_file() and _is_intact(path)):  # One that is there may be mapped, and Windows cannot replace that.
        with replacing(path) as stream:
            stream.write(buffer.getbuffer())
    return path.name


def _is_intact(array_file: Path) -> bool:
    with array_file.open("rb") as stream:
        return array_file.name.endswith(f".{hashlib.file_digest(stream, 'sha256').hexdigest()[:16]}.npy")


def _checksum(manifest: Mapping[str, Any]) -> str:
    return digest(json.dumps({name: value for name, value in manifest.items() if name != "checksum"}).encode())


def is_sealed(manifest: Mapping[str, Any]) -> bool:
    return manifest.get("checksum") == _checksum(manifest)


def read_manifest(folder: Path) -> dict[str, Any]:
    """The manifest, unchecked. Raises OSError or ValueError if it is missing or is no JSON object."""
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
    except (ValueError, RecursionError):
        raise ValueError(f"{MANIFEST} is not valid JSON") from None
    if not isinstance(manifest, dict):
        raise ValueError(f"{MANIFEST} is not a JSON object")
    return manifest


def read_arrays(folder: Path, manifest: dict[str, Any]) -> dict[str, Array]:
    if not is_sealed(manifest):
        raise ValueError(f"{MANIFEST} does not match its checksum")
    arrays = {}
    for name, file in manifest["arrays"].items():
        if not ARRAY_FILE.fullmatch(file):
            raise ValueError(f"{file!r} is not the name of an array")
        if not _is_intact(folder / file):
            raise ValueError(f"{file} does not match its checksum")
        arrays[name] = np.asarray(np.load(folder / file, mmap_mode="r", allow_pickle=False))
    return arrays


def read_bundle(folder: Path, accept: Callable[[dict[str, Any]], None] = lambda _: None) -> Bundle:
    """Check a bundle and map its arrays into memory. Raises OSError or ValueError if it is damaged.

    `accept` sees the manifest first, and may raise to refuse it.
    """
    last_failure = None
    while True:
        written = (folder / MANIFEST).stat()
        manifest = read_manifest(folder)
        accept(manifest)
        try:
            return manifest, read_arrays(folder, manifest)
        except FileNotFoundError as error:
            # A save removes the old arrays once its manifest stands. Only the same manifest failing twice is damage.
            failure = written.st_ino, written.st_mtime_ns, error.filename
            if failure == last_failure:
                raise ValueError(f"{Path(error.filename).name} is missing") from None
            last_failure = failure


def built_once(name: str, build: Callable[[], Bundle]) -> Bundle:
    """Read a bundle from the user's cache, building it under a lock if it is missing or damaged."""
    folder = home() / "compiled" / name
    with suppress(OSError, ValueError):
        return read_bundle(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with holding(folder):
        with suppress(OSError, ValueError):
            return read_bundle(folder)
        bundle = build()
        write_bundle(folder, *bundle)
        return bundle
