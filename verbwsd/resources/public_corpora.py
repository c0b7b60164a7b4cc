"""Benchmark corpora by name, from pinned public copies."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from verbwsd.errors import ResourceError
from verbwsd.progress import log
from verbwsd.resources.download import download
from verbwsd.resources.installing import installing, resource_folder
from verbwsd.storage import write_file

HOST = "https://raw.githubusercontent.com"


@dataclass(frozen=True)
class PublicFile:
    collection: str
    address: str  # repository/commit/path
    sha256: str

    @property
    def path(self) -> Path:
        return resource_folder() / self.collection / self.address.rpartition("/")[2]

    def matches(self, path: Path) -> bool:
        return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == self.sha256


@dataclass(frozen=True)
class PublicCorpus:
    text: PublicFile
    key: PublicFile | None = None
    sensemap: PublicFile | None = None


CREDITS = {
    "senseval2": "Senseval-2 English lexical sample: verbs tagged at the University of Pennsylvania (Palmer, "
    "Fellbaum, Cotton, Delfs, Dang and colleagues), nouns and adjectives at Brighton (Kilgarriff). The text is "
    "under LDC and BNC copyright: use it for research, and do not pass it on.",
    "allwords": "Unified all-words sets: Raganato, Camacho-Collados and Navigli (2017), from the Senseval and "
    "SemEval tasks. Part of the text is under LDC copyright: use it for research, and do not pass it on.",
}
_CLUSTERS = "gitpan/Text-SenseClusters/92e2a875b3171e6bb9f96f8e46cf3683a8194168/samples/Data"
_IMS = "kanghj/embeddings_ims/31956ae402cd5636f6113ec497cb737cd0189010"
_TASK = f"{_IMS}/answers+misc/tasks/english-lex-sample"
_UNIFIED = (
    "luofuli/word-sense-disambiguation/6854181cc91d4f2d89d5e6577cd93d72f74a04d2/data/All_Words_WSD/Evaluation_Datasets"
)
_SENSEMAP = PublicFile(
    "senseval2", f"{_TASK}/sensemap", "627d19cbd14d3df1567080e34a387d5ce7666e97205eb4440ff6aa5e32dcbdbc"
)


def _unified(name: str, text_sha256: str, key_sha256: str) -> PublicCorpus:
    return PublicCorpus(
        PublicFile("allwords", f"{_UNIFIED}/{name}/{name}.data.xml", text_sha256),
        PublicFile("allwords", f"{_UNIFIED}/{name}/{name}.gold.key.txt", key_sha256),
    )


PUBLIC_CORPORA = {
    "senseval2:train": PublicCorpus(
        PublicFile(
            "senseval2",
            f"{_CLUSTERS}/eng-lex-sample.training.xml.gz",
            "19fa9893937def86b2d00faaf53759dcc292b514d89cc32e6180e0b6553ceec8",
        ),
        sensemap=_SENSEMAP,
    ),
    "senseval2:test": PublicCorpus(
        PublicFile(
            "senseval2",
            f"{_IMS}/corpora/english-lex-sample/test/eng-lex-samp.evaluation.xml",
            "a12a041964147cb2d68e2969164d9aac99ecfc54ab63e2524fc684db0d8f6b09",
        ),
        PublicFile("senseval2", f"{_TASK}/key", "56a7bd27cf3b6b2a45dd592b91371801941d52e1efca23b4ce12ec0996f34d50"),
        _SENSEMAP,
    ),
    "allwords:all": _unified(
        "ALL",
        "27a9da01b6d4a1e4dc7c76d15148a38eaa56cc0df371cae4416d04e541b6fe36",
        "0bf2ffc38f572587c72b59ea928da676423b99b5a54bd1a83eb4848b517d3170",
    ),
    "allwords:semeval2007": _unified(
        "semeval2007",
        "ff0cb1350acf7d0bf09f05b18c537870c8205f12daa2510099674a227c149f38",
        "06dce0b5892bb5c625ebfd8755d1a31a5a04df6882709aa29c1dcd44befb3b41",
    ),
}


def public_file(file: PublicFile) -> Path:
    if file.matches(file.path):
        return file.path
    with installing() as scratch:
        log.info("Fetching %s. %s", file.path.name, CREDITS[file.collection])
        try:
            fetched = download(f"{HOST}/{quote(file.address)}", scratch, file.sha256)
        except ResourceError as error:
            raise ResourceError(
                f"{error}\nOffline, put the published {file.path.name} in {file.path.parent}, "
                "or run: verbwsd setup --from FOLDER"
            ) from None
        write_file(file.path, fetched.read_bytes())
    return file.path


def install_found(offered: Iterable[Path]) -> list[str]:
    """Take the published files among `offered`, known by name and checksum."""
    files = {file.path.name: file for corpus in PUBLIC_CORPORA.values() for file in vars(corpus).values() if file}
    taken = set()
    for path in offered:
        if (file := files.get(path.name)) and file.matches(path):
            if not file.matches(file.path):
                write_file(file.path, path.read_bytes())
            taken.add(f"{file.collection}/{file.path.name}")
    return sorted(taken)
