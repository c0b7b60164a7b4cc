"""What the networks read: words as subword ids, and a sense's description as words. Training reads the same."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from verbwsd.encoders.phrases import PARTICLES
from verbwsd.encoders.words import Span, cased_words
from verbwsd.inventories.base import Description
from verbwsd.lexicon.wordnet import WORDS_REMEMBERED

STUDENT_ROOM, TEACHER_ROOM = 128, 192  # subwords in one pass
SHAPES = 3  # lower case, a capital first, capitals throughout
_MOST_PIECES = 12
_MOST_SYNONYMS, _LONGEST_DEFINITION = 6, 48
_ATTACHED = frozenset(", . ; : ! ? ) ] % … n't 's 're 've 'll 'd 'm".split())  # written with no space before


class Pieces(NamedTuple):
    """One word's subwords."""

    ids: tuple[int, ...]
    anchor: int  # the one whose state stands for the word
    shape: int


class Window(NamedTuple):
    """The words of one pass, and those among them that it answers for."""

    read: range
    own: range


Speller = Callable[[str], Pieces]


def speller(encode: Callable[[str], list[int]], *, cased: bool) -> Speller:
    """A word's subwords by `encode`, which is RoBERTa's if `cased` and else BERT's."""

    def ids_of(part: str) -> list[int]:
        if cased:
            part = part if part.lower() in _ATTACHED else f" {part}"
        elif part.lower() in _ATTACHED:
            part = "not" if part.lower() == "n't" else part.lstrip("'")
        return encode(part[:100])

    @lru_cache(WORDS_REMEMBERED)
    def spell(word: str) -> Pieces:
        # Hyphens stand apart, as they do in some corpora. A compound's verb comes last, unless a particle does.
        parts = [part for part in re.split("(-)", word, maxsplit=3) if part] or [word]
        spelled = [ids_of(part) for part in parts]
        ids = [piece for part in spelled for piece in part][:_MOST_PIECES] or ids_of("?")
        anchor = 0 if parts[-1].lower() in PARTICLES else sum(map(len, spelled[:-1]))
        shape = 2 if word.isupper() and len(word) > 1 else int(word[:1].isupper())
        return Pieces(tuple(ids), min(anchor, len(ids) - 1), shape)

    return spell


def joined(words: Sequence[Pieces], opening: int) -> tuple[list[int], list[int]]:
    """The ids of some words after the `opening` token, and each word's anchor among them."""
    ids, anchors = [opening], []
    for word in words:
        anchors.append(len(ids) + word.anchor)
        ids += word.ids
    return ids, anchors


def windows(words: Sequence[Pieces], room: int) -> Iterator[Window]:
    """Passes of at most `room` subwords that cover `words`. Where one will not do, they overlap."""
    sizes = [len(word.ids) for word in words]

    def stretch(start: int, step: int, budget: int) -> int:
        count = 0
        while 0 <= start < len(sizes) and (budget := budget - sizes[start]) >= 0:
            start, count = start + step, count + 1
        return count

    if sum(sizes) < room - 1:
        yield Window(range(len(words)), range(len(words)))
        return
    margin, start = room // 6, 0
    while start < len(words):
        end = start + stretch(start, 1, room - 2 - 2 * margin)
        yield Window(range(start - stretch(start - 1, -1, margin), end + stretch(end, 1, margin)), range(start, end))
        start = end


def calmed(words: list[str]) -> list[str]:
    """Text in capitals as lower case: a cased encoder cuts capitals into letters."""
    return (
        [word.lower() for word in words] if sum(map(str.isupper, words)) > sum(map(str.islower, words)) + 1 else words
    )


def word_at(spans: Sequence[Span], offset: int) -> int:
    """The word that holds `offset`, or else the next one, or else the last."""
    return next((token for token, (_, end) in enumerate(spans) if end > offset), len(spans) - 1)


def description_words(entry: str, description: Description) -> list[str]:
    """A sense as a text whose first word, the verb, has the sense's vector.

    >>> " ".join(description_words("call_off", Description("To give up.", ("call off", "cancel"))))
    'call off : give up ( cancel )'
    """
    entry = entry.replace("_", " ")
    definition = re.sub(r"(?i)(^|; )to ", r"\1", description.definition.strip().rstrip("."))
    synonyms = [name for synonym in description.synonyms if (name := synonym.replace("_", " ")) != entry]
    listed = f"({', '.join(synonyms[:_MOST_SYNONYMS])})" if synonyms else ""
    defining = cased_words(definition)[0][:_LONGEST_DEFINITION]
    return [*cased_words(entry)[0], ":", *defining, *cased_words(listed)[0]]
