"""The sentences of a document, each of which knows its place in the text as it was given."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from verbwsd.corpora.conllu import Block
from verbwsd.parsing.sentences import Span, Splitter, pieces_of
from verbwsd.textfiles import lines_of


class Sentence(NamedTuple):
    document: str
    number: int  # from 0 in each document
    offset: int  # in characters from the start of the document
    text: str
    tokenised: bool = False
    block: Block | None = None  # the lines it came from, to be written back
    origins: Sequence[Span] = ()  # where each character is in the document, if markup was taken out
    code: Sequence[Span] = ()  # stretches of `text` that are shown but are not language
    target: Span | None = None  # a concordance line's hit, in `text`; empty in the line's other sentences
    flush: bool = False  # it came through a pipe, and nothing more has come yet

    def span(self, start: int, end: int) -> Span:
        """Where `text[start:end]` is in the document."""
        if self.origins:
            return self.origins[start][0], self.origins[end - 1][1]
        return self.offset + start, self.offset + end

    def position(self, offset: int) -> int:
        """Where a word's start or end in the document is in `text`."""
        return bisect_left(self.origins, (offset,)) if self.origins else offset - self.offset

    def admits(self, start: int) -> bool:
        """Whether a verb that starts here in `text` is to be tagged."""
        if self.target is not None:
            return self.target[0] <= start < self.target[1]
        return not any(low <= start < high for low, high in self.code)


def sentences_of(document: str, pieces: Iterable[str]) -> Iterator[Sentence]:
    """Split a text that arrives in pieces of whole lines."""

    def found() -> Iterator[tuple[int, str]]:
        splitter = Splitter()
        for piece in pieces:
            for line in lines_of(piece):
                yield from splitter.add(line)
        yield from splitter.close()

    return (Sentence(document, number, offset, text) for number, (offset, text) in enumerate(found()))


def token_sentences(document: str, lines: Iterable[str]) -> Iterator[Sentence]:
    """One sentence per line, with spaces between its tokens."""
    offset = number = 0
    for line in lines:
        for start, end in pieces_of(line, 0, len(line)):
            yield Sentence(document, number, offset + start, line[start:end], True)
            number += 1
        offset += len(line)
