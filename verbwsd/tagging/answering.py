"""Answer for the verbs that were found in some sentences."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from verbwsd.encoders.base import Reading
from verbwsd.features.extraction import Extractor
from verbwsd.features.table import FeatureTable, Wording
from verbwsd.features.target import Site
from verbwsd.inventories.base import Sense
from verbwsd.inventories.extended import parts_of
from verbwsd.lexicon.wordnet import WORDS_REMEMBERED
from verbwsd.model.model import Model
from verbwsd.model.phrasal import spelled
from verbwsd.model.ranking import Ranking
from verbwsd.parsing.analysis import Analysis
from verbwsd.sense_model.described import learned_part
from verbwsd.tagging.sources import Sentence
from verbwsd.tagging.tagged import Citation, TaggedVerb, TagOptions


class Found(NamedTuple):
    """A verb that the network found."""

    sentence: Sentence
    reading: Reading
    verb: int  # among the reading's
    site: Site

    @property
    def wording(self) -> Wording:
        token, _, particles, *_ = self.reading.verbs[self.verb]
        return Wording(self.reading.words, token, particles)


@dataclass(eq=False)
class Answerer:
    model: Model
    finder: str  # the network that found the verbs

    def __post_init__(self) -> None:
        self._extractors = {full: self.model.extractor(cache=False, for_classifiers=full) for full in (True, False)}
        self._about = lru_cache(WORDS_REMEMBERED)(self._look_up)

    def answer(
        self, verbs: Sequence[Found], options: TagOptions, parsed: dict[str, Analysis], *, tokenised: bool
    ) -> list[TaggedVerb]:
        """A tagged verb for each of `verbs`. Only those that need a parse get one, unless it is in `parsed`."""
        model, lemmas = self.model, list(map(self._lemma, verbs))
        rankings: dict[int, Ranking] = {}
        needs = list(map(self._needs_classifiers, lemmas))
        for full, extractor in self._extractors.items():
            rows = [row for row, need in enumerate(needs) if need is full]
            if rows:
                extractor = replace(extractor, parser=replace(extractor.parser, tokenised=tokenised))
                table = self._table([verbs[row] for row in rows], extractor, parsed)
                questions = [model.question(lemmas[row], None, table, at) for at, row in enumerate(rows)]
                rankings.update(zip(rows, model.rank(questions, table, options.top), strict=True))
        return [self._tagged(found, lemmas[row], rankings.get(row), options) for row, found in enumerate(verbs)]

    def _lemma(self, found: Found) -> str:
        """With bare labels, a phrasal verb has a classifier of its own, which its words call up."""
        lemma, inventory, wording = found.site.lemma, self.model.inventory, found.wording
        own = [entry for entry in inventory.phrases(lemma) if entry in self.model.verbs] if self.model.verbs else ()
        matches = spelled(wording, own).items()
        likely = [entry for entry, (kind, tokens) in matches if kind == "adjacent" or tokens[0] in wording.particles]
        return max(likely, key=len, default=lemma)

    def _needs_classifiers(self, lemma: str) -> bool | None:
        """Whether the verb needs the classifiers' features. None if the model knows nothing of it."""
        model = self.model
        if lemma in model.verbs:
            return True
        if not (model.inventory.senses(lemma) or model.inventory.phrases(lemma)):
            return None
        return not model.settings.finds_phrases_by_words

    def _table(self, verbs: Sequence[Found], extractor: Extractor, parsed: dict[str, Analysis]) -> FeatureTable:
        vectors = np.array([found.reading.vectors[found.verb] for found in verbs], np.float16)
        wordings = [found.wording for found in verbs]
        table = FeatureTable(np.empty((len(verbs), 0)), wordings, [{}] * len(verbs), vectors={self.finder: vectors})
        return extractor.table_at([found.site for found in verbs], table, parsed)[0]

    def _look_up(self, sense: Sense, label: str) -> tuple[str | Citation, dict[str, str]]:
        """A sense's definition, or where to find it, and its other ids."""
        model, published = self.model, learned_part(self.model.listed)
        ids = dict(model.inventory.other_ids(sense))
        if published and sense in published.senses(sense.entry) and not _is_reworded(model, sense, label):
            return Citation(published.kind, sense.entry, sense.id), ids
        return model.gloss(sense.entry, label), ids

    def _tagged(self, found: Found, lemma: str, ranking: Ranking | None, options: TagOptions) -> TaggedVerb:
        sentence, spans, wording = found.sentence, found.reading.spans, found.wording
        start, end = spans[wording.token]
        verb = TaggedVerb(
            sentence.document, sentence.number, *sentence.span(start, end), sentence.text[start:end], lemma
        )
        if not (ranking and ranking.places):
            return verb
        labels = map(ranking.options.labels.__getitem__, ranking.places)
        senses = [(label, round(chance, 4)) for label, chance in zip(labels, ranking.probabilities, strict=True)]
        verb.probability, verb.fit = senses[0][1], ranking.fit and round(ranking.fit, 4)
        if ranking.probabilities[0] < options.min_confidence:
            verb.source, verb.runners_up = "abstained", senses
            return verb
        label, sense, _, _ = ranking.options.candidates[ranking.places[0]]
        verb.sense, verb.synset, verb.source, verb.runners_up = label, sense.name, ranking.source, senses[1:]
        verb.coarse = sense.group if options.sensemap is None else options.sensemap.get(label, label)
        verb.definition, verb.ids = self._about(sense, label)
        verb.lemma = sense.entry
        if "_" in sense.entry:
            _, tokens = spelled(wording, [sense.entry]).get(sense.entry, ("", ()))
            verb.parts = [sentence.span(*spans[token]) for token in tokens]
        return verb


def _is_reworded(model: Model, sense: Sense, label: str) -> bool:
    """Whether the user gave a published sense a definition of their own."""
    if any(extra.sense(sense.id, sense.entry) for extra in parts_of(model.listed)[1:]):
        return True
    return f"{sense.entry}|{label}" in model.glosses or f"|{label}" in model.glosses
