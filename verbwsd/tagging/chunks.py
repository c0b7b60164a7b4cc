"""Cut a stream of sentences into chunks that can be tagged on their own."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from verbwsd.instances import CONTEXT_SENTENCES
from verbwsd.tagging.sources import Sentence

CHUNK_CHARACTERS = 50_000


class Chunk(NamedTuple):
    before: Sequence[Sentence]  # context only
    own: Sequence[Sentence]
    after: Sequence[Sentence]

    @property
    def is_awaited(self) -> bool:
        """Whether a pipe went quiet after it, so that its answers must be written before more is read."""
        return self.own[-1].flush

    def documents(self) -> Iterator[tuple[list[Sentence], range]]:
        """Each document's sentences here, and which of them are the chunk's own."""
        sentences = [*self.before, *self.own, *self.after]
        first, end = len(self.before), len(self.before) + len(self.own)
        starts = [at for at, sentence in enumerate(sentences) if at == 0 or sentence.number == 0]
        for low, high in pairwise([*starts, len(sentences)]):
            if own := range(max(first, low) - low, min(end, high) - low):
                yield sentences[low:high], own


def chunks_of(sentences: Iterable[Sentence]) -> Iterator[Chunk]:
    """Each chunk carries its neighbouring sentences, so a verb's window does not depend on the cut."""
    before: list[Sentence] = []
    own: list[Sentence] = []
    after: list[Sentence] = []
    size = 0
    for sentence in sentences:
        if size >= CHUNK_CHARACTERS and len(after) == CONTEXT_SENTENCES:
            yield Chunk(before, own, after)
            before, own, after = (before + own)[-CONTEXT_SENTENCES:], after, []
            size = sum(map(_weight, own))
        if size < CHUNK_CHARACTERS:
            own.append(sentence)
            size += _weight(sentence)
        else:
            after.append(sentence)
        if sentence.flush:
            yield Chunk(before, own + after, ())
            before, own, after, size = (before + own + after)[-CONTEXT_SENTENCES:], [], [], 0
    if own:
        yield Chunk(before, own + after, ())


def _weight(sentence: Sentence) -> int:
    return len(sentence.text) + 20
