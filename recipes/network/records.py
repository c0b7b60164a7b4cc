"""The prepared data: all that training reads."""

import gzip
import json
from pathlib import Path
from typing import NamedTuple, Self

from verbwsd.encoders.roles import Role
from verbwsd.storage import write_file

ANY_ROLE = (1 << len(Role)) - 1


class Meaning(NamedTuple):
    """One row of the tables of senses."""

    inventory: int
    entry: str
    id: str
    rank: int
    definition: str
    synonyms: list[str]
    concept: int  # the first row with the same synset
    relatives: list[int]  # the hypernym first; for other inventories, the linked senses of WordNet


class Question(NamedTuple):
    """Which of some senses a verb has."""

    token: int
    candidates: list[int]  # rows of one inventory
    kinds: list[int]  # 0 for the verb's own senses, else one more than the place in `phrases.KINDS`
    gold: list[int]  # alternatives


class Sentence(NamedTuple):
    source: str
    document: str  # empty for a sentence that has no neighbours
    words: list[str]
    roles: list[int]  # for each word, a bit for each role that it may have
    questions: list[Question]


class Prepared(NamedTuple):
    meanings: list[Meaning]
    train: list[Sentence]
    dev: list[Sentence]
    unlabelled: list[str]  # words between single spaces
    families: dict[str, list[int]]  # by verb form: the senses that it may have, phrasal ones last
    swaps: dict[str, list[str]]  # by verb form: related verbs in the same form
    seen: list[int]  # `weights.seen_gaps`
    held_out: list[str]

    def save(self, path: Path) -> None:
        write_file(path, gzip.compress(json.dumps(self, separators=(",", ":")).encode(), 6))

    @classmethod
    def load(cls, path: Path) -> Self:
        meanings, train, dev, *rest = json.loads(gzip.decompress(path.read_bytes()))
        train, dev = (
            [Sentence._make([*fields, list(map(Question._make, questions))]) for *fields, questions in part]
            for part in (train, dev)
        )
        return cls(list(map(Meaning._make, meanings)), train, dev, *rest)
