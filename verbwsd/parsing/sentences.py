"""Split text into sentences by local rules, so that the result does not depend on how text is chunked."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import takewhile

from verbwsd import limits

Span = tuple[int, int]
_BOUNDARY = re.compile(
    r"""(?<![.?!…])([.?!…]++)(?: [.?!;](?= ))?(["'”’)\]]*+)\s+|(?:\n|\r(?!\n))[^\S\r\n]*+[\r\n]\s*"""
)
_LAST_WORD = re.compile(r"[\w.]*\Z")
_NEXT_LETTER = re.compile(r"""[\s"'“‘(\[]{0,6}(.?)""")
_ABBREVIATIONS = frozenset(
    """
    mr mrs ms messrs dr prof rev sen sens rep reps gov gen col lt sgt capt maj adm st mt ft jr sr vs etc inc corp co
    cos ltd bros dept univ ave blvd fig figs vol pp cf al approx jan feb aug sept sep oct nov dec calif fla conn
    """.split()
)
_BULLET = re.compile(r"(?:[-*+•◦▪‣–]|\(?\d{1,2}[.)]|\(?[a-z]\))\s")
_FINISHED = re.compile(r"""[.?!:…]["'”’)\]]*\Z""")
_STOP = re.compile(r"""[a-z]{2}[.;]["'”’)\]]*(?!\S)""")
_UNFINISHED = re.compile(
    r"(?:[,\-\xad–—(]|\b(?:a|an|the|and|or|but|of|to|for|with|from|by|at|as|than|is|are|was|were|has|had|will|would))\Z"
)
_SHORT_LINE = 40  # characters; prose is seldom wrapped so narrowly
_FULL_LINE = 0.8  # of the longest line nearby; in a proportional font, full lines differ in length
_LINES_AROUND = 2
_BUFFER_CHARACTERS = 1 << 16


def split(text: str) -> list[Span]:
    """The span of each sentence. A blank line always ends one; a single line break does not.

    >>> split('Mr. Wolf left. "Why?" she asked.')
    [(0, 14), (15, 32)]
    """
    spans: list[Span] = []
    start = 0
    for boundary in _BOUNDARY.finditer(text):
        if _ends_sentence(text, boundary):
            spans += pieces_of(text, start, boundary.end())
            start = boundary.end()
    return spans + list(pieces_of(text, start, len(text)))


def _ends_sentence(text: str, boundary: re.Match[str]) -> bool:
    stop, closers = boundary.groups()
    if not stop or len(f"{boundary[0]}.".splitlines()) > 2:
        return True
    following = _NEXT_LETTER.match(text, boundary.end())[1]  # type: ignore[index]
    if following in ",;:.?!" or (following.islower() and (stop != "." or bool(closers))):
        return False
    if stop != "." or closers:
        return True
    word = _LAST_WORD.search(text[max(0, boundary.start() - 12) : boundary.start()])[0]  # type: ignore[index]
    is_initial = (len(word) == 1 and word.isalpha()) or ("." in word and not word[-1].isdigit())
    return not (is_initial or word.lower() in _ABBREVIATIONS or (word == "No" and following.isdigit()))


def pieces_of(text: str, start: int, end: int) -> Iterator[Span]:
    """A stretch without its outer white space, cut at its best joints where it is too long to parse."""
    most = limits.SENTENCE_CHARACTERS
    while True:
        while start < end and text[start].isspace():
            start += 1
        if start == end:
            return
        cut = end
        if end - start > most:
            joints = (text.rfind(joint, start + most // 2, start + most) for joint in ("; ", "\n", ", ", " "))
            cut = next((at + 1 for at in joints if at > 0), start + most)
        yield start, start + len(text[start:cut].rstrip())
        start = cut


def may_go_on(line: str) -> bool:
    """Whether a line looks like wrapped prose that stops in the middle of a sentence."""
    line = line.strip()
    return bool(_UNFINISHED.search(line[-12:])) or (len(line) > _SHORT_LINE and not _FINISHED.search(line[-4:]))


def _begins_item(before: Sequence[str], after: Sequence[str]) -> bool:
    """Whether a line break parts two items of a list, or a heading from its text, rather than wrapping prose.

    `before` and `after` are the nearest lines of the paragraph on either side, without their outer white space.
    """
    above, below = before[-1], after[0]
    if _BULLET.match(below) and (below[0] in "•◦▪‣" or not may_go_on(above) or any(map(_BULLET.match, before))):
        return True
    if _UNFINISHED.search(above[-12:]):
        return False
    lines = [*before, *after]
    width = max(map(len, lines))

    def is_early(line: str, following: str) -> bool:
        """Wrapping breaks a line only where the next word does not fit."""
        return len(line) + 1 + len(following.split(maxsplit=1)[0]) <= _FULL_LINE * width

    if not below[0].islower():
        if below[0].isupper() and is_early(above, below) and not _FINISHED.search(above[-4:]):
            return True
        return not any(line[0].islower() for line in (above, *after)) and not _STOP.search(f"{above} {below}")
    if not all(line[0].islower() and "." not in line and not _UNFINISHED.search(line[-12:]) for line in lines):
        return False
    return width <= _SHORT_LINE // 2 or any(map(is_early, lines, lines[1:]))


class Splitter:
    """Splits raw text as its lines arrive. Unlike `split`, it also ends a sentence with each item of a list.

    Sentences come back as their offset and text, once no later line can change them.
    """

    def __init__(self) -> None:
        self._ahead: deque[str] = deque()  # lines whose start is not yet judged
        self._above: deque[str] = deque(maxlen=_LINES_AROUND)
        self._pieces: list[str] = []
        self._offset = self._added = 0

    def add(self, line: str) -> list[tuple[int, str]]:
        self._ahead.append(line)
        return self._advance() if len(self._ahead) >= _LINES_AROUND else []

    def close(self) -> list[tuple[int, str]]:
        """End the sentence here. More lines may follow."""
        found = [sentence for _ in range(len(self._ahead)) for sentence in self._advance()]
        self._above.clear()
        return found + self._take(waiting=0)

    def _advance(self) -> list[tuple[int, str]]:
        after = list(takewhile(bool, map(str.strip, self._ahead)))
        found = self._take(waiting=0) if after and self._above and _begins_item(self._above, after) else []
        if after:
            self._above.append(after[0])
        else:
            self._above.clear()
        self._pieces.append(line := self._ahead.popleft())
        self._added += len(line)
        return found + self._take(waiting=2) if self._added >= _BUFFER_CHARACTERS else found

    def _take(self, waiting: int) -> list[tuple[int, str]]:
        """The sentences so far, but for the last few, which more text may extend."""
        text = "".join(self._pieces)
        spans = split(text)
        done = max(0, len(spans) - waiting)
        rest = spans[done][0] if done < len(spans) else len(text)
        found = [(self._offset + start, text[start:end]) for start, end in spans[:done]]
        self._pieces, self._offset, self._added = [text[rest:]], self._offset + rest, 0
        return found
