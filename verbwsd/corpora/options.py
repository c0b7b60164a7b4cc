"""What a reader is asked for, and how it reports what is wrong."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from verbwsd.errors import InputError
from verbwsd.instances import head_word

_SPELLINGS = {"v": "v verb vb aux", "n": "n noun nn propn", "a": "a j s adj adjective jj", "r": "r adv adverb rb"}
_POS_NAMES = {name: pos for pos, names in _SPELLINGS.items() for name in names.split()}


def part_of_speech(name: str) -> str | None:
    """WordNet's letter for a part of speech, given as a word, a universal tag or a Penn tag."""
    name = name.strip().lower()
    return _POS_NAMES.get(name) or _POS_NAMES.get(name[:2])


@dataclass(frozen=True)
class ReadOptions:
    pos: str | None = "v"  # None: every part of speech
    lemmas: frozenset[str] | None = None
    columns: Mapping[str, str] = field(default_factory=dict)  # role: the user's column name
    sheet: str | None = None

    def wants(self, lemma: str, pos: str | None) -> bool:
        if pos is None or self.pos not in (None, pos):
            return False
        return self.lemmas is None or lemma in self.lemmas or head_word(lemma) in self.lemmas


class Problems:
    """Collects the bad records of one file, so that the user sees them all at once, or hands each to `report`."""

    def __init__(self, source: object, report: Callable[[str], None] | None = None) -> None:
        self._source = source
        self._messages: list[str] = []
        self._report = report or self._messages.append

    def add(self, place: str, cause: object) -> None:
        self._report(f"{self._source}, {place}: {cause}")

    @contextmanager
    def at(self, place: str) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.add(place, error)

    def _number_in(self, message: str) -> int:
        number = re.match(r", \w+ (\d{1,18}):", message[len(str(self._source)) :])
        return int(number[1]) if number else 0

    def raise_any(self) -> None:
        if len(self._messages) > 1:
            in_order = sorted(self._messages, key=self._number_in)
            raise InputError("\n  ".join([f"{len(in_order)} problems:", *in_order]))
        if self._messages:
            raise InputError(self._messages[0])
