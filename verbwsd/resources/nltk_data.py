"""Corpora from NLTK's data collection."""

import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from verbwsd.errors import ResourceError
from verbwsd.progress import track
from verbwsd.resources.archives import Members, tar_members, unpack, unpack_archive
from verbwsd.resources.conda import download_package
from verbwsd.resources.download import download
from verbwsd.resources.installing import from_any_source, installing, resource_folder

# The corpora that the product reads, with the SHA-256 of each zip file. Any other is checked against NLTK's index.
PACKAGES = {
    "wordnet": "cbda5ea6eef7f36a97a43d4a75f85e07fccbb4f23657d27b4ccbc93e2646ab59",
    "semcor": "126fa2e829ab63edd5b3fd9de45ef1d60d6880e01e25abc55b5ac7918a824655",
    "propbank": "320eee3cd06a15b5daac578d494ae109dc2414d9ea941bf9cc514796b6b1547a",
    "senseval": "fbcb658b562969e47a19a45e04c452d874755d157db936d815ca391ca88bfdea",
    "treebank": "9da92d76c3666cfb6cddeaed0f7e86b344cce0f0928a286d439e555f19c37399",
    "brown": "9b275f9b3b95d7bd66ccfb7cd259f445a13bbe5d1f4107aba09fd3e8364bafa6",
}
HOST = "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages"
BENEPAR_INDEX = "https://kitaev.com/benepar/index.xml"
# The package holds no programs, so the Linux build serves every platform.
_CONDA_PACKAGE = (
    "linux-64/nltk_data-2022.05.27-ha770c72_0.tar.bz2",
    "d29646b53ef23631c7ce77058ef4523531b31b307e960c5225a4af2c0690ef3e",
)


def nltk_corpus(name: str) -> Path:
    """The folder of an NLTK corpus: where it is installed, else fetched into our cache."""
    ours = _installed(name)
    if ours.is_dir():
        return ours
    found = _find_in(_nltk_search_path(), name)
    if found and found.is_dir():
        return found
    with installing() as scratch:
        if ours.is_dir():
            return ours
        if found:
            install(found, name, scratch)
        else:
            from_any_source(
                f"NLTK's {name} corpus",
                lambda: _from_makers(name, scratch),
                lambda: _from_conda_forge(name, scratch),
            )
    return ours


def benepar_model(name: str) -> Path:
    """The folder of a published benepar model, which its makers list in an index like NLTK's."""
    for folder in (_installed(name), *(folder / "models" / name for folder in _nltk_search_path())):
        if os.path.isdir(folder):
            return folder
    with installing() as scratch:
        try:
            if not _installed(name).is_dir():
                _from_index(BENEPAR_INDEX, name, scratch)
        except ResourceError as error:
            raise ResourceError(
                f"cannot fetch the benepar model {name!r}: {error}\nName a model's folder with --parser benepar:FOLDER"
            ) from None
    return _installed(name)


def _installed(name: str) -> Path:
    return resource_folder() / "nltk_data" / "corpora" / name


def _nltk_search_path() -> Iterator[Path]:
    """The folders of `nltk.data.path`, without the second that importing NLTK takes."""
    if nltk := sys.modules.get("nltk"):
        yield from (Path(str(folder)) for folder in nltk.data.path)
    yield from (Path(folder) for folder in os.environ.get("NLTK_DATA", "").split(os.pathsep) if folder)
    prefix = Path(sys.prefix)
    for parent in (Path.home(), prefix, prefix / "share", prefix / "lib", os.environ.get("APPDATA", prefix)):
        yield Path(parent) / "nltk_data"
    for system in ("/usr/share", "/usr/local/share", "/usr/lib", "/usr/local/lib"):
        yield Path(system) / "nltk_data"


def _find_in(folders: Iterable[Path], name: str) -> Path | None:
    places = (folder / "corpora" / file for folder in folders for file in (name, f"{name}.zip"))
    return next((place for place in places if os.path.exists(place)), None)


def install_found(offered: Iterable[Path], scratch: Path) -> list[str]:
    """Take the corpora among `offered`: NLTK's zip files, and the folders of an `nltk_data/corpora`."""
    found = {
        path.stem: path
        for path in offered
        if path.stem in PACKAGES and (path.suffix == ".zip" or (path.parent.name == "corpora" and path.is_dir()))
    }
    for name, place in found.items():
        install(place, name, scratch)
    return list(found)


def install(source: Path, name: str, scratch: Path) -> None:
    """Take a corpus from its folder or its zip file."""
    if source.is_dir():
        shutil.copytree(source, scratch / name, copy_function=shutil.copyfile)
    else:
        unpack_archive(source, scratch)
    _publish(name, scratch)


def _publish(name: str, scratch: Path) -> None:
    if not (scratch / name).is_dir():
        raise ResourceError(f"the archive holds no {name} folder")
    if not _installed(name).exists():
        _installed(name).parent.mkdir(parents=True, exist_ok=True)
        (scratch / name).rename(_installed(name))


def _from_makers(name: str, scratch: Path) -> None:
    if name in PACKAGES:
        install(download(f"{HOST}/packages/corpora/{name}.zip", scratch, PACKAGES[name]), name, scratch)
    else:
        _from_index(f"{HOST}/index.xml", name, scratch)


def _from_index(index: str, name: str, scratch: Path) -> None:
    from xml.etree import ElementTree

    try:
        packages = ElementTree.parse(download(index, scratch, None)).iter("package")
        package = {package.get("id"): package.attrib for package in packages}[name]
        url, checksum = package["url"], package.get("sha256_checksum") or f"md5:{package['checksum']}"
    except (ElementTree.ParseError, KeyError):
        raise ResourceError(f"{index} does not list {name}") from None
    install(download(url, scratch, checksum), name, scratch)


def _from_conda_forge(name: str, scratch: Path) -> None:
    """One large archive holds every corpus, so take all that we may need in one pass."""
    import indexed_bzip2

    names = {name, *PACKAGES}

    def needed(members: Members) -> Members:
        for path, content in track(members, "Unpacking NLTK's data"):
            if (match := re.search(r"nltk_data/corpora/(([^/]+)/.+)", path)) and match[2] in names:
                yield match[1], content

    archive = download_package(*_CONDA_PACKAGE, scratch)
    with indexed_bzip2.open(str(archive), parallelization=os.cpu_count()) as stream:
        unpack(needed(tar_members(stream)), scratch)
    for corpus in names:
        _publish(corpus, scratch)
