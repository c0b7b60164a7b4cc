"""The words of PropBank's frames and VerbNet's classes: fetched once, from the commits that the ids are from."""

import hashlib
import tarfile
from collections.abc import Callable
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from verbwsd.errors import ResourceError
from verbwsd.inventories.fetched import tried_once
from verbwsd.lexicon.lookup import Lookup, compile_lookup
from verbwsd.storage import Bundle, built_once


class Source(NamedTuple):
    url: str
    folder: str  # of the XML files in the archive
    sha256: str  # of those files in the order of their names; GitHub does not keep an archive's bytes the same


SOURCES = {
    "PropBank": Source(
        "https://github.com/propbank/propbank-frames/archive/c66e0ccf28b53f00051b187db83e937b5bee2e32.tar.gz",
        "frames",
        "e7a7147d2a9ae384cd9309bceb46a4cccfa04bfd7a4f12ae8364753b1219549f",
    ),
    "VerbNet": Source(
        "https://github.com/cu-clear/verbnet/archive/ae8e9cfdc2c0d3414b748763612f1a0a34194cc1.tar.gz",
        "verbnet3.4",
        "69a52bfdf706d7c4d56979642ccfc1bce3238b17a431cd5ccc483849431f11a1",
    ),
}


def xml_files(name: str, archive: Path) -> list[bytes]:
    """The XML files of the source `name`, which `archive` must hold exactly."""
    from verbwsd.resources.archives import tar_members

    source = SOURCES[name]
    try:
        with archive.open("rb") as stream:
            members = ((PurePosixPath(path), content) for path, content in tar_members(stream))
            files = {path.name: content.read() for path, content in members if path.match(f"{source.folder}/*.xml")}
    except (tarfile.TarError, EOFError) as error:
        raise ResourceError(f"{archive.name}: not an archive of {name} ({error})") from None
    contents = [files[file] for file in sorted(files)]
    if hashlib.sha256(b"".join(contents)).hexdigest() != source.sha256:
        raise ResourceError(f"{archive.name}: does not hold the files of {source.url}")
    return contents


def _compile(name: str, files: list[bytes]) -> Bundle:
    from verbwsd.inventories.frame_files import rolesets, verb_classes

    texts: dict[str, Any]
    if name == "PropBank":
        texts = {roleset.id: [roleset.name, roleset.verbs, roleset.examples] for roleset in rolesets(files)}
    else:
        texts = {found.id: [list(found.members), found.examples] for found in verb_classes(files)}
    return {}, compile_lookup("texts", texts)


def _fetch(name: str) -> list[bytes]:
    from verbwsd.resources.download import download
    from verbwsd.resources.installing import installing

    with installing() as scratch:
        return xml_files(name, download(SOURCES[name].url, scratch, None))


def _texts(name: str, files: Callable[[], list[bytes]] | None = None) -> Lookup:
    bundle = built_once(f"{name.lower()}-texts-1", lambda: _compile(name, files() if files else _fetch(name)))
    return Lookup("texts", bundle[1])


def install_found(source: Path) -> list[str]:
    """Take PropBank and VerbNet from the archives that are, or lie under, `source`. Returns what was found."""
    found = []
    for archive in [source] if source.is_file() else sorted(source.rglob("*.tar.gz")):
        for name in SOURCES:
            if name.lower() in archive.name.lower() or archive.name.startswith(SOURCES[name].folder):
                _texts(name, partial(xml_files, name, archive))
                found.append(name)
    return found


propbank_texts = tried_once("PropBank", partial(_texts, "PropBank"))
verbnet_texts = tried_once("VerbNet", partial(_texts, "VerbNet"))
