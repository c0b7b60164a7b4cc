"""The text that training must not see, with or without its labels."""

import gzip
from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.etree import ElementTree

from recipes.network.labelled import rows
from verbwsd import overlap
from verbwsd.corpora.reading import read_corpus
from verbwsd.encoders.words import split_words
from verbwsd.parsing import sentences

_RUN = 8  # words in a row that show a sentence to be another's copy
_LEXICAL_SAMPLES = (
    "senseval2/eng-lex-sample.training.xml.gz",
    "senseval2/eng-lex-samp.evaluation.xml",
    "senseval3/EnglishLS.train",
)


class Excluded:
    """Sentences and targets, known again by their letters, their runs of words, or their fingerprints."""

    def __init__(self) -> None:
        self._marks: set[int] = set()
        self._fingerprints: set[int] = set()

    def add(self, text: str, offsets: Iterable[int] | None = None) -> None:
        """Exclude a sentence, with targets at `offsets` or else at every word."""
        words, spans = split_words(text)
        self._marks.update(_marks(words))
        for offset in [start for start, _ in spans] if offsets is None else offsets:
            self._fingerprints.update(overlap.fingerprints(text, offset))

    def holds(self, words: list[str], fingerprints: Iterable[list[int]] = ()) -> bool:
        targets = (fingerprint for row in fingerprints for fingerprint in row)
        return not (self._marks.isdisjoint(_marks(words)) and self._fingerprints.isdisjoint(targets))


def _marks(words: list[str]) -> Iterator[int]:
    words = [word.lower() for word in words if word[-1].isalnum()]
    yield hash(overlap.letters("".join(words)))
    yield from map(hash, zip(*(words[start:] for start in range(_RUN)), strict=False))


def test_sets(data: Path) -> Excluded:
    """Senseval-2's and Senseval-3's verbs, `serve`, all of `ALL`, and the web treebank's dev and test sets."""
    excluded = Excluded()
    for source in [*(data / name for name in _LEXICAL_SAMPLES), "serve"]:
        for instance in read_corpus(source):
            start, end = next(span for span in sentences.split(instance.text) if span[1] > instance.start)
            excluded.add(instance.text[start:end], [instance.start - start])
            excluded.add(instance.text[max(instance.start - 60, 0) : instance.end + 60], [min(instance.start, 60)])
    for sentence in ElementTree.parse(data / "allwords/ALL.data.xml").iter("sentence"):
        excluded.add(" ".join(word.text for word in sentence))
    for part in ("dev", "test"):
        with gzip.open(data / f"propbank/en_ewt-up-{part}.conllu.gz", "rt", encoding="utf-8") as lines:
            texts = {line.removeprefix("# text = ") for line in lines if line.startswith("# text = ")}
        for text in texts | {row["text"] for row in rows(data / f"propbank/ewt.{part}.jsonl.gz")}:
            excluded.add(text)
    for text in {row["text"] for row in rows(data / "verbnet/ewt.jsonl.gz") if row["split"] != "train"}:
        excluded.add(text)
    return excluded
