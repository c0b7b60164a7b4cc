"""Read the labelled corpora into sentences with roles and questions."""

import gzip
import json
import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from recipes.network.meanings import PROPBANK, WORDNET, Meanings
from recipes.network.records import ANY_ROLE, Sentence
from verbwsd import overlap
from verbwsd.corpora.running_text import join_tokens
from verbwsd.encoders.inputs import word_at
from verbwsd.encoders.phrases import PARTICLES
from verbwsd.encoders.roles import Role
from verbwsd.encoders.words import cased_words
from verbwsd.instances import head_word
from verbwsd.resources import spacy_models
from verbwsd.resources.nltk_data import nltk_corpus

OTHER, PARTICLE, COPULA, BE, BASE, INFLECTED = (1 << role for role in Role)
_PARTICIPLE = re.compile(r".+(ing|ed|en|wn)|made|held|built|lost|left|known|paid|sold")


class Draft:
    """A sentence while its labels are added."""

    def __init__(self, meanings: Meanings, source: str, document: str, text: str, roles: int = ANY_ROLE) -> None:
        words, self.spans = cased_words(text)
        self.meanings, self.text = meanings, text
        self.sentence = Sentence(source, document, words, [roles] * len(words), [])
        self.fingerprints: list[list[int]] = []

    def allow(self, offset: int, roles: int) -> None:
        self.sentence.roles[word_at(self.spans, offset)] = roles

    def verb(self, offset: int, lemma: str) -> None:
        word, verb = self.sentence.words[word_at(self.spans, offset)].lower(), head_word(lemma)
        roles = COPULA | BE if verb == "be" else BASE if word == verb else INFLECTED
        self.allow(offset, OTHER if word == "gonna" else roles)

    def ask(self, inventory: int, offset: int, lemma: str, ids: list[str], marked: bool = False) -> None:
        words, token = self.sentence.words, word_at(self.spans, offset)
        if any(asked.token == token for asked in self.sentence.questions):
            return
        if question := self.meanings.question(inventory, words, token, lemma, ids, marked):
            self.sentence.questions.extend(filter(None, [question, self.meanings.class_question(words, question)]))
            self.fingerprints.append(overlap.fingerprints(self.text, offset))


def rows(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def _by_sentence(path: Path) -> Iterator[tuple[str, list[dict[str, Any]]]]:
    """Each sentence's verbs, after the name of its document."""
    for name, verbs in groupby(rows(path), lambda row: row["id"].rpartition(":")[0]):
        yield re.sub(r"[:-]\d+$", "", name), list(verbs)


def semcor(meanings: Meanings) -> Iterator[Draft]:
    for path in sorted(nltk_corpus("semcor").rglob("br-*.xml"), key=lambda path: path.name):
        for element in ElementTree.parse(path).iter("s"):
            words = [word for word in element if word.text]
            text, spans = join_tokens([word.text for word in words])
            draft = Draft(meanings, "semcor", path.stem, text, OTHER)
            # SemCor's tags do not say which words are particles, and it calls many participles adjectives.
            for word, (start, _) in zip(draft.sentence.words, draft.spans, strict=True):
                if word.lower() in PARTICLES:
                    draft.allow(start, OTHER | PARTICLE)
                elif _PARTICIPLE.fullmatch(word) and "-" not in word:
                    draft.allow(start, OTHER | INFLECTED)
            for word, (start, _) in zip(words, spans, strict=True):
                if word.get("pos", "").startswith("VB") and (lemma := word.get("lemma", "").lower()):
                    draft.verb(start, lemma)
                    keys = [f"{lemma}%{address}" for address in word.get("lexsn", "").split(";")]
                    draft.ask(WORDNET, start, lemma, keys if word.get("wnsn") != "0" else [])
                elif word.get("pos", "").startswith("VB") or "_" in word.text:
                    _leave_open(draft, start, len(word.text), word.get("pos", ""))
            yield draft


def _leave_open(draft: Draft, start: int, length: int, tag: str) -> None:
    """An untagged verb may be an auxiliary or not, and a fixed phrase such as "that is" may hold a verb."""
    for token, (offset, _) in enumerate(draft.spans):
        if start <= offset < start + length and not tag.startswith("NN"):
            draft.sentence.roles[token] = ANY_ROLE


def masc(meanings: Meanings, data: Path) -> Iterator[Draft]:
    for document, verbs in _by_sentence(data / "masc_senses/verbs.jsonl.gz"):
        draft = Draft(meanings, "masc", document, verbs[0]["text"])
        for verb in verbs:
            if verb["lemma"] not in ("be", "have", "do"):  # Its auxiliaries have senses too.
                draft.verb(verb["start"], verb["lemma"])
            draft.ask(WORDNET, verb["start"], verb["lemma"], verb["wordnet"], marked=True)
        yield draft


def web_treebank(meanings: Meanings, path: Path) -> Iterator[Draft]:
    """PropBank labels every verb but participles that act as adjectives or prepositions.

    Those, and the particles, are model-labelled: by spaCy's tagger.
    """
    import spacy

    sentences = list(_by_sentence(path))
    tagger = spacy.load(spacy_models.spacy_pipeline(spacy_models.DEFAULT), enable=["tok2vec", "tagger"])
    for (document, verbs), tagged in zip(
        sentences, tagger.pipe(verbs[0]["text"] for _, verbs in sentences), strict=True
    ):
        draft = Draft(meanings, "ewt", document, tagged.text, OTHER)
        for word in tagged:
            if word.tag_ in ("RP", "RB") and word.lower_ in PARTICLES:
                draft.allow(word.idx, PARTICLE if word.tag_ == "RP" else PARTICLE | OTHER)
            elif word.tag_ in ("VBG", "VBN"):
                draft.allow(word.idx, INFLECTED | BASE)
        for verb in verbs:
            start, roleset = verb["start"], verb["senses"][0]
            if verb["upos"] == "AUX":
                draft.allow(start, COPULA if roleset == "be.01" else ANY_ROLE if verb["lemma"] == "get" else OTHER)
            elif verb["lemma"] == "be":
                draft.allow(start, BE)
            else:
                draft.verb(start, verb["lemma"])
            draft.ask(PROPBANK, start, verb["lemma"], [roleset])
        for compound in re.finditer(r"(?<=[a-zA-Z] - )[a-z]+", tagged.text):
            if _PARTICIPLE.fullmatch(compound[0]):
                draft.allow(compound.start(), OTHER)  # "well - known" is one modifier
        yield draft


def all_words(meanings: Meanings, path: Path) -> Iterator[Draft]:
    keys = {id: senses for id, *senses in map(str.split, path.with_suffix(".gold.key.txt").read_text().splitlines())}
    for document in ElementTree.parse(path.with_suffix(".data.xml")).iter("text"):
        for words in document:
            text, spans = join_tokens([word.text for word in words])
            draft = Draft(meanings, path.name, document.get("id"), text)
            for word, (start, _) in zip(words, spans, strict=True):
                if word.get("id") and word.get("pos") == "VERB":
                    draft.ask(WORDNET, start, word.get("lemma"), keys[word.get("id")])
            yield draft
