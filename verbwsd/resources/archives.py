"""Unpack the regular files of zip and tar archives."""

import gzip
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, cast

from verbwsd.errors import ResourceError

Members = Iterator[tuple[str, IO[bytes]]]


def zip_members(path: Path) -> Members:
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            if not member.is_dir():
                yield member.filename, archive.open(member)


def tar_members(stream: IO[bytes]) -> Members:
    with tarfile.open(fileobj=stream, mode="r|*") as archive:
        for member in archive:
            if member.isfile() and (content := archive.extractfile(member)):
                yield member.name, content


def unpack_archive(path: Path, folder: Path) -> None:
    """Unpack a .tar.gz, or a zip file such as a wheel."""
    try:
        if path.name.endswith(".tar.gz"):
            with gzip.open(path) as stream:
                unpack(tar_members(cast(IO[bytes], stream)), folder)
                stream.read()  # gzip checks its sum only at the end, and tar takes a cut between files for one.
        else:
            unpack(zip_members(path), folder)
    except (zipfile.BadZipFile, tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise ResourceError(f"{path}: the archive is damaged ({error}); download it again") from None


def unpack(members: Iterable[tuple[str, IO[bytes]]], folder: Path) -> None:
    """Write an archive's members as plain files: no links, no modes, nothing outside `folder`."""
    root = folder.resolve()
    for name, content in members:
        path = (root / name).resolve()
        if not path.is_relative_to(root):
            raise ResourceError(f"the archive member {name!r} would land outside its folder")
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as stream:
            shutil.copyfileobj(content, stream)
