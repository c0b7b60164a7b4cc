"""Instances from tokenised running text, as SemCor, the all-words sets, UFSAC and CoNLL-U give it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from verbwsd.instances import CONTEXT_SENTENCES, Instance

_TREEBANK_SPELLINGS = {
    "``": "“", "''": "”", "`": "'", "-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}",
}  # fmt: skip
_JOINS_LEFT = re.compile(r"[.,;:!?%)\]}”]+|n't|'(s|re|ve|d|ll|m)", re.IGNORECASE)
_JOINS_RIGHT = frozenset("([{“$")


class Annotation(NamedTuple):
    token: int
    id: str
    lemma: str
    pos: str
    senses: tuple[str, ...]


@dataclass
class AnnotatedSentence:
    tokens: list[str] = field(default_factory=list)
    annotations: list[Annotation] = field(default_factory=list)

    def add(self, token: str) -> None:
        self.tokens.append(token)

    def annotate_last(self, id: str, lemma: str, pos: str, senses: Sequence[str]) -> None:
        self.annotations.append(Annotation(len(self.tokens) - 1, id, lemma, pos, tuple(senses)))


def join_tokens(tokens: Sequence[str]) -> tuple[str, list[tuple[int, int]]]:
    """Ordinary text, which is what parsers and encoders were trained on, and each token's span in it.

    >>> join_tokens(["``", "It", "did", "n't", "take_place", ".", "''"])[0]
    '"It didn\\'t take place."'
    """
    pieces: list[str] = []
    spans, length, joined = [], 0, True
    for token in tokens:
        token = _TREEBANK_SPELLINGS.get(token) or token.replace("_", " ").strip() or token
        if not (joined or _JOINS_LEFT.fullmatch(token) or (token == "'" and pieces[-1].endswith("s"))):
            pieces.append(" ")
            length += 1
        pieces.append(token)
        spans.append((length, length := length + len(token)))
        joined = token in _JOINS_RIGHT
    return "".join(pieces).replace("“", '"').replace("”", '"'), spans


def document_instances(
    sentences: Sequence[AnnotatedSentence], document: str | None, metadata: Mapping[str, str]
) -> Iterator[Instance]:
    """One instance per annotation, with the sentences around it, set apart by blank lines."""
    near = range(-CONTEXT_SENTENCES, CONTEXT_SENTENCES + 1)
    needed = {at + step for at, sentence in enumerate(sentences) if sentence.annotations for step in near}
    joined = [join_tokens(sentence.tokens if at in needed else ()) for at, sentence in enumerate(sentences)]
    for at, sentence in enumerate(sentences):
        if not sentence.annotations:
            continue
        before = "".join(f"{text}\n\n" for text, _ in joined[max(0, at - CONTEXT_SENTENCES) : at])
        text = before + "\n\n".join(text for text, _ in joined[at : at + CONTEXT_SENTENCES + 1])
        for token, id, lemma, pos, senses in sentence.annotations:
            start, end = (len(before) + offset for offset in joined[at][1][token])
            yield Instance(id, text, start, end, lemma, senses, lemma, pos, document, metadata)
