"""A loaded model that tags text."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain
from os import PathLike
from typing import Any

from verbwsd.encoders.networks import load_network, load_student
from verbwsd.features.contextual import STUDENT
from verbwsd.features.target import site_in
from verbwsd.instances import CONTEXT_SENTENCES, head_word
from verbwsd.lexicon.morphology import verb_lemma
from verbwsd.model.model import Model
from verbwsd.parsing.analysis import Analysis
from verbwsd.tagging.answering import Answerer, Found
from verbwsd.tagging.chunks import Chunk, chunks_of
from verbwsd.tagging.sources import Sentence, open_text, sentences_of
from verbwsd.tagging.tagged import TaggedSentence, TaggedVerb, TagOptions, lemma_set
from verbwsd.tagging.verb_table import TaggedVerbs


class Tagger:
    """Loads a model and its networks once, and tags in this process. It is safe to call from several threads.

    Args:
        model: A ready model's name, a model's folder, or a `Model`.

    Example:
        >>> [(verb.word, verb.lemma) for verb in Tagger("wordnet").tag("They have called the meeting off.")]
        [('called', 'call_off')]
    """

    def __init__(self, model: Model | str | PathLike[str] = "wordnet") -> None:
        self.model = model if isinstance(model, Model) else Model.load(model)
        self.model.check_makers()
        network = self.model.settings.network
        finder = network if hasattr(load_network(network), "read") else STUDENT  # A teacher finds no verbs.
        self._finder, self._answerer = load_student(finder), Answerer(self.model, finder)

    def __repr__(self) -> str:
        return f"verbwsd.Tagger({self.model!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy, as for another process, loads its own networks."""
        return type(self), (self.model,)

    def tag(
        self,
        text: Any,
        *,
        verbs: str | Iterable[str] | None = None,
        top: int = 3,
        min_confidence: float = 0.0,
        input_format: str | None = None,
        columns: Mapping[str, str] | None = None,
    ) -> TaggedVerbs:
        """Every verb of some text with its sense, in a list that has `to_frame()` and the `skipped` records.

        Args:
            text: Anything that `verbwsd.tag` takes: a string, `Path`s, strings, dicts, a Series or a DataFrame.
            verbs: Only these lemmas.
            top: How many senses to give for each verb, the answer included.
            min_confidence: Abstain below this probability.
            input_format: Such as `html` or `markdown`. By default a file's name decides, and a string is text.
            columns: The names of a table's columns or a record's fields, as in `{"text": "body"}`.
        """
        source = open_text(text, kind=input_format, columns=columns)
        return TaggedVerbs(self.tag_sentences(source, TagOptions(min_confidence, top, lemma_set(verbs))), source)

    __call__ = tag

    def tag_texts(self, texts: Iterable[str], *, top: int = 3, min_confidence: float = 0.0) -> list[list[TaggedVerb]]:
        """The verbs of each of several texts.

        Args:
            texts: Plain text, one document each.
            top: How many senses to give for each verb, the answer included.
            min_confidence: Abstain below this probability.
        """
        documents = {str(number): text for number, text in enumerate(texts)}
        found: dict[str, list[TaggedVerb]] = {name: [] for name in documents}
        sentences = chain.from_iterable(sentences_of(name, [text]) for name, text in documents.items())
        for tagged in self.tag_sentences(sentences, TagOptions(min_confidence, top)):
            found[tagged.sentence.document] += tagged.verbs
        return list(found.values())

    def tag_sentences(self, sentences: Iterable[Sentence], options: TagOptions) -> Iterator[TaggedSentence]:
        return (tagged for chunk in chunks_of(sentences) for tagged in self.tag_chunk(chunk, options))

    def tag_chunk(
        self, chunk: Chunk, options: TagOptions, parsed: dict[str, Analysis] | None = None
    ) -> list[TaggedSentence]:
        """Each of the `chunk`'s own sentences with its verbs. `parsed` holds analyses that the caller has already."""
        places = [(document, at) for document, own in chunk.documents() for at in own]
        tagged: dict[int, TaggedSentence] = {}
        for tokenised in {sentence.tokenised for sentence in chunk.own}:
            alike = {number: places[number] for number, own in enumerate(chunk.own) if own.tokenised == tokenised}
            found = self._tag(list(alike.values()), options, dict(parsed or {}), tokenised)
            tagged.update(zip(alike, found, strict=True))
        return [tagged[number] for number in range(len(places))]

    def _tag(
        self,
        places: list[tuple[list[Sentence], int]],
        options: TagOptions,
        parsed: dict[str, Analysis],
        tokenised: bool,
    ) -> list[TaggedSentence]:
        sentences = [document[at] for document, at in places]
        if options.parse:
            parser = replace(self.model.extractor(cache=False).parser, tokenised=tokenised)
            parsed |= parser.analyse(sentence.text for sentence in sentences if sentence.text not in parsed)
        heads = options.verbs and frozenset(map(head_word, options.verbs))
        readings = self._finder.read([sentence.text for sentence in sentences], tokenised=tokenised)
        verbs, owners = [], []
        for number, ((document, at), reading) in enumerate(zip(places, readings, strict=True)):
            first = max(0, at - CONTEXT_SENTENCES)
            window = [sentence.text for sentence in document[first : at + 1 + CONTEXT_SENTENCES]]
            for index, verb in enumerate(reading.verbs):
                start = reading.spans[verb.token][0]
                if (not heads or verb.lemma in heads) and document[at].admits(start):
                    verbs.append(Found(document[at], reading, index, site_in(window, at - first, start, verb.lemma)))
                    owners.append(number)
        tagged = [
            TaggedSentence(sentence, [], parsed[sentence.text] if options.parse else None) for sentence in sentences
        ]
        answers = self._answerer.answer(verbs, options, parsed, tokenised=tokenised)
        for owner, found, answer in zip(owners, verbs, answers, strict=True):
            if not options.verbs or answer.lemma in options.verbs or found.site.lemma in options.verbs:
                tagged[owner].verbs.append(answer)
        for sentence, own, _ in tagged:
            start, end = sentence.target or (0, 0)  # a concordance line's hit
            if (word := sentence.text[start:end]) and not own and (not heads or verb_lemma(word) in heads):
                place = sentence.document, sentence.number, *sentence.span(start, end)
                own.append(TaggedVerb(*place, word, word.lower(), source="not-a-verb"))
        return tagged
