"""Plain text for the teacher to label, from NLTK's data. Corpora that are for research alone are left out."""

import html
import re
from collections.abc import Iterator
from pathlib import Path

from verbwsd.lexicon import wordnet
from verbwsd.parsing import sentences

_MARKUP = r"<[^>]*>"
_SLASH_TAGS = r"/[^\s/]+(?=\s)"
# Each corpus's files, what to remove from them, and whether a line ends a sentence.
CORPORA = {
    "abc": ("*.txt", "", True),
    "brown": ("c[a-r][0-9][0-9]", _SLASH_TAGS, True),
    "comparative_sentences": ("labeledSentences.txt", rf"{_MARKUP}|^[\d*].*", True),
    "europarl_raw": ("english/*.en", "", True),
    "gutenberg": ("[abce][!il]*.txt", "_", False),
    "inaugural": ("19*.txt", "", True),
    "masc_tagged": ("*/*.txt", r"_[^\s_]+(?=\s)", True),
    "movie_reviews": ("*/*.txt", "", True),
    "pil": ("*.sgml", _MARKUP, True),
    "problem_reports": ("[a-z]*", _SLASH_TAGS, True),
    "product_reviews_1": ("*_*.txt", r"^.*##|^\[t\]|^\*.*", True),
    "product_reviews_2": ("*_*.txt", r"^.*##|^\[t\]|^\*.*", True),
    "pros_cons": ("Integrated*.txt", _MARKUP, True),
    "qc": ("t*.txt", r"^\S+", True),
    "rte": ("*.xml", _MARKUP, True),
    "sentence_polarity": ("rt-*", "", True),
    "state_union": ("*.txt", "", True),
    "subjectivity": ("*.5000", "", True),
    "webtext": ("*.txt", r"^[\w #]{1,30}: ", True),
}


def fetch(folder: Path) -> None:
    """Unpack the corpora into `folder`, from the one archive that holds them all."""
    import indexed_bzip2

    from verbwsd.resources.archives import tar_members, unpack
    from verbwsd.resources.conda import download_package

    partial = folder.with_name(f"{folder.name}.partial")
    archive = download_package("nltk_data ==2022.05.27", "linux-64", folder.parent)
    wanted = re.compile(rf"nltk_data/corpora/((?:{'|'.join(CORPORA)})/.+)")
    with indexed_bzip2.open(str(archive)) as stream:
        unpack(
            ((found[1], content) for path, content in tar_members(stream) if (found := wanted.search(path))), partial
        )
    partial.rename(folder)
    archive.unlink()


def texts(folder: Path) -> Iterator[str]:
    """The corpora's sentences, then WordNet's glosses of other words than verbs."""
    for name, (pattern, removed, by_line) in CORPORA.items():
        for path in sorted((folder / name).glob(pattern)):
            text = html.unescape(re.sub(removed, "", path.read_text("utf-8", "ignore"), flags=re.MULTILINE))
            for block in text.splitlines() if by_line else [text]:
                yield from (block[start:end] for start, end in sentences.split(block))
    for pos in "nar":
        for synset in map(wordnet.synset, wordnet.synset_ids(pos)):
            yield from [synset.definition, *synset.examples]
