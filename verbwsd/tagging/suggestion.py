"""Pick the sentences most worth labelling next: those where the model's best two senses are closest."""

import heapq
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, zip_longest
from typing import NamedTuple, cast

from verbwsd.corpora.concordances import NOT_A_VERB
from verbwsd.corpora.targets import lemma_for, mark
from verbwsd.instances import Instance, Prediction, Source, head_word
from verbwsd.inventories.base import Sense
from verbwsd.inventories.own_senses import shared_ids
from verbwsd.model.labels import qualified
from verbwsd.model.model import Model
from verbwsd.overlap import fingerprints
from verbwsd.tagging.sources import Sentence
from verbwsd.tagging.tagged import TaggedSentence, TaggedVerb


class Suggestion(NamedTuple):
    doubt: float
    sentence: Sentence
    verb: TaggedVerb
    lemma: str  # the verb among whose senses a person is to choose
    guess: str | None  # the model's answer, spelled so that it names its sense beside `lemma`

    def answered(self, id: str) -> tuple[Instance, Prediction]:
        """The line, and the model's answer for it."""
        sentence, verb = self.sentence, self.verb
        notes = {"found in": verb.document} | ({"flag": NOT_A_VERB} if verb.source == "not-a-verb" else {})
        span = sentence.position(verb.start), sentence.position(verb.end)
        ranking = ((self.guess, verb.probability), *verb.runners_up) if self.guess else ()
        source = cast(Source, verb.source) if verb.sense else "none"
        line = Instance(id, sentence.text, *span, self.lemma, metadata=notes)
        return line, Prediction(id, self.lemma, source, ranking, fit=verb.fit)

    def row(self) -> dict[str, str]:
        line, verb = self.answered("")[0], self.verb
        return {
            "sentence": " ".join(mark(line.text, line.start, line.end).split()),
            "lemma": self.lemma,
            "sense": "",
            "model guess": self.guess or "",
            "guess gloss": verb.gloss,
            "guess probability": f"{verb.probability:.2f}",
            "second guess": verb.runners_up[0][0] if verb.runners_up else "",
            "fit": "" if verb.fit is None else f"{verb.fit:.2f}",
            **line.metadata,
        }


def doubt(verb: TaggedVerb) -> float:
    """One minus the margin. A verb that has one sense or none so far is in middling doubt: others may turn up."""
    if verb.source == "not-a-verb":
        return -1
    return 1 - (verb.probability - verb.runners_up[0][1]) if verb.sense and verb.runners_up else 0.5


def suggestions(model: Model, sentences: Iterable[TaggedSentence], count: int) -> list[Suggestion]:
    """Verbs take turns, and nothing is offered twice or once it was trained on. Hits that are no verbs come last."""
    best: dict[str, dict[int, Suggestion]] = defaultdict(dict)
    trained_on = set(model.trained_on.tolist())
    for tagged in sentences:
        for verb in tagged.verbs:
            fingerprint = fingerprints(tagged.sentence.text, tagged.sentence.position(verb.start))[0]
            if fingerprint in trained_on:
                continue
            lemma = model.inventory.verb_of(lemma_for(verb.word) if verb.source == "not-a-verb" else verb.lemma)
            kept = best[head_word(lemma)]
            kept.setdefault(
                fingerprint, Suggestion(doubt(verb), tagged.sentence, verb, lemma, _guess(model, verb, lemma))
            )
            if len(kept) > 2 * count:
                best[head_word(lemma)] = dict(heapq.nlargest(count, kept.items(), lambda item: item[1].doubt))
    queues = [_most_doubtful_first(kept.values()) for kept in best.values()]
    in_turns = chain.from_iterable(_most_doubtful_first(filter(None, turn)) for turn in zip_longest(*queues))
    return sorted(in_turns, key=lambda suggestion: suggestion.doubt < 0)[:count]


def _guess(model: Model, verb: TaggedVerb, lemma: str) -> str | None:
    if verb.sense and verb.lemma != lemma and verb.sense in shared_ids(model.inventory, lemma):
        return qualified(Sense(verb.lemma, verb.sense))
    return verb.sense


def _most_doubtful_first(found: Iterable[Suggestion]) -> list[Suggestion]:
    return sorted(found, key=lambda suggestion: -suggestion.doubt)
