"""spaCy's English pipelines."""

import json
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from verbwsd.errors import ResourceError, VerbWSDError, missing_extra
from verbwsd.resources.archives import unpack_archive
from verbwsd.resources.conda import download_package
from verbwsd.resources.download import download
from verbwsd.resources.installing import from_any_source, installing, resource_folder

DEFAULT = "en_core_web_md"
VERSION = "3.8.0"
RELEASES = "https://github.com/explosion/spacy-models/releases/download"
_NAMED = re.compile(r"(en_core_web_(?:sm|md|lg|trf))(?:-(\d+\.\d+)\.)?")


class Release(NamedTuple):
    wheel_sha256: str
    conda_build: str
    conda_sha256: str


PUBLISHED = {
    "en_core_web_sm": Release(
        "1932429db727d4bff3deed6b34cfc05df17794f4a52eeb26cf8928f7c1a0fb85",
        "pyhd8ed1ab_0",
        "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121",
    ),
    "en_core_web_md": Release(
        "5e6329fe3fecedb1d1a02c3ea2172ee0fede6cea6e4aefb6a02d832dba78a310",
        "pyhd8ed1ab_0",
        "7f17980c348cfb26040533a7f94aa228740375c5645256b1861a52a546f14a6c",
    ),
    "en_core_web_lg": Release(
        "293e9547a655b25499198ab15a525b05b9407a75f10255e405e8c3854329ab63",
        "pyhd8ed1ab_0",
        "7f327ddbca8c1a72d9e2540dfdb11c1a6a0d2303b56d0f0f9420a8c8565850c5",
    ),
    "en_core_web_trf": Release(
        "272a31e9d8530d1e075351d30a462d7e80e31da23574f1b274e200f3fff35bf5",
        "pyh55bf090_0",
        "7e22de22a48a29d45fb04a372dd5d2dc25b969a4ffaade924d7c0a3c805f2eaf",
    ),
}


def spacy_pipeline(name: str) -> Path:
    """The folder of a pipeline, given as a package name or a path."""
    if (Path(name) / "config.cfg").is_file():
        return Path(name).absolute()
    if name == "en_core_web_trf" and not find_spec("spacy_curated_transformers"):
        raise missing_extra("the trf parser", "trf")
    spec = find_spec(name) if name.isidentifier() else None
    if spec and spec.origin and (found := next(Path(spec.origin).parent.glob("*/config.cfg"), None)):
        return found.parent
    if name not in PUBLISHED:
        raise ResourceError(
            f"the spaCy pipeline {name!r} is neither an installed package nor a folder; "
            "install it, or choose sm, md, lg, trf or benepar"
        )
    if not _installed(name).is_dir():
        with installing() as scratch:
            if not _installed(name).is_dir():
                from_any_source(
                    f"spaCy's {name}", lambda: _from_makers(name, scratch), lambda: _from_conda_forge(name, scratch)
                )
    return _installed(name)


@contextmanager
def reading_pipeline(folder: Path) -> Iterator[None]:
    """Turn a failure to read a pipeline's files into advice that fits where it came from."""
    try:
        yield
    except (VerbWSDError, MemoryError):
        raise
    except Exception as error:  # spaCy passes on whatever its many readers raise.
        if folder.is_relative_to(resource_folder()):
            advice = "Delete that folder and run the command again, which fetches it anew"
        elif (folder.parent / "__init__.py").is_file():
            advice = f"Install it again, or run pip uninstall {folder.parent.name} to let verbwsd fetch its own copy"
        else:
            advice = "Restore it if it is damaged, and install the packages that it needs"
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise ResourceError(f"cannot load the spaCy pipeline in {folder}: {cause}\n{advice}") from None


def pipeline_version(folder: Path) -> str:
    with reading_pipeline(folder):
        meta = json.loads((folder / "meta.json").read_bytes())
        return f"{meta['lang']}_{meta['name']}-{meta['version']}"


def _installed(name: str) -> Path:
    return resource_folder() / "spacy" / name


def install_found(offered: Iterable[Path], scratch: Path) -> list[str]:
    """Take every published pipeline among `offered`: its folder, or the makers' .whl or .tar.gz."""
    names, other_versions = set(), {}
    for path in offered:
        is_archive = path.name.endswith((".whl", ".tar.gz"))
        if not (named := _NAMED.match(path.name)) or not (is_archive or (path / "config.cfg").is_file()):
            continue
        name, series = named.groups()
        if series and not VERSION.startswith(f"{series}."):
            other_versions[name] = path
            continue
        names.add(name)
        if not _installed(name).exists():
            if is_archive:
                unpack_archive(path, scratch / name)
            else:
                shutil.copytree(path, scratch / name, copy_function=shutil.copyfile)
            _publish(name, scratch / name)
    for name in other_versions.keys() - names:
        raise ResourceError(f"{other_versions[name]}: made for another spaCy; verbwsd needs {name}-{VERSION}")
    return sorted(names)


def _publish(name: str, unpacked: Path) -> None:
    if not (config := next(unpacked.rglob("config.cfg"), None)):
        raise ResourceError(f"the archive of {name} holds no pipeline")
    _installed(name).parent.mkdir(exist_ok=True)
    config.parent.rename(_installed(name))


def _from_makers(name: str, scratch: Path) -> None:
    url = f"{RELEASES}/{name}-{VERSION}/{name}-{VERSION}-py3-none-any.whl"
    install_found([download(url, scratch, PUBLISHED[name].wheel_sha256)], scratch)


def _from_conda_forge(name: str, scratch: Path) -> None:
    from rattler.package_streaming import extract

    release = PUBLISHED[name]
    file = f"noarch/spacy-model-{name}-{VERSION}-{release.conda_build}.conda"
    extract(download_package(file, release.conda_sha256, scratch), scratch / "package")
    _publish(name, scratch / "package" / "site-packages")
