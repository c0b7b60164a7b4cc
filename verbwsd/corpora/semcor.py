"""SemCor, as Princeton's SGML or in the XML form that NLTK distributes.

This is read on every run, and NLTK's reader takes six times as long, after more than a second to import it.
"""

import re
from pathlib import Path

from verbwsd.corpora.markup import elements
from verbwsd.corpora.options import ReadOptions, part_of_speech
from verbwsd.corpora.running_text import AnnotatedSentence, document_instances
from verbwsd.instances import Instance

_GENRES = {
    "a": "news", "b": "editorial", "c": "reviews", "d": "religion", "e": "hobbies", "f": "lore",
    "g": "belles_lettres", "h": "government", "j": "learned", "k": "fiction", "l": "mystery",
    "m": "science_fiction", "n": "adventure", "p": "romance", "r": "humor",
}  # fmt: skip


def _as_xml(text: str) -> str:
    """Princeton leaves attribute values unquoted and ampersands bare."""
    if not re.search(r"<s snum=\d", text):
        return text

    def quoted(tag: re.Match[str]) -> str:
        return re.sub(r'=(?:"([^"]*)"|([^\s>]*))', r'="\1\2"', tag[0])

    return re.sub(r"&(?!amp;|lt;|gt;|#\d+;)", "&amp;", re.sub(r"<\w+\s[^<>]*>", quoted, text))


def read(path: Path, text: str, options: ReadOptions) -> list[Instance]:
    document = path.name.partition(".")[0] if path.name.startswith("br-") else path.stem
    sentences = []
    for number, element in enumerate(elements(path, _as_xml(text), "s"), 1):
        sentences.append(sentence := AnnotatedSentence())
        for word in element:
            sentence.add(word.text or "")
            addresses = word.get("lexsn")
            # Sense number 0 means that WordNet has dropped the sense; `pn` stands in for a name.
            if addresses and word.text and word.get("wnsn") != "0" and not word.get("pn"):
                lemma, pos = word.get("lemma", "").lower(), part_of_speech(word.get("pos", ""))
                if pos and options.wants(lemma, pos):
                    senses = [f"{lemma}%{address}" for address in addresses.split(";")]
                    sentence.annotate_last(f"{document}.s{number}.t{len(sentence.tokens)}", lemma, pos, senses)
    genre = _GENRES.get(document[3:4], "unknown")
    return list(document_instances(sentences, document, {"genre": genre}))
