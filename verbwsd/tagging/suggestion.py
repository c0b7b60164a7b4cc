"""Pick the sentences most worth labelling next: those where the model's best two senses are closest."""

import heapq
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, zip_longest

from verbwsd.corpora.targets import mark
from verbwsd.instances import head_word
from verbwsd.model.model import Model
from verbwsd.overlap import fingerprints
from verbwsd.tagging.tagged import TaggedSentence, TaggedVerb


def doubt(probabilities: list[float]) -> float:
    """One minus the margin. A verb that has one sense or none so far is in middling doubt: others may turn up."""
    return 1 - (probabilities[0] - probabilities[1]) if len(probabilities) > 1 else 0.5


def suggestions(model: Model, sentences: Iterable[TaggedSentence], count: int) -> list[dict[str, str]]:
    """Rows for a sheet. Verbs take turns, and nothing is offered twice or once it was trained on."""
    best: dict[str, dict[int, tuple[float, dict[str, str]]]] = defaultdict(dict)
    trained_on = set(model.trained_on.tolist())
    for sentence, verbs, _ in sentences:
        for verb in verbs:
            start, end = verb.start - sentence.offset, verb.end - sentence.offset
            fingerprint = fingerprints(sentence.text, start)[0]
            if fingerprint in trained_on:
                continue
            kept = best[head_word(verb.lemma)]
            row = _row(model, verb, " ".join(mark(sentence.text, start, end).split()), sentence.document)
            chances = [verb.probability, *(chance for _, chance in verb.runners_up)] if verb.sense else []
            kept.setdefault(fingerprint, (doubt(chances), row))
            if len(kept) > 2 * count:
                best[head_word(verb.lemma)] = dict(heapq.nlargest(count, kept.items(), lambda item: item[1][0]))
    queues = [sorted(kept.values(), key=lambda pair: -pair[0]) for kept in best.values()]
    rounds = (sorted(filter(None, turn), key=lambda pair: -pair[0]) for turn in zip_longest(*queues))
    return [row for _, row in chain.from_iterable(rounds)][:count]


def _row(model: Model, verb: TaggedVerb, sentence: str, document: str) -> dict[str, str]:
    return {
        "sentence": sentence,
        "lemma": model.inventory.verb_of(verb.lemma),
        "sense": "",
        "model guess": verb.sense or "",
        "guess gloss": verb.gloss,
        "guess probability": f"{verb.probability:.2f}",
        "second guess": verb.runners_up[0][0] if verb.runners_up else "",
        "found in": document,
    }
