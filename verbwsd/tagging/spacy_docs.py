"""Tag spaCy documents, with the parse that they already have."""

from collections.abc import Iterator, Sequence
from typing import Any

from verbwsd.errors import InputError
from verbwsd.features.group import SPACY
from verbwsd.lexicon.morphology import lemma_of
from verbwsd.parsing.analysis import Analysis
from verbwsd.parsing.repairs import repaired
from verbwsd.tagging.chunks import Chunk
from verbwsd.tagging.sources import Sentence, sentences_of
from verbwsd.tagging.tagged import TaggedVerb, TagOptions
from verbwsd.tagging.tagger import Tagger


def tag_docs(tagger: Tagger, docs: Sequence[Any], options: TagOptions) -> Iterator[tuple[Any, TaggedVerb]]:
    """Each verb's spaCy token, with its answer. A verb inside a merged name or phrase has no token of its own."""
    extractor = tagger.model.extractor()
    sentences: list[Sentence] = []
    parsed: dict[str, Analysis] = {}
    for number, doc in enumerate(docs):
        if not extractor.needs & SPACY:
            sentences += sentences_of(str(number), [doc.text])
            continue
        if len(doc) and not (doc.has_annotation("DEP") and doc.has_annotation("TAG")):
            raise InputError("with this model, the verbwsd component needs a tagger and a parser before it")
        own = [tokens for sentence in doc.sents if (tokens := [token for token in sentence if not token.is_space])]
        for at, tokens in enumerate(own):
            sentences.append(Sentence(str(number), at, tokens[0].idx, doc[tokens[0].i : tokens[-1].i + 1].text))
            # A model that was trained without entities must not see them.
            parsed[sentences[-1].text] = repaired(_analysis(tokens, extractor.parser.entities))
    for tagged in tagger.tag_chunk(Chunk((), sentences, ()), options, parsed):
        for verb in tagged.verbs:
            span = docs[int(verb.document)].char_span(verb.start, verb.end, alignment_mode="expand")
            if span and " " not in span.text:
                yield span.root, verb


def _analysis(tokens: list[Any], entities: bool) -> Analysis:
    """A merged token stands for its phrase's head, so that "The old woman" is still a woman."""
    places = {token.i: at for at, token in enumerate(tokens)}
    analysis = Analysis(
        [token.text for token in tokens],
        [token.tag_ for token in tokens],
        [places.get(token.head.i, at) for at, token in enumerate(tokens)],
        [token.dep_ for token in tokens],
        [token.ent_type_ for token in tokens] if entities else [],
    )
    analysis.lemmas = [lemma_of(token.text.split()[-1], token.tag_) for token in tokens]
    return analysis
