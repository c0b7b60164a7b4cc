"""Tags, dependencies and entities from a spaCy pipeline."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

from verbwsd.errors import ResourceError
from verbwsd.parallel import batches, one_thread
from verbwsd.parsing.analysis import Analysis
from verbwsd.parsing.repairs import repaired
from verbwsd.resources.spacy_models import reading_pipeline

# The stored strings are half of the loading time and a third of the memory; only the labels are needed of them.
_UNUSED = ["senter", "attribute_ruler", "lemmatizer", "strings"]
_BATCH_TOKENS = 3000  # Small enough for a layer's activations to stay in the CPU's cache.
_VOCABULARY_GROWTH = 200_000
_in_use = threading.Lock()  # A pipeline serves one thread at a time.


@cache
def _pipeline(folder: Path, entities: bool) -> tuple[Any, int]:
    import spacy

    from verbwsd.parsing.spacy_shortcuts import take_shortcuts

    with reading_pipeline(folder):
        nlp: Any = spacy.load(folder, exclude=_UNUSED if entities else [*_UNUSED, "ner"])
    if nlp.lang != "en" or not {"tagger", "parser"} <= set(nlp.pipe_names):
        raise ResourceError(f"{folder}: verbwsd needs an English pipeline with a tagger and a parser")
    for label in chain.from_iterable(nlp.pipe_labels.values()):
        nlp.vocab.strings.add(label)
    take_shortcuts(nlp)
    return nlp, len(nlp.vocab)


@contextmanager
def _documents(nlp: Any, first_size: int, sentences: Sequence[str], tokenised: bool) -> Iterator[list[Any]]:
    from spacy.tokens import Doc

    # The vocabulary makes later text faster, so it may grow, but only so far.
    is_full = len(nlp.vocab) > first_size + _VOCABULARY_GROWTH
    with _in_use, one_thread(), nlp.memory_zone() if is_full else nullcontext():
        yield [Doc(nlp.vocab, words=text.split()) if tokenised else nlp.make_doc(text) for text in sentences]


def _run(components: list[Any], docs: list[Any]) -> None:
    for batch in batches(docs, _BATCH_TOKENS, len):
        for step in components:
            list(step.pipe(batch, batch_size=len(batch)) if hasattr(step, "pipe") else map(step, batch))


def parse(folder: Path, sentences: Sequence[str], *, entities: bool, tokenised: bool) -> list[Analysis]:
    """`entities` only loads the recogniser, for `find_entities` to use."""
    nlp, first_size = _pipeline(folder, entities)
    with _documents(nlp, first_size, sentences, tokenised) as docs:
        _run([component for name, component in nlp.pipeline if name != "ner"], docs)
        return [_analysis_of(doc) for doc in docs]


def find_entities(folder: Path, sentences: Sequence[str], *, tokenised: bool) -> list[list[str]]:
    """Each token's entity label."""
    nlp, first_size = _pipeline(folder, True)
    needed = [
        step for name, step in nlp.pipeline if name == "ner" or "ner" in getattr(step, "listening_components", ())
    ]
    with _documents(nlp, first_size, sentences, tokenised) as docs:
        _run(needed, docs)
        return [[token.ent_type_ for token in doc] for doc in docs]


def _analysis_of(doc: Any) -> Analysis:
    """The analysis of a parsed spaCy `Doc` that holds no white-space tokens."""
    words, tags, offsets, relations = doc.to_array(["ORTH", "TAG", "HEAD", "DEP"]).T
    strings = doc.vocab.strings

    def texts(column: Any) -> list[str]:
        return list(map(strings.__getitem__, column.tolist()))

    heads = [token + offset for token, offset in enumerate(offsets.astype("int64").tolist())]
    return repaired(Analysis(texts(words), texts(tags), heads, texts(relations)))
